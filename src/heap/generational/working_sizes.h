// working_sizes.h: adaptive sizing, which works in as little memory as the cost of collecting allows.
//
// One rule sizes both generations: a space grows while the share of the running time that this saves is worth the share
// that it adds to the process's memory. GCTimeRatio sets the rate of exchange, and what -Xms has set aside is free.
// What a larger eden would save is known from how many survivors die by the next collection, so eden stays small, and
// in the processor's cache, both for a program whose objects die at once and for one whose survivors all last.
//
// Unless the young generation's size is given, the two also share the heap's limit: the old one's end is wherever the
// young one's working size leaves it.
#pragma once

#include "heap/evacuation.h"
#include "heap/pause.h"

#define SIZE_GRANULE (64 * KB)

static inline size_t clamp_size(size_t value, size_t lowest, size_t highest) {
    return MINIMUM(MAXIMUM(value, lowest), highest);
}

// The address space for an old generation beside young spaces of these maximum sizes that adapt.
size_t working_sizes_old_reservation(size_t eden, size_t survivor);

void working_sizes_initialize(bool young_adapts);
bool working_sizes_share_limit(void);

// The rest runs with the world stopped.

void working_sizes_after_minor(CollectionTimes times, const EvacuationResult *result, size_t work);
// Between the marking of a full collection and its compaction.
void working_sizes_after_marking(void);
void working_sizes_after_full(const Pause *pause);

// Objects of this size, too large for eden, have proved short-lived.
void working_sizes_admit_large(size_t size);

// Leaves as much as can be to the old generation.
void working_sizes_minimize_young(void);
