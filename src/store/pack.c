#include "store/pack.h"

#include "base/hash.h"
#include "os/file.h"
#include "os/virtual_memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

_Static_assert(STORE_KIND_COUNT <= 16 && sizeof(PackEntry) == 16, "an entry has four bits for its kind");

uint64_t pack_key(StoreKind kind, uint64_t key) { return hash_bytes((uint64_t[]){kind, key}, 2 * sizeof key) | 1; }

uint64_t pack_record_checksum(uint64_t key, const void *bytes, size_t size) { return hash_bytes(bytes, size) + key; }

uint64_t pack_header_checksum(const PackHeader *header) {
    return hash_bytes(&header->magic, sizeof *header - offsetof(PackHeader, magic));
}

static size_t pages_for(size_t size) { return align_up(size, OS_PAGE_SIZE); }
static size_t mapped_size(uint32_t slot_count) {
    return pages_for(slot_count * sizeof(PackEntry)) + pages_for(slot_count);
}

// Touching a mapping beyond the end of its file would be fatal.
static bool file_reaches(const Pack *pack, size_t end) {
    struct stat status;
    return fstat(pack->descriptor, &status) == 0 && (size_t)status.st_size >= end;
}

static bool fetch_entries(const Pack *pack, size_t size) {
    size_t offset = pack->header.index_offset;
    if (size >= PACK_MAPPED_INDEX_SIZE && offset % OS_PAGE_SIZE == 0)
        return file_reaches(pack, offset + size) &&
               os_map_into(pack->entries, pages_for(size), pack->descriptor, offset);
    return os_read_at(pack->descriptor, pack->entries, size, offset);
}

static PackState read_index(Pack *pack, uint64_t build) {
    PackHeader *header = &pack->header;
    if (pack->descriptor < 0) return PACK_ABSENT;
    if (pread(pack->descriptor, header, sizeof *header, 0) != sizeof *header || header->magic != PACK_MAGIC ||
        header->checksum != pack_header_checksum(header))
        return PACK_DAMAGED;
    if (build && header->build != build) return PACK_FOREIGN;

    size_t size = header->slot_count * sizeof(PackEntry);
    if (!(pack->entries = os_allocate_pages(mapped_size(header->slot_count)))) return PACK_ABSENT;
    if (!fetch_entries(pack, size) || header->index_checksum != hash_bytes(pack->entries, size)) return PACK_DAMAGED;
    pack->count = header->record_count;
    pack->uses = (uint8_t *)pack->entries + pages_for(size);
    return PACK_SOUND;
}

void pack_open(Pack *pack, int descriptor, uint64_t build) {
    *pack = (Pack){.descriptor = descriptor};
    pack->state = read_index(pack, build);
}

void pack_free(Pack *pack) {
    if (pack->entries) os_release(pack->entries, mapped_size(pack->header.slot_count));
    *pack = (Pack){.descriptor = pack->descriptor, .state = PACK_ABSENT};
}

const char *pack_fault_text(const Pack *pack, int cause) {
    if (pack->state == PACK_DAMAGED) return "it is damaged, or its first writer has not finished";
    if (pack->state == PACK_FOREIGN) return "it was made by another build of Cezve or of the JDK";
    if (cause == ENOENT) return "no run of this build has written it";
    return cause == EPERM ? "another user could have written it" : strerror(cause);
}

const char *store_kind_text(StoreKind kind) {
#define AS_TEXT(kind, text) text,
    static const char *const texts[] = {STORE_KINDS(AS_TEXT)};
    return texts[kind];
}

const PackEntry *pack_find(const Pack *pack, uint64_t key) {
    if (!pack->count) return NULL;
    const PackEntry *entry = pack->entries + pack_home_of(key, pack->count);
    while (entry->key && entry->key < key) entry++;
    return entry->key == key ? entry : NULL;
}

bool pack_read(const Pack *pack, const PackEntry *entry, void *destination) {
    if (!entry->size) return true;
    uint64_t checksum;
    struct iovec parts[] = {{&checksum, sizeof checksum}, {destination, entry->size}};
    return preadv(pack->descriptor, parts, COUNT_OF(parts), entry->offset) ==
               (ssize_t)(sizeof checksum + entry->size) &&
           checksum == pack_record_checksum(entry->key, destination, entry->size);
}

// Mapping a large record costs a tenth of copying it to fresh pages.
bool pack_check(const Pack *pack, const PackEntry *entry) {
    uint64_t checksum;
    size_t start = align_down(entry->offset, OS_PAGE_SIZE), end = entry->offset + sizeof checksum + entry->size;
    if (!file_reaches(pack, end)) return false;
    char *pages = mmap(NULL, end - start, PROT_READ, MAP_PRIVATE | MAP_POPULATE, pack->descriptor, (off_t)start);
    if (pages == MAP_FAILED) return false;
    const char *stored = pages + (entry->offset - start);
    memcpy(&checksum, stored, sizeof checksum);
    bool is_sound = checksum == pack_record_checksum(entry->key, stored + sizeof checksum, entry->size);
    munmap(pages, end - start);
    return is_sound;
}
