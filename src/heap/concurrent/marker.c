#include "heap/concurrent/marker.h"

#include "base/options.h"
#include "heap/concurrent/cycle.h"
#include "heap/concurrent/marking_verifier.h"
#include "heap/concurrent/marks.h"
#include "heap/concurrent/window_walk.h"
#include "heap/layout.h"
#include "heap/marking.h"
#include "heap/marking_loop.h"
#include "heap/space.h"
#include "heap/workers.h"

#include <string.h>

typedef struct CACHE_LINE_ALIGNED Worker {
    Marker marker;
    size_t *marked_bytes;  // By area.
} Worker;

static struct {
    bool has_begun;
    Worker *workers;
    int worker_count;  // The more of those that run concurrently and those of a pause.
    WorkPool pool;
    Discovery discovery;
    const Loader *newest_old_loader;
    MarkerFeed feed;
    RootScan roots;
} marking;

static ALWAYS_INLINE bool is_subject(const Object *object) { return needs_mark(object); }

static ALWAYS_INLINE void note_marked(Marker *marker, Object *object, size_t size) {
    ((Worker *)marker)->marked_bytes[marks_area_of(object)] += size;
}

size_t marked_bytes_at(const void *address) {
    size_t bytes = 0;
    for (int index = 0; index < marking.worker_count; index++)
        bytes += marking.workers[index].marked_bytes[marks_area_of(address)];
    return bytes;
}

// Feeding.

void marker_add(Object *object, void *marker) { marker_push(marker, object); }
static void add_loader(Loader *loader, void *marker) { marker_push_loader(marker, loader); }
static inline void add_target(UNUSED char *slot, Object *target, void *marker) { marker_push(marker, target); }

// Another worker may mark an object after the search has passed its first bit, and before it comes to the later ones.
static char *next_marked(const Marker *marker, char *address, char *end) {
    for (char *found; (found = live_map_find(&marker->map, address, end, true)) != end; end = found)
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return end;
}

// No object starts between this one's card and that of `start`, so there is no mark to search for.
static char *skip_large_unmarked(const Marker *marker, Object *object, const char *start) {
    char *card_end = (char *)align_up((uintptr_t)object + 1, CARD_SIZE);
    char *chunk = (char *)align_down((uintptr_t)start, LIVE_CHUNK_SIZE);
    return card_end < chunk && live_map_find(&marker->map, (char *)object, card_end, true) == card_end ? chunk
                                                                                                       : (char *)object;
}

Object *marker_add_between(Marker *marker, Object *object, char *start, char *end) {
    bool skips_unmarked = needs_mark(object);
    for (char *next = skips_unmarked ? skip_large_unmarked(marker, object, start) : (char *)object; next < end;) {
        if (skips_unmarked && (next = next_marked(marker, next, end)) == end) break;
        object = (Object *)next;
        if (UNLIKELY(is_gap(object))) {
            next += gap_size(object);
            continue;
        }
        const Class *class = class_of(object);
        next += object_size_as(object, class);
        marker_push_loader(marker, class->loader);
        if (UNLIKELY(class->kind == KIND_MIRROR || class->kind == KIND_LOADER))
            marker_scan_special(marker, object, class);
        window_visit((Window){start, end, add_target, marker}, object, class);
    }
    return object;
}

// Tracing.

static Marker *marker_of(int worker, int workers) {
    Marker *marker = &marking.workers[worker].marker;
    marker->is_shared = workers > 1;
    return marker;
}

// Returns false if it has yielded.
static bool trace(Marker *marker, bool may_yield) {
    for (;;) {
        if (may_yield && cycle_must_yield()) {
            work_stack_leave(marker->stack);
            return false;
        }
        if (!work_stack_is_empty(marker->stack)) {
            marker_drain(marker);
            work_stack_share(marker->stack);
        } else if (!marking.feed(marker) && !work_stack_steal(marker->stack)) {
            return true;
        }
    }
}

static bool trace_concurrently(int worker) {
    Marker *marker = marker_of(worker, options.conc_gc_threads);
    work_stack_join(marker->stack);
    return trace(marker, true);
}

bool marking_run(MarkerFeed feed) {
    marking.feed = feed;
    return cycle_share(trace_concurrently);
}

// Beginning and ending.

static void open_workers(void) {
    size_t areas = marks_area_of(heap_layout.end), first_area = marks_area_of(heap_layout.collected_start);
    if (!marking.workers) {
        marking.worker_count = MAXIMUM(options.conc_gc_threads, options.parallel_gc_threads);
        marking.workers = workers_allocate(marking.worker_count, sizeof(Worker));
    }
    work_pool_open(&marking.pool, marking.worker_count, options.max_heap_size + metaspace_committed());
    marking.discovery = references_begin(marking.worker_count, false);
    for (int index = 0; index < marking.worker_count; index++) {
        Worker *worker = &marking.workers[index];
        worker->marker = (Marker){.stack = &marking.pool.stacks[index], marks.map, &marking.discovery, index};
        if (!worker->marked_bytes) worker->marked_bytes = checked_calloc(areas, sizeof(size_t));
        memset(worker->marked_bytes + first_area, 0, (areas - first_area) * sizeof(size_t));
    }
}

// The roots of loaders are left for the markers, which the hook of model/root_set.h makes safe for a snapshot.
void marking_begin(void) {
    live_map_open(&marks.map);
    open_workers();
    marking.has_begun = true;
    marking.newest_old_loader = first_loader();
    loaders_visit_in_use(add_loader, marker_of(0, 1));
    roots_visit(ROOTS_STRONG, ROOTS_ALL, marker_push_root, marker_of(0, 1));
}

static void trace_stopped(int worker, void *context) {
    Marker *marker = marker_of(worker, ((const Pause *)context)->workers);
    work_stack_join(marker->stack);
    root_scan_visit(&marking.roots, marker_push_root, marker);
    trace(marker, false);
}

static Object *if_reached(Object *object, UNUSED void *context) { return lacks_mark(object) ? NULL : object; }

static Object *reach(Object *object, void *context) {
    Marker *marker = context;
    marker_push(marker, object);
    while (!work_stack_is_empty(marker->stack)) marker_drain(marker);
    return object;
}

static void add_live_loader(Loader *loader) { add_loader(loader, marker_of(0, 1)); }

void marking_finish(Pause *pause, MarkerFeed feed, size_t bytes) {
    for (Loader *loader = first_loader(); loader != marking.newest_old_loader; loader = loader->next)
        add_live_loader(loader);
    FOR_EACH_THREAD(thread) thread_visit_loaders(thread, add_live_loader);

    marking.feed = feed;
    marking.roots = root_scan_open(ROOTS_STRONG | ROOTS_LOADERS, ROOTS_MARKED);
    pause->workers = workers_for(bytes);
    workers_run(pause->workers, trace_stopped, pause);
    pause_end_phase(pause, "Finalize Marking");

    references_process(&marking.discovery, &(Tracer){if_reached, reach, marker_of(0, 1), ROOTS_ALL});
    pause_end_phase(pause, "Reference Processing");
    work_pool_close(&marking.pool);
    marking.has_begun = false;
    pause->has_marked = true;
    if (options.verify_during_gc) verify_marking();
}

void marking_abandon(void) {
    if (!marking.has_begun) return;
    references_abandon(&marking.discovery);
    work_pool_close(&marking.pool);
    marking.has_begun = false;
}
