#include "heap/collectors/g1/policy.h"

#include "base/log.h"
#include "base/options.h"
#include "heap/collectors/g1/candidates.h"
#include "heap/concurrent/cycle.h"
#include "heap/concurrent/estimate.h"
#include "heap/janitor.h"

#define FIRST_EDEN (4 * MB)
#define EDEN_ALLOWANCE (32 * MB)  // What eden may grow to, however little is live.
enum { DEFAULT_PAUSE_GOAL_MILLISECONDS = 200 };

// The goal is a bound, not an average, and a pause often takes half as long again as the ones before it.
#define AIMED_SHARE_OF_GOAL 0.65

// Units of work, of which copying a byte is one.
enum { CARD_WORK = 128, SLOT_WORK = 24, FRESH_BYTES_PER_WORK = 32 };

// Nanoseconds for a unit. What a pause takes beyond the dearest is for its roots, and no smaller eden would save it.
#define FIRST_WORK_COST 1.0
#define DEAREST_WORK_COST 4.0

// A cycle starts while there is room for this many times what the program is likely to promote during it.
#define GROWTH_MARGIN 1.5

// Nanoseconds for each old byte.
#define SLOWEST_CYCLE_COST 4

// The regions that survivors and promoted objects leave partly empty.
enum { DESTINATION_SLACK = 2 };

static struct {
    size_t eden_limit, cheap_eden;  // In regions.
    size_t survivor_bytes;
    size_t least_young, most_young;  // Both 0 unless the user has set the size.

    Estimate work_cost, fixed_cost;
    Estimate eden_work, survival;  // For each byte allocated. Survivors are all expected to survive again.
    Estimate old_growth;           // Bytes in a nanosecond.
    double avoidable_share;        // Of the time: what a larger eden could save.

    bool is_short_of_room;  // Less than the reserve was free after the last pause.
    size_t candidates_per_pause;
    int64_t cycle_start;
    bool cycle_is_for_idleness;
    double cycle_cost;    // Nanoseconds for each old region; 0 until there has been a cycle.
    size_t live_regions;  // As of the last marking.
} policy;

static size_t less(size_t value, size_t taken) { return value - MINIMUM(value, taken); }
static size_t percentage(size_t whole, int percent) { return whole * (size_t)percent / 100; }
static size_t whole_regions(double bytes) {
    return (size_t)MINIMUM(MAXIMUM(bytes, 0) / (double)regions.size, (double)regions.count);
}
static double bytes_in(size_t count) { return (double)(count * regions.size); }

// Predicting.

static double work_budget(void) {
    double goal = AIMED_SHARE_OF_GOAL * options.max_gc_pause_millis * NANOSECONDS_PER_MILLISECOND;
    double time = MAXIMUM(goal - predict(&policy.fixed_cost), goal / 2);
    return time / predict(&policy.work_cost) - (double)policy.survivor_bytes;
}

static double likely_copied(size_t eden) {
    return bytes_in(eden) * MINIMUM(predict(&policy.survival), 1) + (double)policy.survivor_bytes;
}

static double candidate_work(const Region *region) {
    return (double)(region->live_bytes + region->remembered_count * SLOT_WORK);
}

static bool is_mixed_phase(void) { return !cycle_is_running() && candidate_count(); }

// Eden.

static size_t eden_for_pause_goal(void) {
    double budget = work_budget(), reserved = 0;
    for (size_t index = 0; is_mixed_phase() && index < policy.candidates_per_pause && candidate_at(index); index++)
        reserved += candidate_work(candidate_at(index));
    budget = MAXIMUM(budget - reserved, budget / 4);
    return whole_regions(budget / MAXIMUM(predict(&policy.eden_work), 1e-3));
}

