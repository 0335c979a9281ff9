#include "jdk/class_path/class_path.h"

#include "base/log.h"
#include "base/memory.h"
#include "jdk/class_path/precedent.h"
#include "jdk/named_fields.h"
#include "os/file.h"
#include "runtime/calls.h"
#include "runtime/strings.h"

#include <errno.h>

// One for each of the URLClassPath's loaders so far. A place with neither a jar nor a folder ends the VM's search.
typedef struct ClassPlace {
    struct ClassPlace *next;
    Object **url;  // A root: the location of its classes' code source.
    const Jar *jar;
    const char *folder;
    bool has_index;  // Its jar lists classes of other jars.
} Place;

static bool is_ascii(const char *text) {
    unsigned bits = 0;
    for (; *text; text++) bits |= (uint8_t)*text;
    return bits < 0x80;
}

static bool is_of_class(const Object *object, const char *name) {
    return object && class_of(object)->loader == boot_loader && !strcmp(class_of(object)->name, name);
}

static Place *new_place(Loader *loader, Object *place_loader) {
    Place *place = loader_allocate(loader, sizeof *place);
    Object *url = NULL;
    if (is_of_class(place_loader, "jdk/internal/loader/URLClassPath$JarLoader")) {
        Object *jar_file = optional_reference(place_loader, "jar");
        url = optional_reference(place_loader, "csu");
        if (url && is_of_class(jar_file, "java/util/jar/JarFile")) place->jar = jar_new(loader, jar_file);
        place->has_index = optional_reference(place_loader, "index");
    } else if (is_of_class(place_loader, "jdk/internal/loader/URLClassPath$FileLoader")) {
        // How other characters are encoded in a path depends on the locale.
        AUTO_FREE char *folder = string_to_utf8(optional_reference(optional_reference(place_loader, "dir"), "path"));
        url = optional_reference(place_loader, "base");
        if (url && folder && is_ascii(folder)) place->folder = loader_copy_string(loader, folder);
    }
    place->url = root_new(&loader->roots, url);
    return place;
}

// Leaves *link NULL at the end of the path, which may grow later.
MAY_THROW static bool open_place(Thread *thread, Loader *loader, Handle path, int32_t number, Place **link) {
    Method *get_loader =
        class_declared_method(class_of(handle_get(path)), "getLoader", "(I)Ljdk/internal/loader/URLClassPath$Loader;");
    Value place_loader = {0};
    if (get_loader && !call_method(thread, get_loader, ARGUMENTS(handle_value(path), int_value(number)), &place_loader))
        return false;
    if (place_loader.ref || !get_loader) COMPARE_AND_SET(link, &(Place *){NULL}, new_place(loader, place_loader.ref));
    return true;
}

static Search read_from_jar(const Place *place, const ClassName *name, ClassDefinition *definition) {
    JarEntry entry;
    Search search = jar_find(place->jar, name, &entry);
    if (search != SEARCH_FOUND) return place->has_index ? SEARCH_UNDECIDED : search;
    definition->protection_domain.slot = domain_by_precedent(definition->loader, name->text, place->url);
    return definition->protection_domain.slot && jar_read(place->jar, &entry, definition) ? SEARCH_FOUND
                                                                                          : SEARCH_UNDECIDED;
}

static Search read_from_folder(const Place *place, const ClassName *name, ClassDefinition *definition) {
    AUTO_FREE char *path = checked_format("%s/%s.class", place->folder, name->text);
    definition->bytes = (uint8_t *)os_read_file(path, &definition->length);
    if (!definition->bytes) return errno == ENOENT || errno == ENOTDIR ? SEARCH_ABSENT : SEARCH_UNDECIDED;
    definition->protection_domain.slot = domain_by_precedent(definition->loader, name->text, place->url);
    return definition->protection_domain.slot ? SEARCH_FOUND : SEARCH_UNDECIDED;
}

MAY_THROW static Class *define_from(Thread *thread, const Place *place, ClassDefinition *definition) {
    Value url_text = {0};
    if (log_is_enabled(LOG_CLASS_LOAD) &&
        !call_virtual(thread, "toString", "()Ljava/lang/String;", ARGUMENTS(reference_value(*place->url)), &url_text)) {
        free(definition->file);
        return NULL;
    }
    AUTO_FREE char *source = string_to_utf8(url_text.ref);
    definition->source = source;
    return define_class(thread, definition);
}

static bool is_plain_name(const char *name) { return *name && *name != '/' && !strstr(name, "//") && is_ascii(name); }

bool load_from_class_path(Thread *thread, Loader *loader, Handle path, const char *name, bool accepts_earlier,
                          Search *result, Class **class) {
    *result = SEARCH_UNDECIDED;
    if (!is_plain_name(name) || !has_named_field(handle_get(path), "closed") ||
        NAMED_PRIMITIVE(uint8_t, handle_get(path), "closed"))
        return true;
    ClassName wanted = class_name_to_search(name);
    ClassDefinition definition = {
        .loader = loader, .name = name, .origin = CLASS_OF_PROGRAM, .accepts_earlier = accepts_earlier};
    Place *place = NULL, **link = &loader->class_places;
    *result = SEARCH_ABSENT;
    for (int32_t number = 0; *result == SEARCH_ABSENT; number++, link = &place->next) {
        if (!LOAD_ACQUIRE(link) && !open_place(thread, loader, path, number, link)) return false;
        if (!(place = LOAD_ACQUIRE(link))) return true;
        *result = place->jar      ? read_from_jar(place, &wanted, &definition)
                  : place->folder ? read_from_folder(place, &wanted, &definition)
                                  : SEARCH_UNDECIDED;
    }
    AUTO_FREE const uint8_t *bytes = definition.bytes;
    return *result != SEARCH_FOUND || (*class = define_from(thread, place, &definition));
}
