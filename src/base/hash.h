// hash.h: hash functions. None is seeded, so a hash of bytes is the same in every process and may be stored.
#pragma once

#include "base/common.h"

#include <string.h>

// XXH3: good enough to identify content, and truncates to any width.
__attribute__((pure)) uint64_t hash_bytes(const void *bytes, size_t size);

// Equals hash_bytes of the characters without the terminator.
static inline uint64_t hash_string(const char *string) { return hash_bytes(string, strlen(string)); }

static inline uint64_t hash_integer(uint64_t value) {
    __uint128_t product = (__uint128_t)value * UINT64_C(0x9E3779B97F4A7C15);  // 2^64 over the golden ratio.
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t hash_pointer(const void *pointer) { return hash_integer((uintptr_t)pointer); }

// Depends on the order of its arguments.
static inline uint64_t hash_combine(uint64_t hash, uint64_t value) { return hash_integer(hash_integer(~hash) ^ value); }