// The reserve is for survivors beyond those expected. In a heap that is nearly full it shrinks to half of what is free.
static size_t eden_for_room(void) {
    size_t free = less(regions.counts[ROLE_FREE], regions.counts[ROLE_SURVIVOR] + DESTINATION_SLACK);
    size_t reserve = MINIMUM(percentage(regions.count, options.g1_reserve_percent), free / 2);
    return whole_regions(bytes_in(free - reserve) / (1 + MINIMUM(predict(&policy.survival), 1)));
}

// No size of eden saves the copying of what lasts, and one that leaves the cache makes it dearer.
static void adapt_cheap_eden(CollectionTimes times, double avoidable_time) {
    double goal = 1 / (1 + (double)options.gc_time_ratio);
    double share = (avoidable_time + (double)times.stopping) / (double)(times.pause + times.running);
    policy.avoidable_share += (share - policy.avoidable_share) / 2;
    size_t bound = MAXIMUM(regions_for(EDEN_ALLOWANCE), old_region_count() / 2);
    if (OPTION_IS_GIVEN(initial_heap_size)) bound = regions.count;
    if (policy.avoidable_share > goal)
        policy.cheap_eden = MINIMUM(MAXIMUM(policy.cheap_eden, policy.eden_limit + (policy.eden_limit + 1) / 2), bound);
    else if (policy.avoidable_share < goal / 3)
        policy.cheap_eden = MAXIMUM(policy.cheap_eden - policy.cheap_eden / 8, regions_for(FIRST_EDEN));
}

static void size_eden(void) {
    size_t survivors = regions.counts[ROLE_SURVIVOR];
    size_t eden = MINIMUM(eden_for_pause_goal(), options.use_adaptive_size_policy ? policy.cheap_eden : SIZE_MAX);
    size_t least = policy.least_young ? policy.least_young : percentage(regions.capacity, options.g1_new_size_percent);
    size_t most = policy.most_young ? policy.most_young : percentage(regions.capacity, options.g1_max_new_size_percent);
    eden = MAXIMUM(MINIMUM(eden, less(most, survivors)), less(least, survivors));
    eden = MAXIMUM(MINIMUM(eden, eden_for_room()), 1);
    STORE_RELAXED(&policy.eden_limit, eden);
    STORE_RELAXED(&policy.is_short_of_room,
                  regions.counts[ROLE_FREE] < percentage(regions.count, options.g1_reserve_percent));
}

size_t policy_eden_limit(void) { return LOAD_RELAXED(&policy.eden_limit); }

// Even a thread that has run out waits only so long: it may hold a lock that the cycle's pause needs.
int64_t policy_stall_nanoseconds(bool has_failed) {
    int64_t goal = options.max_gc_pause_millis * NANOSECONDS_PER_MILLISECOND;
    if (has_failed) return goal + (int64_t)(bytes_in(old_region_count()) * SLOWEST_CYCLE_COST);
    return LOAD_RELAXED(&policy.is_short_of_room) ? goal / 2 : 0;
}

static void set_regions_aside(void) {
    double copied = likely_copied(policy.eden_limit);
    for (size_t index = 0; is_mixed_phase() && index < policy.candidates_per_pause && candidate_at(index); index++)
        copied += (double)candidate_at(index)->live_bytes;
    regions_set_aside(whole_regions(copied) + DESTINATION_SLACK, policy.eden_limit);
}

// The collection set.

// Eden has left room for some. If the goal allows more they are taken too, which ends the mixed phase sooner.
static size_t choose_candidates(size_t eden, double *copied) {
    double budget = work_budget() - bytes_in(eden) * predict(&policy.eden_work);
    double room = bytes_in(less(regions.counts[ROLE_FREE], DESTINATION_SLACK)) - *copied;
    size_t count = 0;
    for (const Region *region; (region = candidate_at(count)); count++) {
        budget -= candidate_work(region);
        room -= (double)region->live_bytes;
        if (count && (budget < 0 || room < 0 || count == 2 * policy.candidates_per_pause)) break;
        *copied += (double)region->live_bytes;
    }
    return count;
}

