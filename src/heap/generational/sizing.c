#include "heap/generational/sizing.h"

#include "base/options.h"
#include "heap/generational/generations.h"

#define GRANULE (64 * KB)
#define UNBOUNDED (SIZE_MAX / 2)

// The working sizes.
#define MIN_EDEN (4 * MB)
#define EDEN_ALLOWANCE (32 * MB)  // What eden may grow to, however little is live.
#define MIN_OLD_MARGIN (8 * MB)
#define OLD_MARGIN_ALLOWANCE (24 * MB)
enum { EDEN_PER_SURVIVOR = 4, CHEAP_MINORS_TO_SHRINK = 16 };

static struct {
    bool young_adapts, old_adapts;
    size_t min_young, min_old;  // Capacities.

    double promotion, promotion_deviation;
    double minor_pause, minor_running;
    uint32_t cheap_minors;

    int64_t running_since_full;
    size_t old_after_full;
} sizing;

static size_t clamp(size_t value, size_t lowest, size_t highest) { return MINIMUM(MAXIMUM(value, lowest), highest); }
static size_t percentage(size_t whole, double percent) { return (size_t)((double)whole * percent / 100); }
static void decay(double *average, double sample) { *average = (*average + sample) / 2; }

// Capacities.

static size_t survivor_share(size_t young) {
    return MAXIMUM(align_down(young / ((size_t)options.survivor_ratio + 2), GRANULE), GRANULE);
}

static size_t young_share(size_t heap) { return align_down(heap / ((size_t)options.new_ratio + 1), GRANULE); }

static void set_capacity(Space *space, size_t capacity, bool adapts) {
    space->capacity = MINIMUM(capacity, space_max_size(space));
    if (!adapts) space_set_working_size(space, space->capacity);
}

static void set_young_capacity(size_t young) {
    young = clamp(align_down(young, GRANULE), sizing.min_young, options.max_new_size);
    size_t survivor = survivor_share(young);
    set_capacity(eden_space(), young - 2 * survivor, sizing.young_adapts);
    set_capacity(generations.from, survivor, sizing.young_adapts);
    set_capacity(generations.to, survivor, sizing.young_adapts);
}

static size_t capacity_with_free(size_t used, int free_percent) {
    return free_percent >= 100 ? UNBOUNDED : align_up(used * 100 / (size_t)(100 - free_percent), GRANULE);
}

void sizing_resize_capacities(size_t live) {
    Space *old = old_space();
    size_t capacity = clamp(old->capacity, capacity_with_free(live, options.min_heap_free_ratio),
                            capacity_with_free(live, options.max_heap_free_ratio));
    set_capacity(old, MAXIMUM(capacity, sizing.min_old), sizing.old_adapts);
    bool at_maximum = old->capacity == space_max_size(old);
    set_young_capacity(at_maximum && live > old->capacity / 2 ? options.max_new_size
                                                              : old->capacity / (size_t)MAXIMUM(options.new_ratio, 1));
}

// Working sizes.

static double cost_goal(void) { return 1 / (1 + (double)options.gc_time_ratio); }

static void set_eden_working_size(size_t size) {
    space_set_working_size(eden_space(), size);
    space_set_working_size(generations.from, size / EDEN_PER_SURVIVOR);
    space_set_working_size(generations.to, size / EDEN_PER_SURVIVOR);
}

// While a program builds its data, every minor collection is costly and no size of eden helps. So growth is bounded by
// what is live, or by what the user has asked for with -Xms.
static size_t eden_bound(void) {
    size_t bound = MAXIMUM(EDEN_ALLOWANCE, space_used(old_space()) / 2);
    if (OPTION_IS_GIVEN(initial_heap_size)) bound = MAXIMUM(bound, eden_space()->capacity);
    return MINIMUM(bound, space_max_size(eden_space()));
}

static void adapt_eden(CollectionTimes times) {
    decay(&sizing.minor_pause, (double)times.pause);
    decay(&sizing.minor_running, (double)times.running);
    double cost = sizing.minor_pause / (sizing.minor_pause + sizing.minor_running + 1);
    sizing.cheap_minors = cost < cost_goal() / 8 ? sizing.cheap_minors + 1 : 0;

    size_t size = space_working_size(eden_space());
    if (cost > cost_goal() && size < eden_bound()) {
        set_eden_working_size(MINIMUM(2 * size, eden_bound()));
        sizing.minor_running *= 2;  // The averages must not ask for the same step twice.
    } else if (sizing.cheap_minors == CHEAP_MINORS_TO_SHRINK) {
        set_eden_working_size(MAXIMUM(size / 2, MIN_EDEN));
        sizing.cheap_minors = 0;
    }
}

// The user who gives -Xms has set that memory aside, and would not want full collections to save it.
static void set_old_working_size(size_t size) {
    if (OPTION_IS_GIVEN(initial_heap_size)) size = MAXIMUM(size, sizing.min_old);
    space_set_working_size(old_space(), size);
}

