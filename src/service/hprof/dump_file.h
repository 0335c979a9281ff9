// dump_file.h: the file of a heap dump. Other threads compress and write its blocks while the next ones are filled.
//
// Invariants:
//  - A file that this creates is private to its owner.
//  - A dump that fails leaves no file behind, and leaves the one that it was to replace as it was.
//  - Each block is a gzip member of its own, which lets analysers seek in a compressed dump.
#pragma once

#include "base/common.h"

#define DUMP_BLOCK_SIZE MB

typedef struct DumpFile DumpFile;

// A level of 0 does not compress. With `may_overwrite` the path may also be a pipe or a device. Returns NULL on
// failure, with the cause in errno.
DumpFile *dump_file_open(const char *path, int gzip_level, bool may_overwrite);

// The block to fill.
uint8_t *dump_file_block(DumpFile *file);
// Hands over the start of that block. There is then another.
void dump_file_submit(DumpFile *file, size_t size);

// After a failure, whatever is submitted is dropped.
bool dump_file_has_failed(const DumpFile *file);

// Waits for the blocks to be written, and frees the DumpFile. Returns the file's size, or -1 with the cause in errno.
// A dump that is not `complete` counts as failed.
int64_t dump_file_close(DumpFile *file, bool is_complete);
