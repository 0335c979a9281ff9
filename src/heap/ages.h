// ages.h: how many bytes of each age a minor collection has kept young, and the age at which the next one promotes.
#pragma once

#include "model/object.h"

enum { MAX_AGE = MARK_AGE_MASK >> MARK_AGE_SHIFT };

typedef struct AgeTable {
    size_t bytes[MAX_AGE + 1];
} AgeTable;

// As of the last minor collection.
typedef struct Tenuring {
    AgeTable ages;
    size_t desired_bytes;  // Of survivors
    uint32_t threshold;    // For the next one
} Tenuring;

extern Tenuring tenuring;

// The youngest age at which the survivors, summed from the youngest, pass `desired_bytes`; at most `limit`.
uint32_t ages_threshold_by_size(const AgeTable *ages, size_t desired_bytes, uint32_t limit);

// The youngest age whose objects have nearly all outlived the previous table, so that copying them again would be
// wasted; at most `limit`.
uint32_t ages_threshold_by_survival(const AgeTable *ages, const AgeTable *previous, uint32_t limit);
