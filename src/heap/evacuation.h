// evacuation.h: copies the live objects of eden and "from" into "to" or the old generation.
//
// A copied object's header becomes the tagged address of its copy. An object for which there is no room stays where it
// is, marked as self-forwarded, and is traced like a copy. So even a failed evacuation leaves every reference valid;
// but the young spaces then hold dead forwarding headers, and only a full collection may follow.
#pragma once

#include "heap/ages.h"

typedef struct EvacuationResult {
    bool failed;
    size_t promoted_bytes;
    AgeTable ages;
} EvacuationResult;

// Objects of `tenuring_threshold` or older are promoted. Moves the tops of "to" and the old generation, and no other.
EvacuationResult evacuate_young(uint32_t tenuring_threshold);
