#include "heap/generational/working_sizes.h"

#include "base/log.h"
#include "base/options.h"
#include "heap/generational/generations.h"
#include "heap/live_map.h"

#include <math.h>

#define FRUGAL_EDEN (2 * MB)
#define GENEROUS_EDEN (128 * MB)
#define SMALLEST_EDEN (256 * KB)
#define FIRST_OLD_SIZE (16 * MB)
#define SMALLEST_MARGIN (4 * MB)
#define MARGIN_ALLOWANCE \
    (32 * MB)  // What the old generation's margin, or eden for large objects, may be however little is live.
#define OTHER_MEMORY (16 * MB)  // A process's, beside its heap and metaspace.

// The share of the time that each doubling of eden must save even where memory is free, since it leaves the cache.
#define CACHE_PRICE 0.02

// What a change of eden costs for each byte, mostly in faulting it in.
#define NANOSECONDS_PER_NEW_BYTE 0.5

enum { EDEN_PER_SURVIVOR = 4, RELUCTANCE_TO_SHRINK = 4, RECENT_EDENS = 3 };

static struct {
    bool young_adapts, shares_limit;
    size_t eden;  // Without what a full collection has had to leave there.

    // Since eden last changed: the recent pauses, and the time that has been lost by not doubling it, or not halving
    // it.
    double pause, regret_of_small, regret_of_large;

    // Of the time since the last full collection, and what that found.
    int64_t running_since_full;
    size_t live;
    double full_cost;  // As a share of the time.
    double premature;  // The share of the latest promotions that were dead, and that a larger eden would have spared.
} state;

static double cost_goal(void) { return 1 / (1 + (double)options.gc_time_ratio); }

// The share of the time that is worth a share of the memory.
static double exchange_rate(void) { return 5 * cost_goal(); }

static size_t set_aside(void) { return OPTION_IS_GIVEN(initial_heap_size) ? options.min_heap_size : 0; }
static size_t young_size_for(size_t eden) { return eden + 2 * (eden / EDEN_PER_SURVIVOR); }
static size_t eden_size_within(size_t young) { return young / (EDEN_PER_SURVIVOR + 2) * EDEN_PER_SURVIVOR; }
static size_t less(size_t whole, size_t part) { return whole - MINIMUM(part, whole); }

// Eden is smaller only to meet a goal for pauses, or in a heap that is nearly full. Where memory has been set aside it
// starts large enough for collections that all workers can share.
static size_t usual_eden(void) {
    return clamp_size(align_down(set_aside() / 8, SIZE_GRANULE), FRUGAL_EDEN, GENEROUS_EDEN);
}

static size_t young_size(void) {
    size_t size = 0;
    for (const Space *space = eden_space(); space < generations.spaces + SPACE_COUNT; space++)
        size += MAXIMUM(space_working_size(space), space_used(space));
    return size;
}

static double footprint(void) {
    return (double)(space_used(old_space()) + young_size() + metaspace_committed() + OTHER_MEMORY);
}

// Setting the sizes.

static void set_old_size(size_t size) {
    space_set_working_size(old_space(), MAXIMUM(size, less(set_aside(), young_size())));
}

static void set_eden_size(size_t size) {
    Space *eden = eden_space(), *old = old_space();
    size = clamp_size(align_down(size, SIZE_GRANULE), SMALLEST_EDEN, space_max_size(eden));
    if (size != state.eden) {
        LOG(LOG_GC_ERGO, "Eden works in %zuK", size / KB);
        state.pause = state.regret_of_small = state.regret_of_large = 0;
    }
    state.eden = size;
    space_set_working_size(eden, space_used(eden) + size);
    space_set_working_size(generations.from, size / EDEN_PER_SURVIVOR);
    space_set_working_size(generations.to, size / EDEN_PER_SURVIVOR);
    if (!state.shares_limit) return;

    size_t old_size =
        clamp_size(less(options.max_heap_size, young_size()), space_used(old), generations.old_reservation);
    old->end = old->start + old_size;
    set_old_size(space_working_size(old));
    // The smallest eden is no reason to pass the limit.
    size_t excess = less(old_size + young_size(), options.max_heap_size);
    space_set_working_size(eden, MAXIMUM(less(space_working_size(eden), excess), space_used(eden)));
}

// The young generation takes no more than half of the room that the live objects leave.
static size_t eden_bound(void) {
    if (!state.shares_limit) return space_max_size(eden_space());
    size_t young = less(options.max_heap_size, MAXIMUM(state.live, space_used(old_space()))) / 2;
    return MINIMUM(eden_size_within(young), space_max_size(eden_space()));
}

// Eden.

// What it costs, as a share of the time, to have an eden of twice this size rather than this.
static double price_of_doubling(size_t eden) {
    double added = (double)young_size_for(eden);
    double shorter_margin = state.full_cost * added / (double)(less(space_max_size(old_space()), state.live) + 1);
    bool is_free = MAXIMUM(state.live, space_used(old_space())) + young_size_for(2 * eden) <= set_aside();
    if (is_free) return CACHE_PRICE + shorter_margin;
    return MAXIMUM(exchange_rate() * added / (footprint() + added / 2), shorter_margin);
}

// Twice the eden would halve the work of a collection, but for all the copying of the objects that last.
static double avoidable_share(const EvacuationResult *result, size_t work) {
    double lasting = (double)(result->ages.bytes[1] + result->promoted_ages.bytes[0]) * tenuring.survival[1];
    for (int age = 1; age <= MAX_AGE; age++) lasting += (double)result->promoted_ages.bytes[age] * age;
    return MAXIMUM(1 - lasting * (1 - state.premature) / (double)work, 0);
}

