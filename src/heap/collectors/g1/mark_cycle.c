#include "heap/collectors/g1/mark_cycle.h"

#include "base/options.h"
#include "heap/collectors/g1/candidates.h"
#include "heap/collectors/g1/collection_set.h"
#include "heap/collectors/g1/policy.h"
#include "heap/concurrent/cycle.h"
#include "heap/concurrent/marker.h"
#include "heap/concurrent/snapshot.h"
#include "heap/concurrent/window_walk.h"
#include "heap/pools.h"
#include "heap/workers.h"

#define SCAN_WINDOW_SIZE (64 * KB)

// Where a worker is in a region. It is swept first, and then scanned.
typedef struct CACHE_LINE_ALIGNED Progress {
    Region *region;
    char *swept, *scanned;
    Object *object;  // Starts no later than `scanned`.
} Progress;

static struct {
    WorkRange regions;
    Progress *progress;
    bool has_candidates;
} rebuild;

// Marking.

static bool is_wanted(const Object *object) { return lacks_mark(object); }
static bool feed_from_log(Marker *marker) { return snapshot_take(marker_add, marker); }

void mark_cycle_begin(void) {
    FOR_EACH_REGION(region) {
        if (region->role == ROLE_OLD || region->role == ROLE_HUMONGOUS)
            *marks_limit_at(region->space.start) = region->space.top;
    }
    marking_begin();
    snapshot_begin(is_wanted);
    cycle_begin();
}

void mark_cycle_abort(void) {
    cycle_abort();
    marking_abandon();
    snapshot_end();
    candidates_forget();
}

static void flush_logs(UNUSED void *context) { snapshot_flush_threads(); }

// One entry in an idle thread's buffer could lead to most of the heap, which must not be left for the pause.
static bool mark(void) {
    candidates_release_memory();
    return marking_run(feed_from_log) && cycle_stop_the_world(flush_logs) && marking_run(feed_from_log);
}

static char *skip_dead(char *address, char *end) {
    char *limit = *marks_limit_at(address);
    return address < limit ? live_map_find(&marks.map, address, MINIMUM(limit, end), true) : address;
}

// A region that was promoted into during marking has no limit, and one that is fresh is left to the next pause.
static void take_stock(Region *region) {
    Space *space = &region->space;
    char *limit = MAXIMUM(*marks_limit_at(space->start), space->start);
    region->live_bytes = marked_bytes_at(space->start) + (size_t)(space->top - limit);
    region->marked_top = space->top;
    if (region->role == ROLE_OLD) space->skip_dead = skip_dead;
    if (region->live_bytes) return;
    if (region == promotion_region) promotion_region = NULL;
    region_free(region);
}

static void remark(UNUSED void *context) {
    Pause pause = pause_begin_as(PAUSE_CONCURRENT, CAUSE_G1_EVACUATION, "Remark", cycle_number());
    snapshot_flush_threads();
    marking_finish(&pause, feed_from_log, 0);
    snapshot_end();

    FOR_EACH_REGION(region) {
        bool is_old =
            region->role == ROLE_OLD || (region->role == ROLE_HUMONGOUS && !(*traits_of(region) & TRAIT_FRESH));
        if (is_old) take_stock(region);
    }
    candidates_choose();
    if (promotion_region && *traits_of(promotion_region) & TRAIT_TRACKED) promotion_region = NULL;
    rebuild.has_candidates = candidate_count();
    rebuild.regions = (WorkRange){.end = (size_t)(regions.used_end - regions.table)};
    policy_after_marking();
    if (!rebuild.has_candidates) pools_note_old_collected();
    pause_end(&pause);
}

// Sweeping, and rebuilding the remembered sets.

static inline void remember_target(char *slot, Object *target, UNUSED void *context) {
    remember_if_tracked(slot, target);
}

static void scan_window(Progress *progress) {
    char *end = MINIMUM(progress->scanned + SCAN_WINDOW_SIZE, progress->region->marked_top);
    Window window = {progress->scanned, end, remember_target, NULL};
    for (char *next = (char *)progress->object; next < end;) {
        Object *object = progress->object = (Object *)next;
        if (UNLIKELY(is_gap(object))) {
            next += gap_size(object);
            continue;
        }
        next += object_size(object);
        window_visit(window, object, class_of(object));
    }
    progress->scanned = end;
}

// Returns false if nothing is left to do in the region.
static bool advance(Progress *progress) {
    Region *region = progress->region;
    char *limit = *marks_limit_at(region->space.start);
    if (region->role == ROLE_OLD && progress->swept < limit)
        progress->swept = sweep_stretch(&marks.map, progress->swept, limit, NULL);
    else if (rebuild.has_candidates && progress->scanned < region->marked_top)
        scan_window(progress);
    else
        return false;
    return true;
}

static bool rebuild_regions(int worker) {
    Progress *progress = &rebuild.progress[worker];
    for (size_t index, end; !cycle_must_yield();) {
        if (progress->region && advance(progress)) continue;
        if (progress->region) region_forget_marks(progress->region);
        progress->region = NULL;
        if (!work_range_take(&rebuild.regions, 1, &index, &end)) return true;
        Region *region = &regions.table[index];
        if (region->marked_top)
            *progress = (Progress){region, region->space.start, region->space.start, (Object *)region->space.start};
    }
    return false;
}

static bool rebuild_remembered_sets(void) {
    rebuild.progress = workers_allocate(options.conc_gc_threads, sizeof(Progress));
    bool is_complete = cycle_share(rebuild_regions);
    free(rebuild.progress);
    return is_complete;
}

static bool run_phases(void) {
    return cycle_run_phase(LOG_GC_MARKING, "Concurrent Mark", mark) && cycle_stop_the_world(remark) &&
           cycle_run_phase(LOG_GC_MARKING, "Concurrent Rebuild Remembered Sets", rebuild_remembered_sets);
}

void mark_cycle_run(void) {
    if (cycle_run_phase(LOG_GC, "Concurrent Mark Cycle", run_phases))
        policy_after_cycle();
    else
        LOG(LOG_GC_MARKING, "GC(%u) Concurrent Mark Abort", cycle_number());
    live_map_clear(&marks.map);
}
