// A record is one file, named after the hash of its key: a Header, the key padded to 8 bytes, then the contents.
// Nothing is synced to disk, since a file torn by a crash fails its checksum.
#include "store/store.h"

#include "base/hash.h"
#include "base/memory.h"
#include "os/file.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT_MAGIC UINT64_C(0x3130205a45564543)

typedef struct {
    uint64_t checksum;  // Of all that follows it in the file.
    uint64_t magic;
    uint64_t size;  // Of the contents.
    char key[];
} Header;

static char *path_of(const char *directory, const char *key) {
    return checked_format("%s/%016" PRIx64, directory, hash_string(key));
}

static size_t contents_offset(const char *key) { return sizeof(Header) + align_up(strlen(key) + 1, 8); }

static uint64_t checksum_of(const Header *header, size_t file_size) {
    return hash_bytes(&header->magic, file_size - offsetof(Header, magic));
}

// Records may hold machine code, and a checksum is no defence against someone who can write them.
static bool is_private(const char *directory) {
    struct stat status;
    return stat(directory, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

bool store_write(const char *directory, const char *key, const void *bytes, size_t size) {
    if (!os_create_directories(directory) || !is_private(directory)) return false;
    size_t offset = contents_offset(key);
    AUTO_FREE Header *header = checked_calloc(1, offset + size);
    header->magic = FORMAT_MAGIC;
    header->size = size;
    memcpy(header->key, key, strlen(key) + 1);
    if (size) memcpy((char *)header + offset, bytes, size);
    header->checksum = checksum_of(header, offset + size);

    AUTO_FREE char *path = path_of(directory, key);
    return os_replace_file(path, header, offset + size);
}

bool store_read(const char *directory, const char *key, StoreRecord *record) {
    *record = (StoreRecord){0};
    if (!is_private(directory)) return false;
    AUTO_FREE char *path = path_of(directory, key);
    size_t file_size, offset = contents_offset(key);
    const Header *header = os_map_file(path, &file_size);
    if (!header) return false;

    if (file_size < offset || header->magic != FORMAT_MAGIC || header->size != file_size - offset ||
        memcmp(header->key, key, strlen(key) + 1) != 0 || header->checksum != checksum_of(header, file_size)) {
        os_unmap_file(header, file_size);
        return false;
    }
    *record = (StoreRecord){(const uint8_t *)header + offset, header->size, header, file_size};
    return true;
}

void store_release(StoreRecord *record) {
    if (record->mapping) os_unmap_file(record->mapping, record->mapping_size);
    *record = (StoreRecord){0};
}
