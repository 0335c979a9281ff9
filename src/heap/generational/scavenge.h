// scavenge.h: the minor collection, which copies eden and "from" into "to" or the old generation.
#pragma once

#include "heap/card_table.h"
#include "heap/evacuation.h"
#include "heap/pause.h"

// What a minor collection needs of the old generation, whose objects and gaps lie in old_space() below its top.
typedef struct Promotion {
    // As in EvacuationPlan, and likewise called by any number of workers at once.
    char *(*claim)(size_t minimum, size_t *size);
    void (*give_back)(char *start, char *top, char *end);
    bool fills_gaps;  // Whether it may claim memory below the top.

    // Optional: is told of the dirty cards of a group as they are cleaned.
    void (*note_cards)(const char *group, CardSet cards);
} Promotion;

// Promotes to the top of old_space(), up to its end.
extern const Promotion contiguous_promotion;

// Collects, resizes and logs. Returns false if promotion failed, and then only a full collection may follow.
bool scavenge(CollectionCause cause, const Promotion *promotion);
