// cms.c: ParNew and Concurrent Mark Sweep. The old generation is collected while the program runs, into free lists, and
// compacted by Serial Old only when that has not been enough.
#include "base/options.h"
#include "heap/collectors/cms/changes.h"
#include "heap/collectors/cms/free_lists.h"
#include "heap/collectors/cms/sweep_cycle.h"
#include "heap/concurrent/cycle.h"
#include "heap/concurrent/estimate.h"
#include "heap/concurrent/marks.h"
#include "heap/generational/generational.h"
#include "heap/generational/generations.h"
#include "heap/generational/scavenge.h"
#include "heap/generational/sizing.h"
#include "os/virtual_memory.h"

#define YOUNG_SIZE_PER_WORKER (32 * MB)
enum { DEFAULT_TENURING_THRESHOLD = 6, FIRST_CYCLE_OCCUPANCY_PERCENT = 50 };

static struct {
    size_t claimed;  // In the old generation, since `claimed_since`.
    int64_t claimed_since, cycle_start;
    Estimate growth;    // Bytes in a nanosecond.
    double cycle_cost;  // Nanoseconds for each byte of the old generation; 0 until there has been a cycle.
    size_t swept_used;  // What the last cycle left, until the capacities have followed it.
} history;

static size_t old_used(void) {
    size_t below_top = space_used(old_space()), free = old_free_bytes();
    return below_top - MINIMUM(free, below_top);
}

// The old generation.

static char *claim_between(size_t minimum, size_t *size) {
    char *memory = free_lists_claim(minimum, size);
    return memory ? memory : space_claim_below(old_space(), old_space()->end, minimum, size);
}

static void give_back(char *start, char *top, char *end) {
    __atomic_add_fetch(&history.claimed, (size_t)(top - start), __ATOMIC_RELAXED);
    if (start < last_sweep_limit() || !COMPARE_AND_SET(&old_space()->top, &(char *){end}, top))
        free_lists_add(top, end);
}

static char *claim_old(size_t size) {
    char *memory = claim_between(size, &size);
    if (!memory) return NULL;
    __atomic_add_fetch(&history.claimed, size, __ATOMIC_RELAXED);
    object_start_record(memory);
    return memory;
}

// Cycles.

// By its own estimate, a cycle starts while there is room for twice what the program will promote during it.
static bool cycle_is_due(void) {
    size_t used = old_used(), capacity = space_capacity(old_space());
    if (cycle_is_running() || LOAD_RELAXED(&history.swept_used)) return false;
    if (used >= capacity / 100 * (size_t)options.cms_initiating_occupancy_fraction) return true;
    if (options.use_cms_initiating_occupancy_only) return false;
    if (!history.cycle_cost) return used >= capacity / 100 * FIRST_CYCLE_OCCUPANCY_PERCENT;
    double growth = predict(&history.growth) * history.cycle_cost * (double)used + (double)sizing_expected_promotion();
    return (double)used + 2 * growth >= (double)capacity;
}

static void begin_cycle(CollectionCause cause) {
    history.cycle_start = os_monotonic_nanoseconds();
    sweep_cycle_begin(cause);
}

static void run_cycle(void) {
    if (!sweep_cycle_run()) return;
    STORE_RELAXED(&history.swept_used, MAXIMUM(old_used(), 1));
    double cost = (double)(os_monotonic_nanoseconds() - history.cycle_start) / (double)MAXIMUM(history.swept_used, MB);
    history.cycle_cost = MAXIMUM(cost, (history.cycle_cost + cost) / 2);
}

static void learn_from_history(void) {
    int64_t now = os_monotonic_nanoseconds();
    observe(&history.growth, (double)history.claimed / (double)(now - history.claimed_since + 1));
    history.claimed = 0;
    history.claimed_since = now;
    if (history.swept_used) sizing_resize_capacities(history.swept_used);
    history.swept_used = 0;
}

// Collection.

static void collect_full(CollectionCause cause, bool clear_soft_references) {
    if (cause == CAUSE_ALLOCATION_FAILURE && cycle_is_running()) cause = CAUSE_CONCURRENT_MODE_FAILURE;
    sweep_cycle_abort();
    free_lists_clear();
    history.swept_used = 0;
    generational_collect_full(cause, clear_soft_references);
}

// What has been marked dead is room too, once it is swept.
static bool promotion_likely_fits(void) {
    size_t needed =
        options.handle_promotion_failure ? MINIMUM(young_used(), sizing_expected_promotion()) : young_used();
    size_t above_top = space_max_size(old_space()) - space_used(old_space());
    if (above_top < young_used()) sweep_cycle_hasten(MINIMUM(2 * needed + MB, young_used()));
    return space_is_empty(generations.to) && above_top + free_lists_bytes() >= needed;
}

