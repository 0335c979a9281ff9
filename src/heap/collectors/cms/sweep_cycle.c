#include "heap/collectors/cms/sweep_cycle.h"

#include "base/options.h"
#include "heap/collectors/cms/changes.h"
#include "heap/collectors/cms/free_lists.h"
#include "heap/concurrent/cycle.h"
#include "heap/concurrent/marks.h"
#include "heap/generational/generations.h"
#include "heap/generational/sizing.h"
#include "heap/pools.h"

// A round of precleaning that finds less than this is followed by a rest.
#define LITTLE_WORK (256 * KB)
#define REST_NANOSECONDS (2 * NANOSECONDS_PER_MILLISECOND)
#define LONGEST_REST_NANOSECONDS (32 * NANOSECONDS_PER_MILLISECOND)

static Pause initial_mark;
static ChangeCount taken;     // Last.
static bool eden_was_unripe;  // At some time in this round of precleaning.

static struct {
    char *swept, *limit;
    size_t free_before;  // What the lists held at remark, which sweeping will find again.
} sweep;

static size_t bytes_of(ChangeCount count) { return count.cards * CARD_SIZE + count.young_bytes; }

// Marking.

void sweep_cycle_begin(CollectionCause cause) {
    cycle_begin();
    initial_mark = pause_begin_as(PAUSE_CONCURRENT, cause, "Initial Mark", cycle_number());
    marking_begin();
    changes_begin();
    changes_take();
    pause_end(&initial_mark);
}

static bool mark(void) { return marking_run(changes_feed); }

static void take_changes(UNUSED void *context) { taken = changes_take(); }
static bool preclean(void) { return cycle_stop_the_world(take_changes) && marking_run(changes_feed); }

static size_t remark_eden_size(void) {
    return space_working_size(eden_space()) / 100 * (size_t)options.cms_schedule_remark_eden_penetration;
}

// A round is cut short as eden reaches that size.
static bool feed_until_eden_is_ripe(Marker *marker) {
    if (space_used(eden_space()) < remark_eden_size())
        STORE_RELAXED(&eden_was_unripe, true);
    else if (LOAD_RELAXED(&eden_was_unripe))
        return false;
    return changes_feed(marker);
}

static bool preclean_until_eden_is_ripe(void) {
    eden_was_unripe = false;
    return cycle_stop_the_world(take_changes) && marking_run(feed_until_eden_is_ripe);
}

// An eden that has run far beyond that size unscanned is better left to the minor collection that is about to come.
static bool eden_is_ripe(void) {
    size_t allowance = space_working_size(eden_space()) / 8;
    return space_used(eden_space()) >= remark_eden_size() && changes_unscanned_eden() <= remark_eden_size() + allowance;
}

// Waiting is no use once the next minor collection might not fit.
static const char *reason_to_remark(int loops, int64_t start) {
    const Space *old = old_space();
    int64_t milliseconds = (os_monotonic_nanoseconds() - start) / NANOSECONDS_PER_MILLISECOND;
    if (options.cms_max_abortable_preclean_loops && loops >= options.cms_max_abortable_preclean_loops) return "loops";
    if (milliseconds >= options.cms_max_abortable_preclean_time) return "time";
    if (eden_is_ripe()) return "eden";
    size_t room = space_max_size(old) - space_used(old) + free_lists_bytes();
    return cycle_is_awaited() || room < 2 * sizing_expected_promotion() ? "urgency" : NULL;
}

// It ends on a round, not on a rest, so that remark has only what the program changed during that round.
static bool preclean_abortably(void) {
    int64_t start = os_monotonic_nanoseconds(), rest = REST_NANOSECONDS;
    for (int loops = 1; preclean_until_eden_is_ripe(); loops++) {
        const char *reason = reason_to_remark(loops, start);
        if (reason) {
            LOG(LOG_GC_MARKING, "GC(%u) Abortable preclean ended due to %s, after %d loops", cycle_number(), reason,
                loops);
            return true;
        }
        if (bytes_of(taken) < LITTLE_WORK && !cycle_sleep(rest)) break;
        rest = bytes_of(taken) < LITTLE_WORK / 8 ? MINIMUM(2 * rest, LONGEST_REST_NANOSECONDS) : REST_NANOSECONDS;
    }
    return false;
}

// Sweeping.

static char *skip_dead(char *address, char *end) {
    bool is_unswept = address >= sweep.swept && address < sweep.limit;
    return is_unswept ? live_map_find(&marks.map, address, MINIMUM(sweep.limit, end), true) : address;
}

static void remark(UNUSED void *context) {
    Pause pause = pause_begin_as(PAUSE_CONCURRENT, initial_mark.cause, "Remark", cycle_number());
    taken = changes_take();
    LOG(LOG_GC_MARKING, "GC(%u) Rescanning %zu cards and %zuK of young objects", cycle_number(), taken.cards,
        taken.young_bytes / KB);
    marking_finish(&pause, changes_feed, bytes_of(taken) / 4);
    changes_end();

    Space *old = old_space();
    space_set_top(old, old->top);  // Whatever is freed below it will need clearing.
    old->skip_dead = skip_dead;
    sweep.swept = old->start;
    sweep.limit = old->top;
    STORE_RELAXED(&sweep.free_before, free_lists_bytes());
    free_lists_clear();
    pause_end(&pause);
}

static void end_sweep(void) {
    old_space()->skip_dead = NULL;
    sweep.swept = sweep.limit;
    STORE_RELAXED(&sweep.free_before, 0);
}

static void sweep_some(void) {
    sweep.swept = sweep_stretch(&marks.map, sweep.swept, sweep.limit, free_lists_add);
    if (sweep.swept == sweep.limit) end_sweep();
}

static void record_cycle(UNUSED void *context) { pools_record_cycle(&initial_mark); }

static bool sweep_all(void) {
    while (cycle_poll()) {
        if (sweep.swept == sweep.limit) return cycle_stop_the_world(record_cycle);
        sweep_some();
    }
    return false;
}

void sweep_cycle_hasten(size_t bytes) {
    while (sweep.swept != sweep.limit && free_lists_bytes() < bytes) sweep_some();
}

const char *last_sweep_limit(void) { return sweep.limit; }

size_t old_free_bytes(void) {
    size_t listed = free_lists_bytes(), before = LOAD_RELAXED(&sweep.free_before);
    return MAXIMUM(listed, before);
}

// The whole.

// A full collection never touches dead objects, but a verifier that runs before it would.
void sweep_cycle_abort(void) {
    if (options.verify_before_gc || options.heap_dump_before_full_gc) sweep_cycle_hasten(SIZE_MAX);
    cycle_abort();
    marking_abandon();
    changes_end();
    sweep.limit = NULL;
    end_sweep();
}

static bool preclean_as_asked(void) {
    if (!options.cms_precleaning_enabled) return true;
    if (!cycle_run_phase(LOG_GC, "Concurrent Preclean", preclean)) return false;
    return space_used(eden_space()) < options.cms_schedule_remark_eden_size_threshold ||
           cycle_run_phase(LOG_GC, "Concurrent Abortable Preclean", preclean_abortably);
}

static bool reset(void) {
    live_map_clear(&marks.map);
    return true;
}

bool sweep_cycle_run(void) {
    bool is_complete = cycle_run_phase(LOG_GC, "Concurrent Mark", mark) && preclean_as_asked() &&
                       cycle_stop_the_world(remark) && cycle_run_phase(LOG_GC, "Concurrent Sweep", sweep_all) &&
                       cycle_run_phase(LOG_GC, "Concurrent Reset", reset);
    if (!is_complete) reset();
    return is_complete;
}
