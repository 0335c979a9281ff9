// allocation.c: the slow path of allocation, and the ladder of collections that it climbs before it gives up.
#include "base/options.h"
#include "heap/card_table.h"
#include "heap/collection.h"
#include "heap/collector.h"
#include "heap/sampling.h"
#include "heap/tlab.h"
#include "model/library.h"

// Under CollectEvery, one collection in this many is a full one.
enum { STRESS_FULL_PERIOD = 16 };

// How often a thread waits for a concurrent cycle before it resorts to a full collection.
enum { MOST_WAITS = 3 };

typedef struct Attempt {
    Request *request;
    bool may_wait, should_wait;
} Attempt;

// The memory is claimed before the world resumes, or other threads could take it all.
static void collect_and_claim(void *context) {
    Attempt *attempt = context;
    Request *request = attempt->request;
    uint64_t full_count = pause_totals[PAUSE_FULL].count;
    collector->collect_for(request);
    if (pause_totals[PAUSE_FULL].count == full_count) {
        if (collector->claim(request, CLAIM_WITHIN_LIMITS)) return;
        attempt->should_wait = attempt->may_wait && collector->expects_room && collector->expects_room();
        if (attempt->should_wait) return;
        collector->collect_full(CAUSE_ALLOCATION_FAILURE, false);
    }
    bool was_thrashing = pauses_are_thrashing();
    if (!was_thrashing && collector->claim(request, CLAIM_ANYWHERE)) return;

    collector->collect_full(CAUSE_ALLOCATION_FAILURE, true);
    if (was_thrashing && pauses_are_thrashing())
        pauses_forget_thrashing();
    else
        collector->claim(request, CLAIM_ANYWHERE);
}

static void collect_for_stress(void *context) {
    if (*(uint64_t *)context % STRESS_FULL_PERIOD == 0)
        collector->collect_full(CAUSE_STRESS, false);
    else
        collector->collect_young(CAUSE_STRESS);
}

static COLD void stress(Thread *thread) {
    static uint64_t allocations;
    uint64_t count = __atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED), period = (uint64_t)options.collect_every;
    if (count % period || !collection_lock(thread)) return;
    collection_run(thread, collect_for_stress, &(uint64_t){count / period});
    collection_unlock();
}

static void claim_after_collecting(Thread *thread, Request *request) {
    if (thread->critical_depth) {
        collector->claim(request, CLAIM_ANYWHERE);
        return;
    }
    for (int waits = 0;; waits++) {
        Attempt attempt = {request, .may_wait = waits < MOST_WAITS};
        if (collector->pace) collector->pace(thread, waits > 0);
        collection_lock(thread);
        // Another thread may have collected while this one waited.
        if (!collector->claim(request, CLAIM_WITHIN_LIMITS)) collection_run(thread, collect_and_claim, &attempt);
        collection_unlock();
        if (!attempt.should_wait) return;
    }
}

static Object *allocate(Thread *thread, const Class *class, size_t size) {
    if (UNLIKELY(options.collect_every)) stress(thread);

    char *memory = LIKELY(!collector->is_large(size)) ? tlab_allocate(thread, size) : NULL;
    if (LIKELY(memory)) return (Object *)memory;

    Request request = {.class = class, .size = size};
    if (!collector->claim(&request, CLAIM_WITHIN_LIMITS)) claim_after_collecting(thread, &request);
    if (!request.memory) return NULL;
    collector->prepare(&request);
    thread->allocated_bytes += size;
    return (Object *)request.memory;
}

Object *heap_allocate_slow(Thread *thread, const Class *class, size_t size) {
    return UNLIKELY(sample_listener) ? sampling_allocate(thread, class, size, allocate) : allocate(thread, class, size);
}

char *heap_claim_block(size_t size) {
    char *block = collector->claim_old ? collector->claim_old(size) : NULL;
    return block ? block : collector->claim_eden(size, &size);
}

void heap_adopt_block(char *block, size_t size) {
    if (collector->is_young((Object *)block)) return;
    for (char *object = block; object < block + size; object += object_size((Object *)object))
        object_start_record(object);
    card_mark_range(block, size);
}
