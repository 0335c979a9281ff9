// g1.c: Garbage-First. Regions are evacuated in pauses of a chosen length, the young ones each time and the old ones
// with the most garbage after a concurrent marking.
#include "base/options.h"
#include "heap/collectors/g1/candidates.h"
#include "heap/collectors/g1/description.h"
#include "heap/collectors/g1/full_collection.h"
#include "heap/collectors/g1/mark_cycle.h"
#include "heap/collectors/g1/policy.h"
#include "heap/concurrent/cycle.h"
#include "heap/heap_log.h"
#include "heap/pools.h"

static Region *eden_region;  // The one being filled, or NULL.
static size_t taken_count;   // Of eden and humongous regions, since the last pause.

// Allocation.

// The first request after a pause is granted whatever its size.
static bool may_take(size_t count, ClaimEffort effort) {
    return effort == CLAIM_ANYWHERE || !taken_count || taken_count + count <= policy_eden_limit();
}

static char *claim_in_eden(size_t minimum, size_t *size, ClaimEffort effort) {
    for (Region *region = LOAD_ACQUIRE(&eden_region);; region = eden_region) {
        char *memory = region ? space_claim(&region->space, minimum, size) : NULL;
        if (memory) return memory;
        MUTEX_SCOPE(&regions.lock);
        if (eden_region != region) continue;
        if (!may_take(1, effort) || !(region = region_take(ROLE_EDEN))) return NULL;
        taken_count++;
        STORE_RELEASE(&eden_region, region);
    }
}

// A buffer must have no room for a humongous object.
static char *claim_eden(size_t minimum, size_t *size) {
    cycles_note_allocation();
    *size = MAXIMUM(minimum, MINIMUM(*size, regions.size / 2 - OBJECT_ALIGNMENT));
    char *memory = minimum <= regions.size ? claim_in_eden(minimum, size, CLAIM_WITHIN_LIMITS) : NULL;
    if (memory) space_clear(&region_at(memory)->space, memory, *size);
    return memory;
}

static char *claim_humongous(size_t size, ClaimEffort effort) {
    MUTEX_SCOPE(&regions.lock);
    Region *region = may_take(regions_for(size), effort) ? region_take_humongous(size) : NULL;
    if (!region) return NULL;
    taken_count += regions_for(size);
    *traits_of(region) = TRAIT_FRESH | TRAIT_WATCHED;
    return region->space.start;
}

static bool claim(Request *request, ClaimEffort effort) {
    size_t size = request->size;
    request->memory = is_humongous(size) ? claim_humongous(size, effort) : claim_in_eden(size, &size, effort);
    return request->memory;
}

// A fresh object is scanned whole if it survives, so its cards need no marks.
static void prepare(const Request *request) {
    for (char *part = request->memory, *end = part + request->size; part < end;) {
        const Space *space = &region_at(part)->space;
        space_clear(space, part, (size_t)(MINIMUM(end, space->end) - part));
        part = space->end;
    }
}

// Collection.

static Pause begin_pause(PauseKind kind, CollectionCause cause, const char *title) {
    eden_region = NULL;
    taken_count = 0;
    g1_note_regions_before();
    return pause_begin_as(kind, cause, title, next_collection_number());
}

static void collect_full(CollectionCause cause, bool clear_soft_references) {
    Pause pause = begin_pause(PAUSE_FULL, cause == CAUSE_ALLOCATION_FAILURE ? CAUSE_G1_COMPACTION : cause, "Full");
    mark_cycle_abort();
    promotion_region = NULL;
    compact_regions(&pause, clear_soft_references);
    policy_after_full();
    pause_end(&pause);
}

static void evacuate_regions(CollectionCause cause, bool starts_marking) {
    CollectionSet set = policy_choose_set(starts_marking);
    Pause pause = begin_pause(PAUSE_YOUNG, cause,
                              starts_marking        ? "Young (Concurrent Start)"
                              : set.candidate_count ? "Young (Mixed)"
                                                    : "Young (Normal)");
    if (starts_marking) candidates_forget();
    EvacuationWork work = evacuate_collection_set(&pause, set);
    if (work.has_failed) LOG(LOG_GC, "GC(%u) To-space exhausted", pause.number);
    if (starts_marking) mark_cycle_begin();
    policy_after_evacuation(&pause, &work, starts_marking);
    if (set.candidate_count) pools_note_old_collected();
    heap_log_ages(&pause);
    pause_end(&pause);
}

// With no region free, every survivor would be stranded, at more cost than a compaction has.
static void collect_young(CollectionCause cause) {
    if (!regions.counts[ROLE_FREE] && !promotion_region)
        collect_full(CAUSE_G1_COMPACTION, false);
    else
        evacuate_regions(cause, policy_wants_marking() && cycle_can_begin());
}

static void collect_for(const Request *request) {
    collect_young(is_humongous(request->size) ? CAUSE_G1_HUMONGOUS : CAUSE_G1_EVACUATION);
}

static bool expects_room(void) { return cycle_is_running() || candidate_count(); }

// A few short stalls are better than the long one, or the full collection, that a late cycle would end in.
static void pace(Thread *thread, bool has_failed) {
    int64_t nanoseconds = policy_stall_nanoseconds(has_failed);
    if (nanoseconds) cycle_await_end(thread, nanoseconds);
}

// Under stress the mixed collections have their turn too.
static void force_cycle(CollectionCause cause) { evacuate_regions(cause, cause != CAUSE_STRESS || !candidate_count()); }

// The whole.

static const char *initialize(void) {
    static const CycleStyle style = {"G1 Main Marker", "G1 Conc", force_cycle, mark_cycle_run};
    const char *problem = regions_initialize();
    if (problem) return problem;
    heap_barrier.keeps_snapshot = true;
    policy_initialize();
    cycles_initialize(&style);
    return NULL;
}

static bool is_large(size_t size) { return is_humongous(size); }
static bool is_young(const Object *object) { return *traits_at(object) & (TRAIT_YOUNG | TRAIT_WATCHED); }

const Collector g1_collector = {
    .name = "G1",
    .young_manager = "G1 Young Generation",
    .full_manager = "G1 Old Generation",
    .eden_pool = "G1 Eden Space",
    .survivor_pool = "G1 Survivor Space",
    .old_pool = "G1 Old Gen",
    .initialize = initialize,
    .is_large = is_large,
    .claim_eden = claim_eden,
    .claim = claim,
    .prepare = prepare,
    .collect_young = collect_young,
    .collect_full = collect_full,
    .collect_for = collect_for,
    .expects_room = expects_room,
    .pace = pace,
    .collect_concurrently = cycles_collect,
    .usage = g1_usage,
    .is_young = is_young,
    .visit_regions = g1_visit_regions,
    .for_each_object = g1_for_each_object,
    .check_object = g1_check_object,
    .check_slot = g1_check_slot,
    .log_spaces = g1_log_spaces,
    .describe = g1_describe,
};