// Unused survivor regions cost nothing, so there may be more than SurvivorRatio's default would allow.
static size_t survivor_limit(size_t young) {
    size_t ratio = OPTION_IS_GIVEN(survivor_ratio) || policy.most_young ? (size_t)options.survivor_ratio : 3;
    return MAXIMUM(young / ratio, 1);
}

CollectionSet policy_choose_set(bool starts_marking) {
    size_t eden = regions.counts[ROLE_EDEN];
    double copied = likely_copied(eden);
    size_t candidates = !starts_marking && is_mixed_phase() ? choose_candidates(eden, &copied) : 0;
    return (CollectionSet){
        .candidate_count = candidates,
        .survivor_limit = survivor_limit(eden + regions.counts[ROLE_SURVIVOR]),
        .tenuring_threshold = starts_marking ? 0 : tenuring.threshold,
        .expected_bytes = (size_t)copied,
    };
}

// Marking.

// As late as is safe, but no later than the heap's present size allows, unless that would free too little.
static size_t marking_threshold(void) {
    size_t fixed = percentage(regions.capacity, options.initiating_heap_occupancy_percent);
    bool adapts = options.g1_use_adaptive_ihop && !OPTION_IS_GIVEN(initiating_heap_occupancy_percent);
    if (!adapts || !policy.cycle_cost) return fixed;

    double likely_live = (double)(policy.live_regions + old_region_count()) / 2;
    size_t growth = whole_regions(GROWTH_MARGIN * predict(&policy.old_growth) * policy.cycle_cost * likely_live);
    size_t young = MINIMUM(policy.eden_limit, regions.capacity / 8);
    size_t safe = less(percentage(regions.count, 100 - options.g1_reserve_percent), growth + young);
    return MINIMUM(safe, MAXIMUM(less(regions.capacity, young), policy.live_regions * 3 / 2));
}

bool policy_wants_marking(void) {
    return !cycle_is_running() && !candidate_count() && old_region_count() >= marking_threshold();
}

static void resize_heap(size_t live_regions) {
    policy.live_regions = live_regions;
    size_t least = live_regions * 100 / (size_t)MAXIMUM(100 - options.min_heap_free_ratio, 1);
    size_t most =
        options.max_heap_free_ratio < 100 ? live_regions * 100 / (size_t)(100 - options.max_heap_free_ratio) : SIZE_MAX;
    regions_resize(MAXIMUM(MINIMUM(regions.capacity, most), least));
}

void policy_after_marking(void) {
    size_t live_bytes = 0;
    FOR_EACH_REGION(region) live_bytes += region->marked_top ? region->live_bytes : 0;
    size_t needed = regions_for(live_bytes) + policy.eden_limit;
    resize_heap(needed);
    if (policy.cycle_is_for_idleness) regions_release_free(0);
    policy.live_regions = regions_for(live_bytes);
    size_t pauses = (size_t)MAXIMUM(options.g1_mixed_gc_count_target, 1);
    policy.candidates_per_pause = (candidate_count() + pauses - 1) / pauses;
    LOG(LOG_GC_ERGO, "GC(%u) Live: %zuM, candidates: %zu", cycle_number(), live_bytes / MB, candidate_count());
}

void policy_after_cycle(void) {
    double cost = (double)(os_monotonic_nanoseconds() - policy.cycle_start) / (double)MAXIMUM(policy.live_regions, 1);
    policy.cycle_cost = MAXIMUM(cost, (policy.cycle_cost + cost) / 2);
}

// Learning.

static size_t copied_from_eden(const EvacuationWork *work) {
    if (!work->old_live_bytes) return work->ages.bytes[1] + work->promoted_ages.bytes[0];
    return less(work->survived_bytes + work->promoted_bytes, work->old_live_bytes + work->survivor_bytes);
}

