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
    size_t desired_bytes;          // Of survivors
    uint32_t threshold;            // For the next one
    double survival[MAX_AGE + 1];  // The share of the survivors of each age that outlive another collection.
} Tenuring;

extern Tenuring tenuring;

// The youngest age at which the survivors, summed from the youngest, pass `desired_bytes`; at most `limit`.
uint32_t ages_threshold_by_size(const AgeTable *ages, size_t desired_bytes, uint32_t limit);

// Takes in a collection's survivors, and what it promoted by the age that it had.
void tenuring_record(const AgeTable *ages, const AgeTable *promoted);

// The age beyond which nearly nothing dies, so that copying it again would be wasted; at most `limit`. Every so often
// it is one more, to find out whether that still holds.
uint32_t tenuring_useful_age(uint32_t limit);

// Applies TargetSurvivorRatio to a survivor space of this size.
void tenuring_choose_threshold(size_t survivor_size, uint32_t limit);
