#include "heap/collectors/g1/candidates.h"

#include "base/options.h"
#include "base/vector.h"

// A set has address space for a slot to each smallest object that is likely, so adding to it needs no lock.
enum { BYTES_PER_REMEMBERED_SLOT = 16 };

static struct {
    VECTOR(Region *) list;  // The first is the last item.
    RememberedSlot *slots;  // Biased: a region's set starts at the index of its start.
    bool has_overflowed;
} candidates;

static size_t set_capacity(void) { return regions.size / BYTES_PER_REMEMBERED_SLOT; }

static RememberedSlot *set_of(const Region *region) {
    return &candidates.slots[(uintptr_t)region->space.start / BYTES_PER_REMEMBERED_SLOT];
}

const RememberedSlot *remembered_slots(const Region *region) { return set_of(region); }

static RememberedSlot entry_for(const void *slot) {
    return (uintptr_t)slot | (RememberedSlot)region_at(slot)->epoch << REMEMBERED_EPOCH_SHIFT;
}

void remember_slot(const char *slot, const Object *target) {
    Region *region = region_at(target);
    size_t index = __atomic_fetch_add(&region->remembered_count, 1, __ATOMIC_RELAXED);
    if (LIKELY(index < set_capacity()))
        set_of(region)[index] = entry_for(slot);
    else
        STORE_RELAXED(&candidates.has_overflowed, true);
}

void candidates_release_memory(void) {
    if (candidates.slots) side_table_discard(candidates.slots, BYTES_PER_REMEMBERED_SLOT, sizeof(RememberedSlot));
}

// The list.

static int compare_fullest_first(const void *left, const void *right) {
    size_t left_bytes = (*(Region *const *)left)->live_bytes, right_bytes = (*(Region *const *)right)->live_bytes;
    return (left_bytes < right_bytes) - (left_bytes > right_bytes);
}

void candidates_choose(void) {
    size_t fullest = regions.size / 100 * (size_t)options.g1_mixed_gc_live_threshold_percent;
    FOR_EACH_REGION(region) {
        if (region->role == ROLE_OLD && region->marked_top && region->live_bytes < fullest)
            VECTOR_PUSH(&candidates.list, region);
    }
    if (!candidates.list.count) return;
    qsort(candidates.list.items, candidates.list.count, sizeof(Region *), compare_fullest_first);

    // The fullest cost most to evacuate and give least, so theirs is the garbage to tolerate.
    size_t tolerated = regions.capacity * regions.size / 100 * (size_t)options.g1_heap_waste_percent, wasted = 0;
    uint32_t kept = 0;
    VECTOR_FOR_EACH(&candidates.list, each) {
        if ((wasted += regions.size - (*each)->live_bytes) <= tolerated) continue;
        (*each)->remembered_count = 0;
        *traits_of(*each) |= TRAIT_TRACKED;
        candidates.list.items[kept++] = *each;
    }
    candidates.list.count = kept;
    if (kept && !candidates.slots)
        candidates.slots = side_table_allocate(BYTES_PER_REMEMBERED_SLOT, sizeof(RememberedSlot));
}

static void drop_overflowed(void) {
    uint32_t kept = 0;
    VECTOR_FOR_EACH(&candidates.list, each) {
        if ((*each)->remembered_count <= set_capacity())
            candidates.list.items[kept++] = *each;
        else
            *traits_of(*each) &= ~TRAIT_TRACKED;
    }
    candidates.list.count = kept;
    candidates.has_overflowed = false;
}

size_t candidate_count(void) {
    if (candidates.has_overflowed) drop_overflowed();
    return candidates.list.count;
}

Region *candidate_at(size_t index) {
    return index < candidate_count() ? candidates.list.items[candidates.list.count - 1 - index] : NULL;
}

Region *candidates_take(void) {
    Region *region = VECTOR_POP(&candidates.list);
    *traits_of(region) &= ~TRAIT_TRACKED;
    return region;
}

void candidates_forget(void) {
    while (candidates.list.count) candidates_take();
}

// Verifying.

static int compare_entries(const void *left, const void *right) {
    RememberedSlot first = *(const RememberedSlot *)left, second = *(const RememberedSlot *)right;
    return (first > second) - (first < second);
}

bool slot_is_remembered(const void *slot, const Object *target) {
    Region *region = region_at(target);
    if (region->remembered_count > set_capacity()) return true;  // It will not be evacuated.
    RememberedSlot entry = entry_for(slot), *set = set_of(region);
    // A search of an unsorted set may miss, but finds nothing that is not there.
    if (bsearch(&entry, set, region->remembered_count, sizeof entry, compare_entries)) return true;
    qsort(set, region->remembered_count, sizeof entry, compare_entries);
    return bsearch(&entry, set, region->remembered_count, sizeof entry, compare_entries);
}
