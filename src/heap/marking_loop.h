// marking_loop.h: the inner loop of marking, with the world stopped or not.
//
// A file that includes this defines the two functions that it declares first, and gets marker_push and marker_drain.
//
// An object is pushed without being touched, waits in a short queue while it is prefetched, and is marked as it leaves
// that. So it costs one atomic operation at most, and may be on the stacks more than once.
#pragma once

#include "heap/live_map.h"
#include "heap/object_walk.h"
#include "heap/references.h"
#include "heap/work_stack.h"

// One worker's part in a marking.
typedef struct Marker {
    WorkStack *stack;  // Of objects, runs of slots, and tagged loaders whose roots are still to be visited.
    LiveMap map;
    Discovery *discovery;
    int worker;
    bool is_shared;  // Whether other workers are marking.
} Marker;

// Whether the object needs a mark to count as live. It may be null or invisible.
static ALWAYS_INLINE bool is_subject(const Object *object);

static ALWAYS_INLINE void note_marked(Marker *marker, Object *object, size_t size);

enum { MARKER_PREFETCH_DISTANCE = 8, MARKER_LOADER_TAG = 1 };

static ALWAYS_INLINE bool is_unmarked(const Marker *marker, const Object *object) {
    return is_subject(object) && !live_map_test(&marker->map, object);
}

static ALWAYS_INLINE void marker_push(Marker *marker, Object *object) {
    if (is_unmarked(marker, object)) work_stack_push(marker->stack, object);
}

static void marker_push_root(Object **slot, void *marker) { marker_push(marker, LOAD_RELAXED(slot)); }

static ALWAYS_INLINE void marker_push_loader(Marker *marker, Loader *loader) {
    if (UNLIKELY(!LOAD_RELAXED(&loader->marked)) && !__atomic_exchange_n(&loader->marked, true, __ATOMIC_RELAXED))
        work_stack_push(marker->stack, (char *)loader + MARKER_LOADER_TAG);
}

// The lock matters only while the world runs.
static NOINLINE void marker_scan_loader(Marker *marker, Loader *loader) {
    MUTEX_SCOPE(&loader->roots.lock);
    root_set_visit(&loader->roots, marker_push_root, marker);
}

static ALWAYS_INLINE void marker_push_slots(bool narrow, char *start, char *end, void *context) {
    Marker *marker = context;
    for (char *slot = work_stack_slice(marker->stack, start, end); slot != start;) {
        slot -= slot_size(narrow);
        marker_push(marker, slot_load(narrow, slot));
    }
}

static NOINLINE void marker_scan_special(Marker *marker, Object *object, const Class *class) {
    if (class->kind == KIND_REFERENCE) {
        Object *referent = slot_load(references_are_narrow(), referent_slot(object));
        if (is_unmarked(marker, referent) && !references_discover(marker->discovery, marker->worker, object))
            marker_push(marker, referent);
    } else if (class->kind == KIND_MIRROR) {
        if (mirror_class(object)) marker_push_loader(marker, mirror_class(object)->loader);
    } else if (class_loader_record(object)) {
        marker_push_loader(marker, class_loader_record(object));
    }
}

// Pushes what an object refers to, whether or not it is marked.
static ALWAYS_INLINE void marker_scan(bool narrow, Marker *marker, Object *object, const Class *class) {
    marker_push_loader(marker, class->loader);
    object_visit_strong(narrow, object, class, marker_push_slots, marker);
    if (UNLIKELY(class->kind == KIND_REFERENCE || class->kind == KIND_MIRROR || class->kind == KIND_LOADER))
        marker_scan_special(marker, object, class);
}

static ALWAYS_INLINE void marker_drain_as(bool narrow, bool is_shared, Marker *marker) {
    Object *queue[MARKER_PREFETCH_DISTANCE];
    size_t added = 0, taken = 0;
    for (int budget = WORK_BUDGET;;) {
        for (; added - taken < MARKER_PREFETCH_DISTANCE && budget && !work_stack_is_empty(marker->stack); budget--) {
            Work entry = work_stack_pop(marker->stack);
            if (UNLIKELY(work_is_run(entry))) {
                marker_push_slots(narrow, work_run_start(entry), work_run_end(entry), marker);
            } else if (UNLIKELY(entry & MARKER_LOADER_TAG)) {
                marker_scan_loader(marker, (Loader *)(entry - MARKER_LOADER_TAG));
            } else {
                __builtin_prefetch((void *)entry);
                queue[added++ % MARKER_PREFETCH_DISTANCE] = (Object *)entry;
            }
        }
        if (added == taken) return;
        Object *object = queue[taken++ % MARKER_PREFETCH_DISTANCE];
        const Class *class = class_of(object);
        size_t size = object_size_as(object, class);
        if (!live_map_mark(&marker->map, is_shared, object, size)) continue;
        note_marked(marker, object, size);
        marker_scan(narrow, marker, object, class);
    }
}

// Takes up to WORK_BUDGET entries.
static void marker_drain(Marker *marker) {
    if (references_are_narrow())
        marker->is_shared ? marker_drain_as(true, true, marker) : marker_drain_as(true, false, marker);
    else
        marker->is_shared ? marker_drain_as(false, true, marker) : marker_drain_as(false, false, marker);
}
