// policy.c: where an object starts, and which collection runs when it cannot.
#include "base/options.h"
#include "heap/compaction.h"
#include "heap/generational/generational.h"
#include "heap/generational/generations.h"
#include "heap/generational/scavenge.h"
#include "heap/generational/sizing.h"
#include "heap/generational/working_sizes.h"
#include "heap/live_map.h"
#include "heap/marking.h"
#include "heap/object_walk.h"
#include "heap/workers.h"
#include "os/virtual_memory.h"

const GenerationalStyle *generational_style;

// The last collection left no room in eden. Until the old generation is full too, another would be wasted.
static bool eden_is_all_live;

const char *generational_initialize(const GenerationalStyle *style) {
    generational_style = style;
    return sizing_initialize();
}

// Allocation.

bool generational_is_large(size_t size) { return sizing_is_large(size); }

// Eden starts with small pages, and one call faults in a buffer's worth far more cheaply than touching each does.
static void populate_if_fresh(const Space *eden, char *start, size_t size) {
    if (start < eden->untouched || size < 2 * OS_PAGE_SIZE || start + size > eden->start + space_small_page_prefix())
        return;
    uintptr_t first = align_down((uintptr_t)start, OS_PAGE_SIZE);
    os_populate((void *)first, align_up((uintptr_t)start + size, OS_PAGE_SIZE) - first);
}

char *generational_claim_eden(size_t minimum, size_t *size) {
    Space *eden = eden_space();
    char *memory = space_claim(eden, minimum, size);
    if (!memory) return NULL;
    space_clear(eden, memory, *size);
    populate_if_fresh(eden, memory, *size);
    return memory;
}

char *generational_claim_old(size_t size) {
    char *memory = space_claim(old_space(), size, &size);
    if (memory) object_start_record(memory);
    return memory;
}

static bool claim_in(Space *space, Request *request) {
    size_t size = request->size;
    request->memory = space == old_space() ? collector->claim_old(size) : space_claim(space, size, &size);
    return request->memory;
}

bool generational_claim(Request *request, ClaimEffort effort) {
    bool is_large = sizing_is_large(request->size);
    if (!is_large && claim_in(eden_space(), request)) return true;
    if ((is_large || LOAD_RELAXED(&eden_is_all_live)) && claim_in(old_space(), request)) return true;
    if (effort == CLAIM_WITHIN_LIMITS) return false;

    static Mutex limits_lock;
    MUTEX_SCOPE(&limits_lock);
    STORE_RELAXED(&eden_is_all_live, !is_large);
    bool world_is_stopped = !current_thread()->critical_depth;
    for (Space *space; (space = sizing_make_room(request->size, world_is_stopped));)
        if (claim_in(space, request)) return true;
    return false;
}

void generational_prepare(const Request *request) {
    bool is_old = !is_young(request->memory);
    space_clear(is_old ? old_space() : eden_space(), request->memory, request->size);
    if (is_old && instances_hold_references(request->class)) card_mark_range(request->memory, request->size);
}

// Collection.

// A failed promotion costs more than the full collection that it then needs anyway.
static bool promotion_likely_fits(void) {
    const Space *old = old_space();
    size_t room = space_max_size(old) - space_used(old);
    return room >= young_used() || (options.handle_promotion_failure && room > sizing_expected_promotion());
}

void generational_collect_young(CollectionCause cause) {
    eden_is_all_live = false;
    if (!space_is_empty(generations.to) || !promotion_likely_fits())
        generational_collect_full(CAUSE_PROMOTION_GUARANTEE, false);
    else if (old_space()->top > old_space()->limit)
        generational_collect_full(options.use_adaptive_size_policy ? CAUSE_OLD_WORKING_SIZE : cause, false);
    else if (!scavenge(cause, &contiguous_promotion))
        generational_collect_full(CAUSE_PROMOTION_FAILED, false);
}

void generational_collect_full(CollectionCause cause, bool clear_soft_references) {
    eden_is_all_live = false;
    Pause pause = pause_begin(PAUSE_FULL, cause);
    if (generational_style->compacts_in_parallel) pause.workers = workers_for(pause.before.whole.used);

    // Most of the old generation is live, but most of the young one is not, and its part of the map is only read.
    live_map_open(&pause_map);
    live_map_populate(&pause_map, old_space()->start, old_space()->top);
    mark_live_objects(pause.workers, clear_soft_references);
    working_sizes_after_marking();
    pause_end_phase(&pause, "Phase 1: Mark live objects");

    Space *spaces[SPACE_COUNT];
    for (int index = 0; index < SPACE_COUNT; index++) spaces[index] = &generations.spaces[index];
    size_t old_live_bytes = compact_live_objects(spaces, SPACE_COUNT, heap_layout.young_start, pause.workers);
    live_map_clear(&pause_map);
    if (!space_is_empty(generations.to) && space_is_empty(generations.from)) generations_swap_survivors();
    pause_end_phase(&pause, "Phase 2: Move objects and adjust pointers");

    sizing_after_full(&pause, heap_used() - old_live_bytes);
    pause_end(&pause);
}

void generational_collect_for(const Request *request) {
    if (!sizing_is_large(request->size)) {
        generational_collect_young(CAUSE_ALLOCATION_FAILURE);
        return;
    }
    size_t used_before = heap_used();
    generational_collect_full(CAUSE_ALLOCATION_FAILURE, false);
    sizing_after_large_request(request->size, used_before);
}
