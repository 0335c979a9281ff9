// archive.h: the records of one program under one configuration, kept together as one entry of a store.
//
// A key may have several versions, since a method is compiled again as it learns, and since classes change between
// runs. They are offered in the reverse of the order in which they were last used, so the one that a run ended with
// comes first.
//
// Invariants:
//  - What was read never changes, and stays mapped. Additions are not offered before the next process.
//  - Nothing here reaches a safepoint, and any number of threads may use an archive at once.
#pragma once

#include "base/vector.h"
#include "os/mutex.h"
#include "store/store.h"

enum { MAX_VERSIONS = 6 };

typedef struct {
    uint64_t key;
    const uint8_t *bytes;
    uint32_t size;
    uint32_t last_use;  // Counts the uses in this process; 0 if it has had none.
    const void *user;   // Whoever claimed it in this process, or NULL.
} Version;

typedef struct {
    uint64_t key;
    struct {
        const uint8_t *bytes;
        size_t size;
    } file;
    Version *versions;  // Those that were read, sorted by key.
    uint32_t count;

    Mutex lock;  // Guards the rest, and the uses of the versions.
    VECTOR(Version) added;
    size_t added_size;
    uint32_t use_count;
} Archive;

// An archive that is absent or damaged is empty.
void archive_open(Archive *archive, const char *name);

// The first version with this key, or NULL; and the one after a version, or NULL.
Version *archive_find(const Archive *archive, uint64_t key);
Version *archive_next(const Archive *archive, Version *version);

// Returns false if the version has a user already.
bool archive_claim(Archive *archive, Version *version, const void *user);

// Copies the bytes. Returns false if the archive is full.
bool archive_add(Archive *archive, uint64_t key, const void *bytes, size_t size);

// Replaces the stored archive, if anything was added. Returns false if it could not be written.
bool archive_write(Archive *archive);