// The margin is what the old generation will fill in the time that makes a pause like this one meet the goal.
static void adapt_old(int64_t pause, size_t live) {
    size_t filled = space_working_size(old_space()) - MINIMUM(sizing.old_after_full, space_working_size(old_space()));
    double fill_rate = (double)filled / (double)(sizing.running_since_full + 1);
    double wanted = MINIMUM(fill_rate * (double)pause / cost_goal(), (double)UNBOUNDED);
    set_old_working_size(live +
                         clamp((size_t)wanted, MAXIMUM(MIN_OLD_MARGIN, live / 4), MAXIMUM(OLD_MARGIN_ALLOWANCE, live)));

    if (sizing.young_adapts && space_working_size(eden_space()) > eden_bound()) set_eden_working_size(eden_bound());
}

// After collections.

static void record_promotion(size_t bytes) {
    double excess = (double)bytes - sizing.promotion;
    decay(&sizing.promotion_deviation, MAXIMUM(excess, 0));
    decay(&sizing.promotion, (double)bytes);
}

size_t sizing_expected_promotion(void) { return (size_t)(sizing.promotion + sizing.promotion_deviation); }

void sizing_after_minor(CollectionTimes times, size_t promoted_bytes, const AgeTable *ages) {
    record_promotion(promoted_bytes);
    sizing.running_since_full += times.running;
    if (sizing.young_adapts) adapt_eden(times);

    uint32_t threshold = (uint32_t)options.max_tenuring_threshold;
    if (sizing.young_adapts && !OPTION_IS_GIVEN(max_tenuring_threshold))
        threshold = ages_threshold_by_survival(ages, &tenuring.ages, threshold);
    tenuring.desired_bytes = percentage(space_working_size(generations.from), options.target_survivor_ratio);
    tenuring.threshold = ages_threshold_by_size(ages, tenuring.desired_bytes, threshold);
    tenuring.ages = *ages;
}

void sizing_after_full(CollectionTimes times, size_t young_live_bytes) {
    size_t live = space_used(old_space()) + young_used();
    record_promotion(young_live_bytes);
    sizing.running_since_full += times.running;

    sizing_resize_capacities(live);
    if (sizing.old_adapts) adapt_old(times.pause, live);
    // With the old generation nearly full, most collections will be full ones: they should be as few as can be.
    if (space_max_size(old_space()) - space_used(old_space()) < sizing_expected_promotion() || young_used())
        space_set_working_size(eden_space(), MAXIMUM(space_working_size(eden_space()), young_used() + eden_bound()));

    sizing.running_since_full = 0;
    sizing.old_after_full = live;
    tenuring.ages = (AgeTable){0};
}

bool sizing_is_large(size_t size) {
    if (options.pretenure_size_threshold && size > options.pretenure_size_threshold) return true;
    return size > space_working_size(eden_space());
}

// Large objects that last are spared a copy by starting old, but those that die are far cheaper to collect in eden.
void sizing_after_large_request(size_t size, size_t used_before) {
    size_t old_used = space_used(old_space());
    bool they_die = used_before > old_used + space_working_size(eden_space()) + size;
    if (sizing.young_adapts && they_die && size <= eden_bound() / 2)
        set_eden_working_size(clamp(4 * size, space_working_size(eden_space()), eden_bound()));
}

size_t sizing_max_capacity(void) {
    return options.max_heap_size - (options.use_adaptive_size_policy ? 0 : space_max_size(generations.to));
}

// The options, whose ranges the command line has checked.

static void complete_options(void) {
    size_t max = options.max_heap_size, initial = options.initial_heap_size;
    size_t max_young = options.max_new_size ? options.max_new_size : MAXIMUM(young_share(max), options.new_size);
    options.max_new_size = clamp(align_down(max_young, GRANULE), 3 * GRANULE, max - GRANULE);
    size_t young = options.new_size ? options.new_size : young_share(options.min_heap_size);
    if (options.min_heap_size >= max) young = options.max_new_size;
    sizing.min_young = clamp(align_down(young, GRANULE), 3 * GRANULE, options.max_new_size);
    sizing.min_old = MAXIMUM(options.min_heap_size, sizing.min_young + GRANULE) - sizing.min_young;
    options.new_size = clamp(options.new_size ? 0 : young_share(initial), sizing.min_young, options.max_new_size);
}

const char *sizing_initialize(void) {
    bool young_is_given =
        options.new_size || options.max_new_size || OPTION_IS_GIVEN(new_ratio) || OPTION_IS_GIVEN(survivor_ratio);
    complete_options();
    sizing.old_adapts = options.use_adaptive_size_policy;
    sizing.young_adapts = options.use_adaptive_size_policy && !young_is_given;

    size_t young = options.max_new_size, survivor = survivor_share(young);
    const char *problem = generations_initialize(options.max_heap_size - young, young - 2 * survivor, survivor);
    if (problem) return problem;

    set_young_capacity(options.new_size);
    size_t old = MAXIMUM(options.initial_heap_size, options.new_size + sizing.min_old) - options.new_size;
    set_capacity(old_space(), old, sizing.old_adapts);
    if (sizing.young_adapts) set_eden_working_size(MIN_EDEN);
    if (sizing.old_adapts) set_old_working_size(OLD_MARGIN_ALLOWANCE);
    return NULL;
}
