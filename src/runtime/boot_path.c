#include "runtime/boot_path.h"

#include "base/vector.h"
#include "os/file.h"
#include "os/library.h"
#include "os/mutex.h"
#include "runtime/module_image.h"
#include "runtime/properties.h"

// A folder or a jar.
typedef struct {
    const char *module;  // That it patches; NULL on the appended path.
    const char *path;
    void *archive;  // libzip's, once a jar has been opened.
} Location;

static Mutex lock;
static VECTOR(Location) locations;

static void add_locations(const char *module, const char *paths) {
    MUTEX_SCOPE(&lock);
    for (size_t length; *paths; paths += length + (paths[length] == ':'))
        if ((length = strcspn(paths, ":")))
            VECTOR_PUSH(&locations, (Location){module, checked_strndup(paths, length), NULL});
}

void boot_path_append(const char *path) { add_locations(NULL, path); }

bool boot_path_initialize(void) {
    for (int number = 0;; number++) {
        AUTO_FREE char *key = checked_format("jdk.module.patch.%d", number);
        const char *patch = property_get(key);
        if (!patch) break;
        const char *equals = strchr(patch, '=');
        if (equals) add_locations(checked_strndup(patch, (size_t)(equals - patch)), equals + 1);
    }
    const char *appended = property_get("jdk.boot.class.path.append");
    if (appended) boot_path_append(appended);
    AUTO_FREE char *path = checked_format("%s/lib/modules", property_get("java.home"));
    return module_image_open(path);
}

static void *zip_function(const char *name) {
    static void *library;
    if (!library) {
        AUTO_FREE char *path = jdk_library_path("libzip.so");
        if (!(library = os_library_open(path))) FATAL("cannot load %s: %s", path, os_library_error());
    }
    return os_library_symbol(library, name);
}

static uint8_t *read_from_jar(Location *location, const char *entry_name, size_t *length) {
    void *(*open_archive)(const char *, char **) = zip_function("ZIP_Open");
    void *(*find_entry)(void *, const char *, int32_t *, int32_t *) = zip_function("ZIP_FindEntry");
    uint8_t (*read_entry)(void *, void *, uint8_t *, char *) = zip_function("ZIP_ReadEntry");
    if (!location->archive && !(location->archive = open_archive(location->path, &(char *){NULL}))) return NULL;
    int32_t size, name_length;
    void *entry = find_entry(location->archive, entry_name, &size, &name_length);
    if (!entry || size < 0) return NULL;
    *length = (size_t)size;
    uint8_t *bytes = checked_malloc(*length + 1);
    AUTO_FREE char *name_copy = checked_malloc((size_t)name_length + 1);
    if (read_entry(location->archive, entry, bytes, name_copy)) return bytes;
    free(bytes);
    return NULL;
}

static uint8_t *read_from(Location *location, const char *class_name, size_t *length) {
    AUTO_FREE char *entry_name = checked_format("%s.class", class_name);
    if (location->archive || !os_is_directory(location->path)) return read_from_jar(location, entry_name, length);
    AUTO_FREE char *path = checked_format("%s/%s", location->path, entry_name);
    return (uint8_t *)os_read_file(path, length);
}

char *java_api_path(void) { return checked_format("%s/lib/cezve-api", property_get("java.home")); }

static bool read_from_java_api(const char *class_name, ClassBytes *result) {
    static Location api;
    if (strncmp(class_name, "cezve/", strlen("cezve/")) != 0) return false;
    if (!api.path) api.path = java_api_path();
    result->source = api.path;
    return os_is_directory(api.path) && (result->bytes = read_from(&api, class_name, &result->length));
}

bool boot_path_read(const char *module, const char *class_name, ClassBytes *result) {
    MUTEX_SCOPE(&lock);
    VECTOR_FOR_EACH(&locations, location) {
        bool applies = module ? location->module && !strcmp(location->module, module) : !location->module;
        result->source = location->path;
        if (applies && (result->bytes = read_from(location, class_name, &result->length))) return true;
    }
    return !module && read_from_java_api(class_name, result);
}

bool boot_path_has_module(const Module *module) {
    if (!module->location || strncmp(module->location, "jrt:/", 5) != 0) return false;
    MUTEX_SCOPE(&lock);
    VECTOR_FOR_EACH(&locations, location) {
        if (location->module && !strcmp(location->module, module->name)) return false;
    }
    return true;
}
