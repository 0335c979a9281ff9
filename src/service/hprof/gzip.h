// gzip.h: compresses blocks into gzip members, with the zlib that the JDK needs too. It is opened at first use.
#pragma once

#include "base/common.h"

typedef struct Gzip Gzip;

// For blocks of at most `block_size` bytes. Returns NULL on failure, with the cause in errno.
Gzip *gzip_new(int level, size_t block_size);
void gzip_free(Gzip *gzip);  // It may be NULL.

// Returns the member, which lasts until the next call, and sets *size to its size; or NULL. The first member of a file
// has a comment that tells analysers the size of a block.
const uint8_t *gzip_compress(Gzip *gzip, const uint8_t *block, size_t *size, bool is_first);
