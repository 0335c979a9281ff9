// sizing.h: how large each space is, and at what age objects are promoted.
//
// Each space has two sizes. Its capacity is what the VM reports: it starts from -Xms and follows the free ratios. Its
// working size is what triggers a collection, and so bounds the pages touched. They are the same for the sizes that the
// user gives, and for all without adaptive sizing. Otherwise working_sizes.h chooses the latter.
#pragma once

#include "heap/evacuation.h"
#include "heap/pause.h"
#include "heap/space.h"

// Completes the generations' options and makes them. Returns NULL, or why that cannot be done.
const char *sizing_initialize(void);

// `work` is what the collection cost, in bytes copied or their equal.
void sizing_after_minor(const Pause *pause, const EvacuationResult *result, size_t work);
void sizing_after_full(const Pause *pause, size_t young_live_bytes);

// The part of that which follows the free ratios, for a collector that has found so much alive in some other way.
void sizing_resize_capacities(size_t live);

// What a minor collection is likely to promote, erring on the large side.
size_t sizing_expected_promotion(void);

// Whether an object of this size starts in the old generation.
bool sizing_is_large(size_t size);

// Such an object has just caused a full collection, which took the heap from `used_before` bytes to what it holds now.
void sizing_after_large_request(size_t size, size_t used_before);

// Sets aside the working sizes to make room for an object, as far as the heap's limit allows. Returns the space that
// now has room, or NULL. Nothing is taken from eden unless the world is stopped.
Space *sizing_make_room(size_t size, bool world_is_stopped);

size_t sizing_max_capacity(void);
size_t sizing_available(void);
