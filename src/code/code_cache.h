// code_cache.h: the bounded, executable region below 2 GB that holds all compiled methods.
//
// The region is reserved at the first allocation, so a program that compiles nothing pays nothing.
// Hand-written stubs are part of the library and lie outside it.
#pragma once

#include "code/code.h"

enum { CODE_GRANULE = 64 };

typedef struct {
    uint8_t *start;
    size_t reserved;  // 0 until the first allocation.
    // For each granule of an allocated block, how many granules back the block starts.
    uint16_t *distances;
} CodeRegion;

extern CodeRegion code_region;

static inline bool code_cache_contains(const void *pc) {
    return (uintptr_t)pc - (uintptr_t)code_region.start < code_region.reserved;
}

// The Code that holds `pc`, which must lie in an allocated block. Takes no lock.
static inline Code *code_at(const void *pc) {
    size_t granule = (size_t)((const uint8_t *)pc - code_region.start) / CODE_GRANULE;
    return (Code *)(code_region.start + (granule - code_region.distances[granule]) * CODE_GRANULE);
}

// A zeroed header with `size` set, followed by room for `body_size` bytes; NULL if the cache is full.
Code *code_cache_allocate(size_t body_size);
void code_cache_free(Code *code);

// Prepares for about this much more code. It is only a hint.
void code_cache_expect(size_t size);

typedef struct {
    size_t used, committed, capacity;
} CodeCacheUsage;

CodeCacheUsage code_cache_usage(void);
