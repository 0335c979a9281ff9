// candidates.h: the old regions that the last marking found worth evacuating, and their remembered sets.
//
// Only candidates have a remembered set, so the barrier needs to do no more than mark cards. A set lists slots, not
// cards, and evacuating a region then costs one load for each reference to it. It is filled by a concurrent scan of the
// old regions, and kept up by the pauses as they scan dirty cards and copy objects.
//
// Invariant: once that scan is over, each reference into a candidate from another old region is in its set or on a
// dirty card. A set may also hold slots twice, or that refer elsewhere by now.
#pragma once

#include "heap/collectors/g1/regions.h"

// A slot's address, below the epoch that its region then had.
typedef uint64_t RememberedSlot;
enum { REMEMBERED_EPOCH_SHIFT = 48 };

// With the world stopped.

// Chooses among the regions that have `marked_top`, and starts tracking them.
void candidates_choose(void);
void candidates_forget(void);

// In order, with the most garbage first; NULL past the last. One that too much refers to drops out.
Region *candidate_at(size_t index);
size_t candidate_count(void);

// Takes the first out of the list, and stops tracking it. Its set lasts until candidates_release_memory.
Region *candidates_take(void);

// For anyone who is RUNNING, or works for a thread that is.

void candidates_release_memory(void);  // While there are no candidates.
void remember_slot(const char *slot, const Object *target);

static ALWAYS_INLINE void remember_if_tracked(const char *slot, const Object *target) {
    if (UNLIKELY(*traits_at(target) & TRAIT_TRACKED) && marks_area_of(slot) != marks_area_of(target) &&
        !(*traits_at(slot) & TRAIT_YOUNG))
        remember_slot(slot, target);
}

const RememberedSlot *remembered_slots(const Region *region);

// NULL if the objects of the slot's region have gone since.
static inline char *remembered_slot_address(RememberedSlot entry) {
    char *slot = (char *)(entry & (((RememberedSlot)1 << REMEMBERED_EPOCH_SHIFT) - 1));
    return region_at(slot)->epoch == entry >> REMEMBERED_EPOCH_SHIFT ? slot : NULL;
}

// For the verifier, with the world stopped: whether the slot is in the set of its target's region.
bool slot_is_remembered(const void *slot, const Object *target);
