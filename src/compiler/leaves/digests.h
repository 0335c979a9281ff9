// digests.h: the compression functions of the message digests. Each takes `count` blocks into a state of the
// algorithm's own words.
#pragma once

#include "base/common.h"

typedef void Compression(void *state, const uint8_t *blocks, size_t count);

Compression md5_compress, sha512_compress;
Compression sha1_compress, sha256_compress;  // These need CPU_SHA.
