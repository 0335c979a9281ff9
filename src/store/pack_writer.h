// pack_writer.h: adds records to a pack. pack.h has the format.
//
// Invariants:
//  - The file is not touched before there is something to write, and no reader sees a record before the commit.
//  - After any failure the writer does nothing more. A writer has no lock.
#pragma once

#include "base/text.h"
#include "base/vector.h"
#include "store/pack.h"

typedef VECTOR(PackEntry) PackEntries;

typedef struct {
    const char *path, *program;
    uint64_t build;
    size_t max_size;  // Of the live records. The oldest make room.
    bool is_image;    // Everyone may read it, its records do not age, and it is kept compact.

    int descriptor;  // Open once `has_file` is set.
    bool has_file;
    int failure;  // An errno value, or 0.
    PackEntries added;
    size_t added_size;
    Text batch;              // The last records of `added`, whose offsets count from its start.
    uint32_t written_count;  // The records of `added` before those.
    size_t file_size;        // After the last write.
} PackWriter;

void pack_writer_add(PackWriter *writer, StoreKind kind, uint64_t key, const void *bytes, size_t size);
// Merges the additions with the pack as it is now. `seen` is the pack as this process read it, and tells which records
// it used. Returns false, with the cause in `failure`, if the pack stays as it was.
bool pack_writer_commit(PackWriter *writer, const Pack *seen);
