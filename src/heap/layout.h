// layout.h: the one range of addresses that holds every object, whichever collector runs.
//
//     | invisible space | the collector's spaces          |
//     start             collected_start     young_start   end
//
// Invariant: null and the invisible objects lie below `collected_start`, so a trace dismisses both by one comparison.
#pragma once

#include "base/common.h"

typedef struct HeapLayout {
    char *start, *collected_start, *end;
    char *young_start;  // No young object lies below it. A collector that can promise more raises it.
} HeapLayout;

extern HeapLayout heap_layout;

static inline bool is_collected(const void *address) { return (const char *)address >= heap_layout.collected_start; }

// Whether the collector's spaces could have this size and references 32 bits.
bool heap_fits_narrow_range(size_t size);

// Reserves and commits the collector's spaces, makes the card table, and so decides the width of references. The size
// is a multiple of the alignment, and that of a huge page. Returns NULL, or why it cannot be done.
const char *heap_reserve(size_t size, size_t alignment);
