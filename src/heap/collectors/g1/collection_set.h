// collection_set.h: evacuates the young regions and some candidates, and frees dead watched objects.
//
// A region in which objects are stranded for lack of room becomes old, with gaps where the others were.
#pragma once

#include "heap/ages.h"
#include "heap/collectors/g1/regions.h"
#include "heap/pause.h"

typedef struct CollectionSet {
    size_t candidate_count;  // How many of the first candidates it includes.
    size_t survivor_limit;   // In regions.
    uint32_t tenuring_threshold;
    size_t expected_bytes;  // Of what will be copied.
} CollectionSet;

// What an evacuation has had to do.
typedef struct EvacuationWork {
    size_t eden_bytes, survivor_bytes, fresh_bytes;  // Condemned.
    size_t old_live_bytes;                           // In the candidates, as of their marking.
    size_t survived_bytes, promoted_bytes, kept_fresh_bytes;
    size_t cards, remembered_slots;  // Scanned.
    AgeTable ages, promoted_ages;
    bool has_failed;
} EvacuationWork;

EvacuationWork evacuate_collection_set(Pause *pause, CollectionSet set);

// The old region that promotion fills and that the next pause goes on with, or NULL.
extern Region *promotion_region;
