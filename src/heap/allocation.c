// allocation.c: the slow path of allocation, and the ladder of collections that it climbs before it gives up.
#include "base/options.h"
#include "heap/card_table.h"
#include "heap/collection.h"
#include "heap/collector.h"
#include "heap/generations.h"
#include "heap/object_walk.h"
#include "heap/sizing.h"
#include "heap/tlab.h"

// Under CollectEvery, one collection in this many is a full one.
enum { STRESS_FULL_PERIOD = 16 };

typedef struct Request {
    const Class *class;
    size_t size;
    char *memory;  // Claimed, and not yet cleared.
} Request;

static Mutex old_allocation_lock;  // The start table needs objects in address order.

// The last collection left no room in eden. Until the old generation is full too, another would be wasted.
static bool eden_is_all_live;

static bool claim(Request *request, Space *space) {
    MUTEX_SCOPE(&old_allocation_lock);
    request->memory = space_claim(space, request->size, &(size_t){request->size});
    if (request->memory && space == old_space()) object_start_record(request->memory);
    return request->memory;
}

static bool claim_within_limits(Request *request) {
    if (sizing_is_large(request->size)) return claim(request, old_space());
    return claim(request, eden_space()) || (eden_is_all_live && claim(request, old_space()));
}

// With the world stopped.
static bool claim_anywhere(Request *request) {
    if (claim_within_limits(request)) return true;
    eden_is_all_live = !sizing_is_large(request->size);
    for (Space *space = old_space(); space <= eden_space(); space++)
        if (space_make_room(space, request->size)) return claim(request, space);
    return false;
}

static Object *finish(Thread *thread, const Request *request) {
    bool is_old = !is_young(request->memory);
    space_clear(is_old ? old_space() : eden_space(), request->memory, request->size);
    // The stores that initialize a new object have no barrier.
    if (is_old && instances_hold_references(request->class)) card_mark_range(request->memory, request->size);
    thread->allocated_bytes += request->size;
    return (Object *)request->memory;
}

// The memory is claimed before the world resumes, or other threads could take it all.
static void collect_and_claim(void *context) {
    Request *request = context;
    bool is_large = sizing_is_large(request->size);
    eden_is_all_live = false;
    if (!is_large && collector->collect_young(CAUSE_ALLOCATION_FAILURE) && claim_within_limits(request)) return;

    size_t used_before = heap_used();
    collector->collect_full(CAUSE_ALLOCATION_FAILURE, false);
    if (is_large) sizing_after_large_request(request->size, used_before);
    bool was_thrashing = sizing_is_thrashing();
    if (!was_thrashing && claim_anywhere(request)) return;

    collector->collect_full(CAUSE_ALLOCATION_FAILURE, true);
    if (was_thrashing && sizing_is_thrashing())
        sizing_forget_thrashing();
    else
        claim_anywhere(request);
}

static void collect_for_stress(void *context) {
    bool full = *(uint64_t *)context % STRESS_FULL_PERIOD == 0;
    if (full || !collector->collect_young(CAUSE_STRESS)) collector->collect_full(CAUSE_STRESS, false);
}

static COLD void stress(Thread *thread) {
    static uint64_t allocations;
    uint64_t count = __atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED), period = (uint64_t)options.collect_every;
    if (count % period || !collection_lock(thread)) return;
    collection_run(thread, collect_for_stress, &(uint64_t){count / period});
    collection_unlock();
}

Object *heap_allocate_slow(Thread *thread, const Class *class, size_t size) {
    if (UNLIKELY(options.collect_every)) stress(thread);

    Request request = {.class = class, .size = size};
    if (LIKELY(!sizing_is_large(size))) {
        char *memory = tlab_allocate(thread, size);
        if (LIKELY(memory)) return (Object *)memory;
    } else if (claim(&request, old_space())) {
        return finish(thread, &request);
    }

    if (collection_lock(thread)) {
        // Another thread may have collected while this one waited.
        if (!claim_within_limits(&request)) collection_run(thread, collect_and_claim, &request);
        collection_unlock();
    } else {
        claim(&request, old_space());
    }
    return request.memory ? finish(thread, &request) : NULL;
}
