// sizing.h: how large each space is, and at what age objects are promoted.
//
// Each space has two sizes. Its capacity is what the VM reports: it starts from -Xms and follows the free ratios. Its
// working size is what triggers a collection, and so bounds the pages touched. They are the same for the sizes that the
// user gives, and for all without adaptive sizing. Otherwise eden starts small enough for the processor's cache and
// grows only while minor collections cost too much, and the old generation stays a margin above the live objects.
#pragma once

#include "heap/ages.h"
#include "heap/pause.h"

// Completes the generations' options and makes the generations. Returns NULL, or why that cannot be done.
const char *sizing_initialize(void);

void sizing_after_minor(CollectionTimes times, size_t promoted_bytes, const AgeTable *ages);
void sizing_after_full(CollectionTimes times, size_t young_live_bytes);

// The part of that which follows the free ratios, for a collector that has found so much alive in some other way.
void sizing_resize_capacities(size_t live);

// What a minor collection is likely to promote, erring on the large side.
size_t sizing_expected_promotion(void);

// Whether an object of this size starts in the old generation.
bool sizing_is_large(size_t size);

// Such an object has just caused a full collection, which took the heap from `used_before` bytes to what it holds now.
void sizing_after_large_request(size_t size, size_t used_before);

size_t sizing_max_capacity(void);
