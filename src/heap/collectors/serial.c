// serial.c: Serial and Serial Old. One thread copies the young generation, or marks and compacts the whole heap.
#include "base/options.h"
#include "heap/collector.h"
#include "heap/compaction.h"
#include "heap/evacuation.h"
#include "heap/generations.h"
#include "heap/heap_log.h"
#include "heap/live_map.h"
#include "heap/marking.h"
#include "heap/pause.h"
#include "heap/sizing.h"

// A failed promotion costs more than the full collection that it then needs anyway.
static bool promotion_likely_fits(void) {
    const Space *old = old_space();
    size_t room = space_max_size(old) - space_used(old);
    return room >= young_used() || (options.handle_promotion_failure && room > sizing_expected_promotion());
}

static bool collect_young(CollectionCause cause) {
    bool old_is_full = old_space()->top > old_space()->limit;
    if (old_is_full || !space_is_empty(generations.to) || !promotion_likely_fits()) return false;

    Pause pause = pause_begin(PAUSE_YOUNG, cause);
    EvacuationResult result = evacuate_young(sizing_tenuring_threshold());
    if (result.failed) {
        pause_abandon(&pause, "Promotion failed");
        return false;
    }
    space_set_top(eden_space(), eden_space()->start);
    space_set_top(generations.from, generations.from->start);
    generations_swap_survivors();
    sizing_after_minor(pause_times(&pause), result.promoted_bytes, &result.ages);
    heap_log_ages(&pause, &result.ages);
    pause_end(&pause);
    return true;
}

static void collect_full(CollectionCause cause, bool clear_soft_references) {
    Pause pause = pause_begin(PAUSE_FULL, cause);
    live_map_open();
    mark_live_objects(clear_soft_references);
    pause_end_phase(&pause, "Phase 1: Mark live objects");
    size_t young_live_bytes = compact_live_objects();
    live_map_close();
    pause_end_phase(&pause, "Phase 2: Move objects and adjust pointers");
    sizing_after_full(pause_times(&pause), young_live_bytes);
    pause_end(&pause);
}

const Collector serial_collector = {
    .name = "Serial",
    .young_name = "DefNew",
    .old_name = "Tenured",
    .collect_young = collect_young,
    .collect_full = collect_full,
};