static void learn_costs(const EvacuationWork *work, CollectionTimes times) {
    double allocated = (double)MAXIMUM(work->eden_bytes + work->fresh_bytes, regions.size);
    size_t from_eden = copied_from_eden(work),
           scanned = work->cards * CARD_WORK + work->kept_fresh_bytes / FRESH_BYTES_PER_WORK;
    observe(&policy.survival, (double)from_eden / allocated);
    observe(&policy.eden_work, (double)(from_eden + scanned) / allocated);
    size_t growth = less(work->promoted_bytes, work->old_live_bytes) + work->kept_fresh_bytes;
    observe(&policy.old_growth, (double)growth / (double)(times.pause + times.running));

    // So little work says nothing about its cost.
    double total = (double)(work->survived_bytes + work->promoted_bytes + scanned + work->remembered_slots * SLOT_WORK);
    double cost =
        total < (double)MB / 2 ? policy.work_cost.average : MINIMUM((double)times.pause / total, DEAREST_WORK_COST);
    observe(&policy.work_cost, cost);
    observe(&policy.fixed_cost, MAXIMUM((double)times.pause - cost * total, 0));

    double lasting = total - (double)scanned - (double)from_eden * (1 - tenuring.survival[1]);
    adapt_cheap_eden(times, MAXIMUM((double)times.pause - cost * lasting, 0));
}

// What mixed collections promote says nothing about the ages of young objects.
static void choose_tenuring(const EvacuationWork *work) {
    if (work->old_live_bytes)
        tenuring.ages = work->ages;
    else
        tenuring_record(&work->ages, &work->promoted_ages);
    uint32_t limit = (uint32_t)options.max_tenuring_threshold;
    if (options.use_adaptive_size_policy && !OPTION_IS_GIVEN(max_tenuring_threshold) && !policy.most_young)
        limit = tenuring_useful_age(limit);
    tenuring_choose_threshold(survivor_limit(policy.eden_limit) * regions.size, limit);
}

void policy_after_evacuation(const Pause *pause, const EvacuationWork *work, bool has_started_marking) {
    CollectionTimes times = pause_times(pause);
    if (has_started_marking) {
        policy.cycle_start = pause->start;
        policy.cycle_is_for_idleness = pause->cause == CAUSE_IDLE;
    }
    if (!work->has_failed) learn_costs(work, times);
    policy.survivor_bytes = work->survived_bytes;
    size_eden();
    if (pause->cause != CAUSE_IDLE) set_regions_aside();
    choose_tenuring(work);
    janitor_watch_for_idleness();
    LOG(LOG_GC_ERGO,
        "GC(%u) Copied %zuK, cards: %zu, remembered slots: %zu, nanoseconds a unit: %.2f, marking from %zuM",
        pause->number, (work->survived_bytes + work->promoted_bytes) / KB, work->cards, work->remembered_slots,
        predict(&policy.work_cost), marking_threshold() * regions.size / MB);
}

void policy_after_full(void) {
    resize_heap(old_region_count());
    policy.cycle_cost = 0;
    policy.survivor_bytes = 0;
    tenuring.ages = (AgeTable){0};
    size_eden();
    set_regions_aside();
}

void policy_initialize(void) {
    if (!options.max_gc_pause_millis) options.max_gc_pause_millis = DEFAULT_PAUSE_GOAL_MILLISECONDS;
    if (OPTION_IS_GIVEN(new_ratio) && !options.new_size && !options.max_new_size)
        options.new_size = options.max_new_size = options.max_heap_size / ((size_t)options.new_ratio + 1);
    policy.least_young = regions_for(options.new_size);
    policy.most_young = options.max_new_size ? regions_for(MAXIMUM(options.max_new_size, options.new_size)) : 0;
    policy.cheap_eden = regions_for(FIRST_EDEN);
    policy.work_cost.average = FIRST_WORK_COST;
    policy.eden_work.average = policy.survival.average = 0.5;
    size_eden();
}
