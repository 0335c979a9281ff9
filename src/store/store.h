// store.h: a directory of records, each found by a key and guarded by a checksum.
//
// Invariants:
//  - A reader gets exactly the bytes that some writer stored under the key, or nothing. A damaged, truncated or
//    foreign file reads as absent.
//  - Writing is atomic, so any number of processes may share a directory without a lock.
//  - A store is a cache: a failure to write is reported, and harms nothing.
//  - A directory that belongs to another user, or that others can write, is neither read nor written.
#pragma once

#include "base/common.h"

typedef struct {
    const uint8_t *bytes;  // Aligned to 8, and read-only.
    size_t size;
    const void *mapping;
    size_t mapping_size;
} StoreRecord;

// Creates the directory if need be. A key is any string.
bool store_write(const char *directory, const char *key, const void *bytes, size_t size);
// The record stays valid until it is released, even if its key is written again.
bool store_read(const char *directory, const char *key, StoreRecord *record);
void store_release(StoreRecord *record);
