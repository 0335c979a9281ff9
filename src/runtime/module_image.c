// The file is a header, an index and the resources. The index is a perfect hash table from "/module/path.class" to
// a list of attributes. Mapped pages count as resident memory, so the VM touches only the index, and reads classes.
#include "runtime/module_image.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/memory.h"
#include "os/file.h"
#include "os/library.h"
#include "os/mutex.h"
#include "os/virtual_memory.h"
#include "runtime/properties.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define IMAGE_MAGIC 0xCAFEDADAU
enum { IMAGE_VERSION = 1 << 16, HASH_MULTIPLIER = 0x01000193 };

typedef struct {
    uint32_t magic, version, flags, resource_count, table_length, locations_size, strings_size;
} Header;

enum { END, MODULE, PARENT, BASE, EXTENSION, OFFSET, COMPRESSED_SIZE, SIZE, ATTRIBUTE_KIND_COUNT };

static struct {
    char *path;
    int descriptor;
    uint32_t table_length;
    const int32_t *redirects;
    const uint32_t *offsets;
    const uint8_t *locations;
    const char *strings;
    size_t index_size;
    char *start;
    size_t size;
    bool is_shared;
} image;

bool module_image_open(const char *path) {
    size_t size;
    const Header *header = os_map_file(path, &size);
    image.descriptor = header ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (image.descriptor < 0) {
        log_error("Cannot read the module image %s: %s", path, strerror(errno));
        return false;
    }
    if (size >= sizeof *header && header->magic == IMAGE_MAGIC && header->version == IMAGE_VERSION) {
        image.path = checked_strdup(path);
        image.start = (char *)header;
        image.size = size;
        image.table_length = header->table_length;
        image.redirects = (const int32_t *)(header + 1);
        image.offsets = (const uint32_t *)(image.redirects + image.table_length);
        image.locations = (const uint8_t *)(image.offsets + image.table_length);
        image.strings = (const char *)image.locations + header->locations_size;
        image.index_size = (size_t)(image.strings - (const char *)header) + header->strings_size;
        if (image.table_length && image.index_size <= size) return true;
    }
    log_error("%s is not a module image of format 1.0", path);
    return false;
}

uint64_t module_image_identity(void) {
    struct stat status = {0};
    uint8_t start[1024] = {0};  // The header, and a part of the hash table, which depends on every name.
    if (fstat(image.descriptor, &status) != 0 || pread(image.descriptor, start, sizeof start, 0) < 0) return 0;
    return hash_combine(hash_combine(hash_bytes(start, sizeof start), (uint64_t)status.st_size),
                        (uint64_t)status.st_mtime);
}

static uint32_t hash_path(uint32_t hash, const char *module, const char *class_name) {
    const char *parts[] = {"/", module, "/", class_name, ".class"};
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        for (const char *next = parts[part]; *next; next++) hash = hash * HASH_MULTIPLIER ^ (uint8_t)*next;
    return (hash & INT32_MAX) % image.table_length;
}

// Each attribute is a byte with its kind and length, then a big-endian number.
static void read_attributes(const uint8_t *next, uint64_t *attributes) {
    for (int kind; (kind = *next >> 3) != END && kind < ATTRIBUTE_KIND_COUNT;)
        for (int length = (*next++ & 7) + 1; length; length--) attributes[kind] = attributes[kind] << 8 | *next++;
}

static bool is_location_of(const uint64_t *attributes, const char *module, const char *class_name) {
    const char *parent = image.strings + attributes[PARENT];
    size_t length = strlen(parent);
    if (length && (strncmp(class_name, parent, length) != 0 || class_name[length++] != '/')) return false;
    return !strcmp(class_name + length, image.strings + attributes[BASE]) &&
           !strcmp(module, image.strings + attributes[MODULE]) &&
           !strcmp("class", image.strings + attributes[EXTENSION]);
}

// Only `jlink --compress` makes such entries, in formats that the JDK's own library knows.
static bool read_compressed(const char *module, const char *class_name, uint8_t *bytes) {
    static Mutex lock;
    static void *library, *file;
    MUTEX_SCOPE(&lock);
    if (!file) {
        AUTO_FREE char *path = jdk_library_path("libjimage.so");
        if (!(library = os_library_open(path))) return false;
        void *(*open_image)(const char *, int32_t *) = os_library_symbol(library, "JIMAGE_Open");
        if (!(file = open_image(image.path, &(int32_t){0}))) return false;
    }
    int64_t (*find)(void *, const char *, const char *, const char *, int64_t *) =
        os_library_symbol(library, "JIMAGE_FindResource");
    int64_t (*get)(void *, int64_t, void *, int64_t) = os_library_symbol(library, "JIMAGE_GetResource");
    AUTO_FREE char *name = checked_format("%s.class", class_name);
    int64_t size, location = find(file, module, "17", name, &size);
    return location && get(file, location, bytes, size) == size;
}

uint8_t *module_image_read(const char *module, const char *class_name, size_t *length) {
    int32_t redirect = image.redirects[hash_path(HASH_MULTIPLIER, module, class_name)];
    if (!redirect) return NULL;
    uint32_t index = redirect < 0 ? (uint32_t)(-1 - redirect) : hash_path((uint32_t)redirect, module, class_name);
    uint64_t attributes[ATTRIBUTE_KIND_COUNT] = {0};
    read_attributes(image.locations + image.offsets[index], attributes);
    if (!is_location_of(attributes, module, class_name)) return NULL;

    *length = attributes[SIZE];
    uint8_t *bytes = checked_malloc(*length);
    if (attributes[COMPRESSED_SIZE] ? read_compressed(module, class_name, bytes)
                                    : pread(image.descriptor, bytes, *length,
                                            (off_t)(image.index_size + attributes[OFFSET])) == (ssize_t)*length)
        return bytes;
    free(bytes);
    return NULL;
}

const void *module_image_share(const char *path, size_t *size) {
    if (!image.path || strcmp(path, image.path) != 0) return NULL;
    STORE_RELAXED(&image.is_shared, true);
    *size = image.size;
    return image.start;
}

void module_image_release_pages(void) {
    if (!LOAD_RELAXED(&image.is_shared)) return;
    size_t index_size = align_up(image.index_size, OS_PAGE_SIZE);
    os_discard(image.start + index_size, align_up(image.size, OS_PAGE_SIZE) - index_size);
}
