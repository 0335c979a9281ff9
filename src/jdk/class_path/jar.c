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
#define SUFFIX ".class"
enum { USUAL_HEADER_SIZE = 256 };

// A slot holds one more than an entry's position in the directory, and bits of its hash above that.
struct Jar {
    Object **directory, **descriptor;  // Roots: the byte[], and the FileDescriptor.
    int64_t start;                     // Of the archive in the file.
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

Jar *jar_new(Loader *loader, Object *jar_file) {
    Object *source = optional_reference(optional_reference(jar_file, "res"), "zsrc");
    Object *directory = optional_reference(source, "cen");
    Object *descriptor = optional_reference(optional_reference(source, "zfile"), "fd");
    if (!directory || !descriptor || !has_named_field(source, "locpos")) return NULL;

    const uint8_t *start = ARRAY_ELEMENTS(uint8_t, directory), *end = start + array_length(directory);
    uint32_t count = 0;
    for (const uint8_t *entry = start; is_entry(entry, end); entry += entry_size(entry)) count++;
    uint32_t slot_mask = mask_above(count + count / 2 + 1);
    Jar *jar = loader_allocate(loader, sizeof *jar + (slot_mask + 1) * sizeof *jar->slots);
    *jar = (Jar){.directory = root_new(&loader->roots, directory),
                 .descriptor = root_new(&loader->roots, descriptor),
                 .start = NAMED_PRIMITIVE(int64_t, source, "locpos"),
                 .position_mask = mask_above((uint32_t)(end - start)),
                 .slot_mask = slot_mask};
    index_classes(jar, start, end);
    return jar;
}

static Search describe(const uint8_t *central, const ClassName *name, JarEntry *entry) {
    uint32_t method = number_at(central + CENTRAL_METHOD, 2);
    *entry = (JarEntry){.offset = number_at(central + CENTRAL_OFFSET, 4),
                        .stored_size = number_at(central + CENTRAL_STORED_SIZE, 4),
                        .size = number_at(central + CENTRAL_SIZE, 4),
                        .is_deflated = method == METHOD_DEFLATED};
    // Larger numbers stand for ZIP64 fields.
    bool is_plain = entry_name_length(central) == name->length + strlen(SUFFIX) && entry->offset != UINT32_MAX &&
                    entry->size < LARGEST_CLASS && entry->stored_size < LARGEST_CLASS &&
                    (entry->is_deflated || (method == METHOD_STORED && entry->size == entry->stored_size));
    return is_plain ? SEARCH_FOUND : SEARCH_UNDECIDED;
}

Search jar_find(const Jar *jar, const ClassName *name, JarEntry *entry) {
    Search result = SEARCH_ABSENT;
    for (uint32_t slot = (uint32_t)(name->hash >> 32), held; (held = jar->slots[slot & jar->slot_mask]); slot++) {
        if ((held ^ (uint32_t)name->hash) & ~jar->position_mask) continue;
        const uint8_t *central = ARRAY_ELEMENTS(uint8_t, *jar->directory) + (held & jar->position_mask) - 1;
        ClassName found = class_name_of_entry(central);
        if (found.length != name->length || memcmp(found.text, name->text, name->length) != 0) continue;
        if (result != SEARCH_ABSENT || jar->is_signed) return SEARCH_UNDECIDED;
        result = describe(central, name, entry);
    }
    return result;
}

// The size of the header is known only from itself, so the first read guesses. Returns where the data is in *buffer.
static const uint8_t *read_stored(const Jar *jar, const JarEntry *entry, uint8_t **buffer) {
    int descriptor = NAMED_PRIMITIVE(int32_t, *jar->descriptor, "fd");
    off_t offset = jar->start + entry->offset;
    uint8_t *bytes = *buffer = checked_malloc(USUAL_HEADER_SIZE + entry->stored_size);
    ssize_t count = pread(descriptor, bytes, USUAL_HEADER_SIZE + entry->stored_size, offset);
    if (count < LOCAL_NAME || number_at(bytes, 4) != LOCAL_SIGNATURE) return NULL;
    uint32_t header_size =
        LOCAL_NAME + number_at(bytes + LOCAL_NAME_LENGTH, 2) + number_at(bytes + LOCAL_EXTRA_LENGTH, 2);
    if (header_size + entry->stored_size <= count) return bytes + header_size;
    return pread(descriptor, bytes, entry->stored_size, offset + header_size) == entry->stored_size ? bytes : NULL;
}

bool jar_read(const Jar *jar, const JarEntry *entry, ClassDefinition *definition) {
    AUTO_FREE uint8_t *buffer = NULL;
    const uint8_t *stored = read_stored(jar, entry, &buffer);
    if (!stored) return false;
    // Bytes that are stored as they are have the stamp that any loader's would have.
    definition->stamp = hash_bytes(stored, entry->stored_size) + (entry->is_deflated ? entry->size : 0);
    if (recall_class_file(definition)) return true;

    uint8_t *bytes = checked_malloc(entry->size + 1);
    definition->bytes = bytes;
    definition->length = entry->size;
    if (entry->is_deflated) return inflate_exactly(stored, entry->stored_size, bytes, entry->size);
    memcpy(bytes, stored, entry->size);
    return true;
}