// Returns false if it has fallen back on a full collection.
static bool collect_minor(CollectionCause cause) {
    static const Promotion promotion = {claim_between, give_back, .fills_gaps = true, .note_cards = changes_note_cards};
    if (!promotion_likely_fits()) {
        collect_full(cycle_is_running() ? CAUSE_CONCURRENT_MODE_FAILURE : CAUSE_PROMOTION_GUARANTEE, false);
        return false;
    }
    changes_before_minor();
    if (scavenge(cause, &promotion)) return true;
    collect_full(CAUSE_PROMOTION_FAILED, false);
    return false;
}

// Eden is empty just after a minor collection, which is the best time to start.
static void collect_young(CollectionCause cause) {
    if (!collect_minor(cause)) return;
    learn_from_history();
    if (cycle_is_due() && cycle_can_begin()) begin_cycle(cause);
}

static void force_cycle(CollectionCause cause) {
    if (collect_minor(cause)) begin_cycle(cause);
}

static void collect_for(const Request *request) {
    if (!generational_is_large(request->size)) {
        collect_young(CAUSE_ALLOCATION_FAILURE);
        return;
    }
    learn_from_history();
    sweep_cycle_hasten(SIZE_MAX);
    if (cycle_is_due() && cycle_can_begin()) begin_cycle(CAUSE_ALLOCATION_FAILURE);
}

// Allocation.

static char *claim_eden(size_t minimum, size_t *size) {
    cycles_note_allocation();
    return generational_claim_eden(minimum, size);
}

// A program that allocates nothing but large objects has no minor collections at which a cycle could start.
static bool claim(Request *request, ClaimEffort effort) {
    if (effort == CLAIM_ANYWHERE) return generational_claim(request, effort);
    size_t size = request->size;
    if (!generational_is_large(size))
        request->memory = space_claim(eden_space(), size, &size);
    else if (!LOAD_RELAXED(&history.swept_used) && !cycle_is_due())
        request->memory = claim_old(size);
    return request->memory;
}

// The whole.

static const char *initialize(void) {
    static const GenerationalStyle style = {"ParNew", "CMS", "par new generation", "concurrent mark-sweep generation",
                                            false};
    static const CycleStyle cycle_style = {"CMS Main Thread", "CMS Thread", force_cycle, run_cycle};
    if (!OPTION_IS_GIVEN(use_adaptive_size_policy)) options.use_adaptive_size_policy = false;
    if (!OPTION_IS_GIVEN(max_tenuring_threshold)) options.max_tenuring_threshold = DEFAULT_TENURING_THRESHOLD;
    // Whoever chooses CMS wants short minor collections too.
    if (!options.new_size && !options.max_new_size && !OPTION_IS_GIVEN(new_ratio))
        options.max_new_size =
            MINIMUM(options.max_heap_size / 3, YOUNG_SIZE_PER_WORKER * (size_t)options.parallel_gc_threads);
    const char *problem = generational_initialize(&style);
    if (problem) return problem;

    marks_initialize(__builtin_ctzll(OS_HUGE_PAGE_SIZE));
    for (char *area = old_space()->start; area < old_space()->end; area += OS_HUGE_PAGE_SIZE)
        *marks_limit_at(area) = heap_layout.young_start;
    history.claimed_since = os_monotonic_nanoseconds();
    cycles_initialize(&cycle_style);
    return NULL;
}

static HeapUsage usage(void) {
    HeapUsage usage = generational_usage();
    size_t free = old_free_bytes();
    free = MINIMUM(free, usage.old.used);
    usage.old.used -= free;
    usage.whole.used -= free;
    usage.available += free;
    return usage;
}

static const char *check_slot(const void *slot, const Object *target) {
    return !is_young(slot) && changes_hold_card(slot) ? NULL : generational_check_slot(slot, target);
}

const Collector cms_collector = {
    .name = "Concurrent Mark Sweep",
    .young_manager = "ParNew",
    .full_manager = "ConcurrentMarkSweep",
    .eden_pool = "Par Eden Space",
    .survivor_pool = "Par Survivor Space",
    .old_pool = "CMS Old Gen",
    .initialize = initialize,
    .is_large = generational_is_large,
    .claim_eden = claim_eden,
    .claim = claim,
    .prepare = generational_prepare,
    .claim_old = claim_old,
    .collect_young = collect_young,
    .collect_full = collect_full,
    .collect_for = collect_for,
    .collect_concurrently = cycles_collect,
    .usage = usage,
    .is_young = generational_is_young,
    .for_each_object = generational_for_each_object,
    .check_object = generational_check_object,
    .check_slot = check_slot,
    .log_spaces = generational_log_spaces,
    .describe = generational_describe,
};
