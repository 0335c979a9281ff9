// segment.h: the memory of one hidden graph, and its remembered set.
//
// Invariants:
//  - A segment's objects lie end to end, and are in the start table.
//  - A reference from a segment to the collector's spaces lies on a card that is dirty or outgoing; if it is to a young
//    object, on one that is dirty. So a minor collection pays only for recent stores, and a full one only for the cards
//    that lead out.
#pragma once

#include "base/pointer_map.h"
#include "heap/card_table.h"
#include "heap/space.h"
#include "model/root_set.h"

typedef struct Segment {
    struct Segment *next;  // In address order.
    Space space;
    CardSet *outgoing;  // For each group.
    RootSet holders;    // Of the loaders of its objects' classes.
} Segment;

// The world must be stopped. Returns an empty segment with room for `size` bytes, or NULL.
Segment *segment_new(size_t size);
void segment_free(Segment *segment);

Segment *segment_of(const Object *object);

// Keeps a class loaded for as long as the segment lasts. `pinned` holds the loaders that are so already.
void segment_pin_class(Segment *segment, const Class *class, PointerMap *pinned);
