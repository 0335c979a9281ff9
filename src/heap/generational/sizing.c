#include "heap/generational/sizing.h"

#include "base/options.h"
#include "heap/generational/generations.h"
#include "heap/generational/working_sizes.h"
#include "heap/janitor.h"
#include "os/virtual_memory.h"

#define UNBOUNDED (SIZE_MAX / 2)

static struct {
    bool young_adapts, old_adapts;
    size_t min_young, min_old;  // Capacities.
    size_t young;               // The capacity that the ratios ask for.
    double promotion, promotion_deviation;
} sizing;

// Capacities.

static size_t survivor_share(size_t young) {
    return MAXIMUM(align_down(young / ((size_t)options.survivor_ratio + 2), SIZE_GRANULE), SIZE_GRANULE);
}

static size_t young_share(size_t heap) { return align_down(heap / ((size_t)options.new_ratio + 1), SIZE_GRANULE); }

static void set_capacity(Space *space, size_t capacity, bool adapts) {
    space->capacity = MINIMUM(capacity, space_max_size(space));
    if (!adapts) space_set_working_size(space, space->capacity);
}

// What the old generation has taken beyond its share is missing from the young one's.
static void set_young_capacities(void) {
    const Space *old = old_space();
    size_t whole = MINIMUM(old->capacity + sizing.young, options.max_heap_size);
    size_t young = sizing.young_adapts ? whole - MINIMUM(space_capacity(old), whole) : sizing.young;
    young = MAXIMUM(align_down(young, SIZE_GRANULE), 3 * SIZE_GRANULE);
    size_t survivor = survivor_share(young);
    set_capacity(eden_space(), young - 2 * survivor, sizing.young_adapts);
    set_capacity(generations.from, survivor, sizing.young_adapts);
    set_capacity(generations.to, survivor, sizing.young_adapts);
}

static size_t capacity_with_free(size_t used, int free_percent) {
    return free_percent >= 100 ? UNBOUNDED : align_up(used * 100 / (size_t)(100 - free_percent), SIZE_GRANULE);
}

void sizing_resize_capacities(size_t live) {
    Space *old = old_space();
    size_t capacity = clamp_size(old->capacity, capacity_with_free(live, options.min_heap_free_ratio),
                                 capacity_with_free(live, options.max_heap_free_ratio));
    set_capacity(old, MAXIMUM(capacity, sizing.min_old), sizing.old_adapts);
    bool is_crowded = old->capacity == space_max_size(old) && live > old->capacity / 2;
    size_t young = is_crowded ? options.max_new_size : old->capacity / (size_t)MAXIMUM(options.new_ratio, 1);
    sizing.young = clamp_size(young, sizing.min_young, options.max_new_size);
    set_young_capacities();
}

size_t sizing_max_capacity(void) {
    return options.max_heap_size - (options.use_adaptive_size_policy ? 0 : space_max_size(generations.to));
}

size_t sizing_available(void) {
    const Space *old = old_space(), *eden = eden_space();
    size_t room = space_max_size(old) + space_max_size(eden) - space_used(old) - space_used(eden);
    size_t used = space_used(old) + young_used();
    return MINIMUM(room, options.max_heap_size - MINIMUM(used, options.max_heap_size));
}

// After collections.

static void record_promotion(size_t bytes) {
    double excess = (double)bytes - sizing.promotion;
    sizing.promotion_deviation = (sizing.promotion_deviation + MAXIMUM(excess, 0)) / 2;
    sizing.promotion = (sizing.promotion + (double)bytes) / 2;
}

size_t sizing_expected_promotion(void) { return (size_t)(sizing.promotion + sizing.promotion_deviation); }

// A fresh page costs the system about as long as filling it does. That is better spent outside the pause.
static void prepare_for_promotion(void) {
    Space *old = old_space();
    size_t ahead = sizing_expected_promotion() * (OPTION_IS_GIVEN(initial_heap_size) ? 3 : 1);
    char *end = MINIMUM(old->top + ahead, old->limit);
    if (options.parallel_gc_threads > 1) janitor_populate(MAXIMUM(old->top, old->untouched), end);
}

