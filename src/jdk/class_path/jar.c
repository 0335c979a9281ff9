#include "jdk/class_path/jar.h"

#include "base/hash.h"
#include "base/memory.h"
#include "jdk/class_path/inflate.h"
#include "jdk/named_fields.h"
#include "runtime/class_files.h"

#include <strings.h>
#include <unistd.h>

// The ZIP format: the offsets in an entry of the central directory, and in the header before an entry's data.
enum { CENTRAL_METHOD = 10, CENTRAL_STORED_SIZE = 20, CENTRAL_SIZE = 24, CENTRAL_NAME_LENGTH = 28 };
enum { CENTRAL_EXTRA_LENGTH = 30, CENTRAL_COMMENT_LENGTH = 32, CENTRAL_OFFSET = 42, CENTRAL_NAME = 46 };
enum { LOCAL_NAME_LENGTH = 26, LOCAL_EXTRA_LENGTH = 28, LOCAL_NAME = 30 };
enum { CENTRAL_SIGNATURE = 0x02014b50, LOCAL_SIGNATURE = 0x04034b50, METHOD_STORED = 0, METHOD_DEFLATED = 8 };

#define LARGEST_CLASS (16 * MB)
#define VERSIONS "META-INF/versions/"
#define MANIFEST "META-INF/MANIFEST.MF"
#define SUFFIX ".class"
enum { USUAL_HEADER_SIZE = 256 };

// A slot holds one more than an entry's position in the directory, and bits of its hash above that.
struct Jar {
    Object **directory;  // A root of the byte[].
    uint32_t directory_size;
    int own_descriptor;
    Object **library_descriptor;  // A root of the FileDescriptor; NULL if the jar has its own.
    int64_t start;                // Of the archive in the file.
    bool is_signed;
    uint32_t position_mask, slot_mask;
    uint32_t slots[];
};

