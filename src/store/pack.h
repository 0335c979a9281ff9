// pack.h: one file of records, which any number of processes read and extend without a lock.
//
//     | header | record | record | index | record | index | ...
//
// Writers only append, and then overwrite the header to name their index, which lists every live record. So what a
// reader has seen never changes, and a writer that dies leaves only dead bytes. A pack that is mostly dead bytes is
// replaced by a compact copy. Nothing is synced to disk, since whatever a crash tears fails its checksum.
//
// Invariants:
//  - The header, the index and each record have a checksum. A record's comes just before it, and covers its key.
//  - Records are read, since mapped pages count as resident memory. Only a large index or record is mapped, so no
//    writer ever shortens a file: it removes or replaces it.
#pragma once

#include "base/common.h"
#include "store/kinds.h"

#define PACK_MAGIC UINT64_C(0x3330205a45564543)  // "CEVEZ 03"
#define PACK_MAX_FILE_SIZE (1 * GB)
#define PACK_MAPPED_INDEX_SIZE (32 * KB)  // From this size on, an index starts on a page and is mapped.
#define PACK_MAX_RECORD_SIZE (64 * MB - 1)
enum { PACK_MAX_AGE = 15 };

#define BOOT_IMAGE_PATH "lib/server/boot.image"  // In the JDK.
#define BOOT_IMAGE_PROGRAM "(boot image)"

// `cezve cache` looks for these lines in the VM's log.
#define BUILD_LOG_PREFIX "this build of Cezve and the JDK is "
#define ADDED_LOG_PREFIX "added "
#define FAILED_LOG_PREFIX "cannot write "

typedef struct {
    uint64_t checksum;  // Of the rest of the header.
    uint64_t magic;
    uint64_t build;
    uint64_t index_checksum;
    uint32_t index_offset;
    uint32_t record_count;
    uint32_t slot_count;
    char program[212];
} PackHeader;

// The index is a hash table whose entries are also in the order of their keys: each lies at its home, or just after the
// one before it. Other slots have the key 0, and so has the last.
typedef struct PackEntry {
    uint64_t key;          // From pack_key.
    uint64_t offset : 30;  // Of the checksum.
    uint64_t size : 26;    // Without the checksum.
    uint64_t kind : 4;
    uint64_t age : 4;  // The commits since a run last used the record.
} PackEntry;

// Keys are hashes, so homes are spread evenly over a third more slots than there are records.
static inline uint32_t pack_home_of(uint64_t key, uint32_t record_count) {
    return (uint32_t)((key >> 32) * (record_count + record_count / 3) >> 32);
}

typedef enum { PACK_SOUND, PACK_ABSENT, PACK_DAMAGED, PACK_FOREIGN } PackState;
typedef enum { RECORD_UNUSED, RECORD_USED, RECORD_DAMAGED } RecordUse;

typedef struct Pack {
    int descriptor;  // Negative if there is no file.
    PackState state;
    PackHeader header;
    uint32_t count;  // Of records; 0 unless the pack is sound.
    PackEntry *entries;
    uint8_t *uses;  // A RecordUse for each slot.
} Pack;

#define PACK_FOR_EACH(pack, entry)                                                       \
    for (const PackEntry *entry = (pack)->entries;                                       \
         (pack)->count && entry != (pack)->entries + (pack)->header.slot_count; entry++) \
        if (entry->key)

// Reads the index of an open file. The pack is foreign unless it is of this build; 0 accepts any.
void pack_open(Pack *pack, int descriptor, uint64_t build);
// Leaves the file open.
void pack_free(Pack *pack);
// Why a pack is not sound. `cause` is the errno value of opening its file.
const char *pack_fault_text(const Pack *pack, int cause);
const char *store_kind_text(StoreKind kind);

uint64_t pack_key(StoreKind kind, uint64_t key);
uint64_t pack_record_checksum(uint64_t key, const void *bytes, size_t size);
uint64_t pack_header_checksum(const PackHeader *header);

// NULL if there is no such record.
const PackEntry *pack_find(const Pack *pack, uint64_t key);
static inline uint8_t *pack_use_of(const Pack *pack, const PackEntry *entry) {
    return &pack->uses[entry - pack->entries];
}
bool pack_read(const Pack *pack, const PackEntry *entry, void *destination);
bool pack_check(const Pack *pack, const PackEntry *entry);