// Eden changes once keeping it has cost as much as the change will. So a short program, or a few slow pauses, leave it
// as it is, and a program that does little but collect has it grow at once.
static void count_regrets(CollectionTimes times, double avoidable_share) {
    double pause = (double)times.pause, elapsed = pause + (double)times.running;
    double avoidable = pause * avoidable_share + (double)times.stopping;
    double of_small = avoidable / 2 - price_of_doubling(state.eden) * elapsed;
    double of_large = price_of_doubling(state.eden / 2) * elapsed - avoidable;
    if (OPTION_IS_GIVEN(gc_time_ratio)) {  // Then it is a goal to meet, whatever that takes.
        of_small = pause - cost_goal() * elapsed;
        of_large = cost_goal() * elapsed - 3 * pause;
    }
    state.regret_of_small = MAXIMUM(state.regret_of_small + of_small, 0);
    state.regret_of_large = MAXIMUM(state.regret_of_large + of_large, 0);
    state.pause = (state.pause + pause) / 2;
}

static size_t next_eden_size(void) {
    double pause_goal = options.max_gc_pause_millis ? options.max_gc_pause_millis * 1e6 : INFINITY;
    if (state.pause > pause_goal) return state.eden / 2;

    double cost_of_change = (double)young_size_for(state.eden) * NANOSECONDS_PER_NEW_BYTE;
    if (state.regret_of_small > cost_of_change && 2 * state.pause <= pause_goal)
        return MAXIMUM(MINIMUM(2 * state.eden, eden_bound()), state.eden);
    if (state.regret_of_large > cost_of_change * RELUCTANCE_TO_SHRINK && state.eden > usual_eden())
        return MAXIMUM(state.eden / 2, usual_eden());
    return state.eden;
}

void working_sizes_after_minor(CollectionTimes times, const EvacuationResult *result, size_t work) {
    state.running_since_full += times.running + times.pause;
    if (!state.young_adapts) return;
    count_regrets(times, avoidable_share(result, work));
    size_t size = next_eden_size();
    if (size != state.eden) set_eden_size(size);
}

// Large objects that last are spared a copy by starting old, but those that die are far cheaper to collect in eden.
void working_sizes_admit_large(size_t size) {
    size_t bound = MINIMUM(MAXIMUM(MARGIN_ALLOWANCE, MAXIMUM(state.live, set_aside()) / 2), eden_bound());
    if (size <= bound / 2) set_eden_size(clamp_size(4 * size, state.eden, bound));
}

void working_sizes_minimize_young(void) { set_eden_size(SMALLEST_EDEN); }

// The old generation.

// Full collections take `filled / margin` of the time, where `filled` is what the generation grows by in the time of
// one; and the margin wastes the share of it that dies. The sum of the two prices is least at a square root.
static size_t next_margin(int64_t pause, size_t used_before, size_t live) {
    double growth = (double)less(used_before, state.live);
    double filled = growth * (double)pause / (double)(state.running_since_full + 1);
    if (OPTION_IS_GIVEN(gc_time_ratio))
        return MAXIMUM((size_t)MINIMUM(filled / cost_goal(), (double)options.max_heap_size), SMALLEST_MARGIN);
    double mortality = MINIMUM(MAXIMUM((double)less(used_before, live) / (growth + 1), 0.25), 1);
    double margin = sqrt(filled * footprint() / (exchange_rate() * mortality));
    return (size_t)MINIMUM(MAXIMUM(margin, SMALLEST_MARGIN), MAXIMUM(MARGIN_ALLOWANCE, live));
}

static void release_spare_pages(void) {
    FOR_EACH_SPACE(space) { space_release_beyond(space, space == old_space() ? set_aside() : 0); }
}

void working_sizes_after_marking(void) {
    const Space *old = old_space();
    size_t recent = MINIMUM(less(space_used(old), state.live), RECENT_EDENS * state.eden);
    if (!state.young_adapts || recent < state.eden) return;
    size_t live = live_map_count(&pause_map, old->start, old->top - recent, old->top);
    state.premature = (double)less(recent, live) / (double)recent;
}

void working_sizes_after_full(const Pause *pause) {
    CollectionTimes times = pause_times(pause);
    size_t live = space_used(old_space()) + young_used();
    state.running_since_full += times.running;
    size_t margin = next_margin(times.pause, pause->before.old.used, live);
    state.full_cost = (double)times.pause / (double)(times.pause + state.running_since_full + 1);
    state.running_since_full = 0;
    state.live = live;

    if (state.young_adapts) {
        bool is_idle = pause->cause == CAUSE_IDLE;
        size_t eden = is_idle ? usual_eden() : MAXIMUM(state.eden, options.max_gc_pause_millis ? 0 : usual_eden());
        set_eden_size(MINIMUM(eden, eden_bound()));
        if (is_idle) release_spare_pages();
    }
    set_old_size(live + margin);
    LOG(LOG_GC_ERGO, "The old generation works in %zuK", space_working_size(old_space()) / KB);
}

// The start.

// Sharing needs address space for the largest of both generations, which is not worth the narrow references.
size_t working_sizes_old_reservation(size_t eden, size_t survivor) {
    size_t young = eden + 2 * survivor, max = options.max_heap_size, alignment = 8 * MB;
    state.shares_limit = !options.use_compressed_oops || heap_fits_narrow_range(max + young + alignment) ||
                         !heap_fits_narrow_range(max + alignment);
    return max - (state.shares_limit ? MINIMUM(young, young_size_for(SMALLEST_EDEN)) : young);
}

void working_sizes_initialize(bool young_adapts) {
    state.young_adapts = young_adapts;
    if (young_adapts) set_eden_size(MINIMUM(usual_eden(), eden_bound()));
    set_old_size(FIRST_OLD_SIZE);
}

bool working_sizes_share_limit(void) { return state.shares_limit; }
