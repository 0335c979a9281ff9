#include "heap/collectors/g1/full_collection.h"

#include "base/vector.h"
#include "heap/card_table.h"
#include "heap/collectors/g1/regions.h"
#include "heap/compaction.h"
#include "heap/marking.h"
#include "heap/workers.h"

static void free_dead_regions(void) {
    FOR_EACH_REGION(region) {
        Space *space = &region->space;
        if (region->role == ROLE_FREE || region->role == ROLE_CONTINUED) continue;
        region_forget_marks(region);
        if (live_map_find(&pause_map, space->start, space->top, true) == space->top) region_free(region);
    }
}

// The humongous objects above all others close up. Those among the others have no gaps beside them after a compaction.
static void plan_sliding(void) {
    Region *destination = regions.table;
    FOR_EACH_REGION(region) {
        if (region->role != ROLE_FREE && region->role < ROLE_HUMONGOUS) destination = region + 1;
    }
    for (Region *region = destination; region < regions.used_end; region++) {
        if (region->role != ROLE_HUMONGOUS) continue;
        region->space.pinned_slide = (size_t)(region->space.start - destination->space.start);
        destination += regions_for(space_used(&region->space));
    }
}

static void settle(Region *region) {
    Space *space = &region->space;
    size_t size = space_used(space), slide = space->pinned_slide;
    space->pinned_slide = 0;
    if (slide) {
        region_disown(region);
        region_hold_humongous(region_at(space->start - slide), size);
    } else if (region->role == ROLE_HUMONGOUS) {
        region_set_role(region, ROLE_HUMONGOUS);
    } else if (size) {
        region_set_role(region, ROLE_OLD);
    } else if (region->role != ROLE_FREE) {
        region_disown(region);
    }
}

void compact_regions(Pause *pause, bool clear_soft_references) {
    pause->workers = workers_for(pause->before.whole.used);
    live_map_open(&pause_map);
    mark_live_objects(pause->workers, clear_soft_references);
    pause_end_phase(pause, "Phase 1: Mark live objects");

    free_dead_regions();
    if (clear_soft_references) plan_sliding();
    VECTOR(Space *) spaces = {0};
    FOR_EACH_REGION(region) {
        region->space.is_pinned = region->role == ROLE_HUMONGOUS;
        if (region->role != ROLE_CONTINUED) VECTOR_PUSH(&spaces, &region->space);
    }
    if (spaces.count) {
        card_table_clean(heap_layout.collected_start, regions.used_end[-1].space.end);
        compact_live_objects(spaces.items, spaces.count, heap_layout.end, pause->workers);
    }
    VECTOR_FOR_EACH(&spaces, each) settle(region_at((*each)->start));
    VECTOR_FREE(&spaces);
    live_map_clear(&pause_map);
    pause_end_phase(pause, "Phase 2: Move objects and adjust pointers");
}