static uint32_t number_at(const uint8_t *bytes, size_t size) {
    uint32_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

static const char *entry_name(const uint8_t *entry) { return (const char *)entry + CENTRAL_NAME; }
static size_t entry_name_length(const uint8_t *entry) { return number_at(entry + CENTRAL_NAME_LENGTH, 2); }

static size_t entry_size(const uint8_t *entry) {
    return CENTRAL_NAME + entry_name_length(entry) + number_at(entry + CENTRAL_EXTRA_LENGTH, 2) +
           number_at(entry + CENTRAL_COMMENT_LENGTH, 2);
}

static bool is_entry(const uint8_t *entry, const uint8_t *end) {
    return end - entry >= CENTRAL_NAME && number_at(entry, 4) == CENTRAL_SIGNATURE &&
           entry_size(entry) <= (size_t)(end - entry);
}

// The name under which the library could find the entry as a class; its text is NULL if there is none. The library
// also looks in the folders of versions, and tries each name with a slash added.
static ClassName class_name_of_entry(const uint8_t *entry) {
    const char *text = entry_name(entry), *end = text + entry_name_length(entry);
    if (end > text && end[-1] == '/') end--;
    if ((size_t)(end - text) < strlen(SUFFIX) || memcmp(end - strlen(SUFFIX), SUFFIX, strlen(SUFFIX)) != 0)
        return (ClassName){0};
    end -= strlen(SUFFIX);
    if ((size_t)(end - text) > strlen(VERSIONS) && !memcmp(text, VERSIONS, strlen(VERSIONS))) {
        const char *slash = memchr(text + strlen(VERSIONS), '/', (size_t)(end - text) - strlen(VERSIONS));
        if (slash) text = slash + 1;
    }
    return (ClassName){text, (size_t)(end - text), 0};
}

static bool is_signature(const uint8_t *entry) {
    const char *name = entry_name(entry);
    size_t length = entry_name_length(entry);
    return length >= strlen("META-INF/.SF") && (*name | ' ') == 'm' && !strncasecmp(name, "META-INF/", 9) &&
           !strncasecmp(name + length - 3, ".SF", 3);
}

ClassName class_name_to_search(const char *text) {
    size_t length = strlen(text);
    return (ClassName){text, length, hash_bytes(text, length)};
}

static void index_classes(Jar *jar, const uint8_t *directory, const uint8_t *end) {
    for (const uint8_t *entry = directory; is_entry(entry, end); entry += entry_size(entry)) {
        ClassName name = class_name_of_entry(entry);
        if (!name.text) {
            jar->is_signed |= is_signature(entry);
            continue;
        }
        uint64_t hash = hash_bytes(name.text, name.length), slot = hash >> 32;
        while (jar->slots[slot & jar->slot_mask]) slot++;
        jar->slots[slot & jar->slot_mask] = ((uint32_t)hash & ~jar->position_mask) | (uint32_t)(entry - directory + 1);
    }
}

static uint32_t mask_above(uint32_t number) { return UINT32_MAX >> __builtin_clz(number | 1); }

Jar *jar_of_descriptor(Loader *loader, Object **directory, int descriptor, int64_t start) {
    const uint8_t *first = ARRAY_ELEMENTS(uint8_t, *directory), *limit = first + array_length(*directory), *end = first;
    uint32_t count = 0;
    for (; is_entry(end, limit); end += entry_size(end)) count++;
    uint32_t slot_mask = mask_above(count + count / 2 + 1);
    Jar *jar = loader_allocate(loader, sizeof *jar + (slot_mask + 1) * sizeof *jar->slots);
    *jar = (Jar){.directory = directory,
                 .directory_size = (uint32_t)(end - first),
                 .own_descriptor = descriptor,
                 .start = start,
                 .position_mask = mask_above((uint32_t)(end - first)),
                 .slot_mask = slot_mask};
    index_classes(jar, first, end);
    return jar;
}

Jar *jar_of_library(Loader *loader, Object *jar_file) {
    Object *source = optional_reference(optional_reference(jar_file, "res"), "zsrc");
    Object *directory = optional_reference(source, "cen");
    Object *descriptor = optional_reference(optional_reference(source, "zfile"), "fd");
    if (!directory || !descriptor || !has_named_field(source, "locpos")) return NULL;
    Jar *jar =
        jar_of_descriptor(loader, root_new(&loader->roots, directory), -1, NAMED_PRIMITIVE(int64_t, source, "locpos"));
    jar->library_descriptor = root_new(&loader->roots, descriptor);
    return jar;
}

const uint8_t *jar_directory(const Jar *jar, size_t *size) {
    *size = jar->directory_size;
    return ARRAY_ELEMENTS(uint8_t, *jar->directory);
}

// Returns whether the VM can read the entry.
static bool describe(const uint8_t *central, JarEntry *entry) {
    uint32_t method = number_at(central + CENTRAL_METHOD, 2);
    *entry = (JarEntry){.offset = number_at(central + CENTRAL_OFFSET, 4),
                        .stored_size = number_at(central + CENTRAL_STORED_SIZE, 4),
                        .size = number_at(central + CENTRAL_SIZE, 4),
                        .is_deflated = method == METHOD_DEFLATED};
    // Larger numbers stand for ZIP64 fields.
    return entry->offset != UINT32_MAX && entry->size < LARGEST_CLASS && entry->stored_size < LARGEST_CLASS &&
           (entry->is_deflated || (method == METHOD_STORED && entry->size == entry->stored_size));
}

Search jar_find(const Jar *jar, const ClassName *name, JarEntry *entry) {
    Search result = SEARCH_ABSENT;
    for (uint32_t slot = (uint32_t)(name->hash >> 32), held; (held = jar->slots[slot & jar->slot_mask]); slot++) {
        if ((held ^ (uint32_t)name->hash) & ~jar->position_mask) continue;
        const uint8_t *central = ARRAY_ELEMENTS(uint8_t, *jar->directory) + (held & jar->position_mask) - 1;
        ClassName found = class_name_of_entry(central);
        if (found.length != name->length || memcmp(found.text, name->text, name->length) != 0) continue;
        if (result != SEARCH_ABSENT || jar->is_signed) return SEARCH_UNDECIDED;
        bool is_plain = entry_name_length(central) == name->length + strlen(SUFFIX) && describe(central, entry);
        result = is_plain ? SEARCH_FOUND : SEARCH_UNDECIDED;
    }
    return result;
}

// The size of the header is known only from itself, so the first read guesses. Returns where the data is in *buffer.
static const uint8_t *read_stored(const Jar *jar, const JarEntry *entry, uint8_t **buffer) {
    int descriptor =
        jar->library_descriptor ? NAMED_PRIMITIVE(int32_t, *jar->library_descriptor, "fd") : jar->own_descriptor;
    off_t offset = jar->start + entry->offset;
    uint8_t *bytes = *buffer = checked_malloc(USUAL_HEADER_SIZE + entry->stored_size);
    ssize_t count = pread(descriptor, bytes, USUAL_HEADER_SIZE + entry->stored_size, offset);
    if (count < LOCAL_NAME || number_at(bytes, 4) != LOCAL_SIGNATURE) return NULL;
    uint32_t header_size =
        LOCAL_NAME + number_at(bytes + LOCAL_NAME_LENGTH, 2) + number_at(bytes + LOCAL_EXTRA_LENGTH, 2);
    if (header_size + entry->stored_size <= count) return bytes + header_size;
    return pread(descriptor, bytes, entry->stored_size, offset + header_size) == entry->stored_size ? bytes : NULL;
}

// Returns NULL, or bytes that the caller frees.
static uint8_t *unpack(const JarEntry *entry, const uint8_t *stored) {
    uint8_t *bytes = checked_malloc(entry->size + 1);
    if (!entry->is_deflated) return memcpy(bytes, stored, entry->size);
    if (inflate_exactly(stored, entry->stored_size, bytes, entry->size)) return bytes;
    free(bytes);
    return NULL;
}

bool jar_read(const Jar *jar, const JarEntry *entry, ClassDefinition *definition) {
    AUTO_FREE uint8_t *buffer = NULL;
    const uint8_t *stored = read_stored(jar, entry, &buffer);
    if (!stored) return false;
    // Bytes that are stored as they are have the stamp that any loader's would have.
    definition->stamp = hash_bytes(stored, entry->stored_size) + (entry->is_deflated ? entry->size : 0);
    if (recall_class_file(definition)) return true;

    definition->length = entry->size;
    return (definition->bytes = unpack(entry, stored));
}

bool jar_read_manifest(const Jar *jar, Text *manifest) {
    size_t size;
    const uint8_t *directory = jar_directory(jar, &size);
    for (const uint8_t *central = directory; central != directory + size; central += entry_size(central)) {
        if (entry_name_length(central) != strlen(MANIFEST) ||
            strncasecmp(entry_name(central), MANIFEST, strlen(MANIFEST)) != 0)
            continue;
        JarEntry entry;
        AUTO_FREE uint8_t *buffer = NULL;
        const uint8_t *stored =
            !manifest->length && describe(central, &entry) ? read_stored(jar, &entry, &buffer) : NULL;
        AUTO_FREE uint8_t *bytes = stored && entry.size ? unpack(&entry, stored) : NULL;
        if (!bytes) return false;
        text_append_bytes(manifest, bytes, entry.size);
    }
    return true;
}
