// The record of a jar is its manifest. The key is the hash of its directory, which has the manifest's checksum.
#include "jdk/class_path/first_jar.h"

#include "base/hash.h"
#include "base/memory.h"
#include "jdk/named_fields.h"
#include "runtime/allocation.h"
#include "runtime/strings.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// The record that ends an archive with no comment.
typedef struct __attribute__((packed)) {
    uint32_t signature;
    uint16_t disks[2], entry_counts[2];
    uint32_t directory_size, directory_offset;
    uint16_t comment_length;
} ArchiveEnd;

enum { END_SIGNATURE = 0x06054b50 };

// A program with a larger one soon makes the library open it anyway, for a resource.
#define LARGEST_DIRECTORY (32 * KB)

void remember_first_jar(const Jar *jar) {
    size_t size;
    const uint8_t *directory = jar_directory(jar, &size);
    TEXT_SCOPE(manifest);
    if (!class_cache.recall_jar || size > LARGEST_DIRECTORY) return;
    uint64_t key = hash_bytes(directory, size);
    AUTO_FREE char *known = class_cache.recall_jar(key, &size);
    if (!known && jar_read_manifest(jar, &manifest)) class_cache.remember_jar(key, &manifest);
}

// NULL unless it is a file whose URL needs no decoding.
static char *first_file(Object *path, Object **url) {
    Object *urls = optional_reference(optional_reference(path, "path"), "elementData");
    *url = urls && array_length(urls) ? array_load_reference(urls, 0) : NULL;
    AUTO_FREE char *protocol = string_to_utf8(optional_reference(*url, "protocol"));
    char *file = protocol && !strcmp(protocol, "file") ? string_to_utf8(optional_reference(*url, "file")) : NULL;
    if (file && *file && !strchr(file, '%') && file[strlen(file) - 1] != '/') return file;
    free(file);
    return NULL;
}

// Returns the directory, which the caller frees, or NULL.
static uint8_t *read_directory(int descriptor, ArchiveEnd *end, int64_t *start) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return NULL;
    off_t end_offset = status.st_size - (off_t)sizeof *end;
    if (pread(descriptor, end, sizeof *end, end_offset) != sizeof *end || end->signature != END_SIGNATURE ||
        end->comment_length || end->directory_size > LARGEST_DIRECTORY)
        return NULL;
    *start = end_offset - end->directory_size - end->directory_offset;
    uint8_t *directory = checked_malloc(end->directory_size + 1);
    if (*start >= 0 &&
        pread(descriptor, directory, end->directory_size, end_offset - end->directory_size) == end->directory_size)
        return directory;
    free(directory);
    return NULL;
}

MAY_THROW static Object **new_bytes(Thread *thread, Loader *loader, const void *bytes, size_t size) {
    Object *array = new_primitive_array(thread, TYPE_BYTE, (int32_t)size);
    if (!array) return NULL;
    memcpy(ARRAY_ELEMENTS(uint8_t, array), bytes, size);
    return root_new(&loader->roots, array);
}

MAY_THROW static bool open_known(Thread *thread, Loader *loader, int descriptor, Jar **jar, CodeLocation *location) {
    ArchiveEnd end;
    int64_t start;
    size_t size;
    AUTO_FREE uint8_t *directory = read_directory(descriptor, &end, &start);
    AUTO_FREE char *manifest =
        directory ? class_cache.recall_jar(hash_bytes(directory, end.directory_size), &size) : NULL;
    if (!manifest) return true;
    if (size && !(location->manifest_bytes = new_bytes(thread, loader, manifest, size))) return false;
    Object **kept_directory = new_bytes(thread, loader, directory, end.directory_size);
    return kept_directory && (*jar = jar_of_descriptor(loader, kept_directory, descriptor, start));
}

bool open_first_jar(Thread *thread, Loader *loader, Handle path, Jar **jar, CodeLocation *location) {
    *jar = NULL;
    Object *url;
    AUTO_FREE char *file = class_cache.recall_jar ? first_file(handle_get(path), &url) : NULL;
    int descriptor = file ? open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0) return true;
    *location = (CodeLocation){.url = root_new(&loader->roots, url)};
    bool succeeded = open_known(thread, loader, descriptor, jar, location);
    if (!*jar) close(descriptor);
    return succeeded;
}
