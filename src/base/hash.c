#include "base/hash.h"

#define XXH_INLINE_ALL  // Compiled in, so that the VM needs no further shared library.
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size) { return XXH3_64bits(bytes, size); }