void sizing_after_minor(const Pause *pause, const EvacuationResult *result, size_t work) {
    record_promotion(result->promoted_bytes);
    tenuring_record(&result->ages, &result->promoted_ages);
    if (sizing.old_adapts) working_sizes_after_minor(pause_times(pause), result, work);
    if (sizing.young_adapts) set_young_capacities();

    bool is_free_to_choose = sizing.young_adapts && !OPTION_IS_GIVEN(max_tenuring_threshold);
    uint32_t limit = (uint32_t)options.max_tenuring_threshold;
    tenuring_choose_threshold(space_working_size(generations.from),
                              is_free_to_choose ? tenuring_useful_age(limit) : limit);
    prepare_for_promotion();
    if (sizing.young_adapts) janitor_watch_for_idleness();
}

void sizing_after_full(const Pause *pause, size_t young_live_bytes) {
    record_promotion(young_live_bytes);
    tenuring.ages = (AgeTable){0};
    sizing_resize_capacities(space_used(old_space()) + young_used());
    if (sizing.old_adapts) {
        working_sizes_after_full(pause);
        set_young_capacities();
    }
    if (sizing.young_adapts) {
        janitor_watch_for_idleness();
        return;
    }
    // With the old generation nearly full, most collections will be full ones: they should be as few as can be.
    if (space_max_size(old_space()) - space_used(old_space()) < sizing_expected_promotion() || young_used())
        space_set_working_size(eden_space(), space_max_size(eden_space()));
}

// Large objects, and the last resort.

bool sizing_is_large(size_t size) {
    if (options.pretenure_size_threshold && size > options.pretenure_size_threshold) return true;
    return size > space_working_size(eden_space());
}

void sizing_after_large_request(size_t size, size_t used_before) {
    bool they_die = used_before > space_used(old_space()) + space_working_size(eden_space()) + size;
    if (sizing.young_adapts && they_die) working_sizes_admit_large(size);
    // The margin is on top of the object, or the next promotion would call for another full collection.
    Space *old = old_space();
    if (sizing.old_adapts && sizing_is_large(size) && size <= (size_t)(old->end - old->top))
        space_set_working_size(old, space_working_size(old) + size);
}

Space *sizing_make_room(size_t size, bool world_is_stopped) {
    if (space_make_room(old_space(), size)) return old_space();
    if (!working_sizes_share_limit()) return space_make_room(eden_space(), size) ? eden_space() : NULL;
    if (!world_is_stopped) return NULL;
    working_sizes_minimize_young();
    return space_make_room(old_space(), size) ? old_space() : NULL;
}

// The options.

static void complete_options(void) {
    size_t max = options.max_heap_size;
    size_t max_young = options.max_new_size ? options.max_new_size : MAXIMUM(young_share(max), options.new_size);
    options.max_new_size = clamp_size(align_down(max_young, SIZE_GRANULE), 3 * SIZE_GRANULE, max - SIZE_GRANULE);
    size_t young = options.new_size ? options.new_size : young_share(options.min_heap_size);
    if (options.min_heap_size >= max) young = options.max_new_size;
    sizing.min_young = clamp_size(align_down(young, SIZE_GRANULE), 3 * SIZE_GRANULE, options.max_new_size);
    sizing.min_old = MAXIMUM(options.min_heap_size, sizing.min_young + SIZE_GRANULE) - sizing.min_young;
    sizing.young = options.new_size = clamp_size(options.new_size ? 0 : young_share(options.initial_heap_size),
                                                 sizing.min_young, options.max_new_size);
}

static void touch_initial_heap(void) {
    FOR_EACH_SPACE(space) { os_populate(space->start, align_up(space_working_size(space), OS_PAGE_SIZE)); }
}

const char *sizing_initialize(void) {
    bool young_is_given =
        options.new_size || options.max_new_size || OPTION_IS_GIVEN(new_ratio) || OPTION_IS_GIVEN(survivor_ratio);
    complete_options();
    sizing.old_adapts = options.use_adaptive_size_policy;
    sizing.young_adapts = options.use_adaptive_size_policy && !young_is_given;

    size_t young = options.max_new_size, survivor = survivor_share(young), eden = young - 2 * survivor;
    size_t old = sizing.young_adapts ? working_sizes_old_reservation(eden, survivor) : options.max_heap_size - young;
    const char *problem = generations_initialize(old, eden, survivor);
    if (problem) return problem;

    set_capacity(old_space(), MAXIMUM(options.initial_heap_size, sizing.young + sizing.min_old) - sizing.young,
                 sizing.old_adapts);
    set_young_capacities();
    if (sizing.old_adapts) working_sizes_initialize(sizing.young_adapts);
    set_young_capacities();
    if (options.always_pre_touch) touch_initial_heap();
    return NULL;
}
