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
    Work *top = marker->stack->top;
    for (char *slot = work_push_all_but_slice(&top, start, end); slot != start;) {
        slot -= slot_size(narrow);
        Object *target = slot_load(narrow, slot);
        if (is_unmarked(marker, target)) work_push_if(&top, true, target);
    }
    marker->stack->top = top;
}

// Whether a field is null or marked is a toss-up, so this does not branch on it.
typedef struct FieldPusher {
    LiveMap map;
    Work *top;
} FieldPusher;

static ALWAYS_INLINE void marker_push_field(bool narrow, char *slot, void *context) {
    FieldPusher *pusher = context;
    Object *target = slot_load(narrow, slot);
    bool is_wanted = is_subject(target), is_marked = live_map_test(&pusher->map, target);
    work_push_if(&pusher->top, is_wanted & !is_marked, target);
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

// Takes an entry that is not an object.
static NOINLINE void marker_expand(Marker *marker, Work entry) {
    if (!work_is_run(entry))
        marker_scan_loader(marker, (Loader *)(entry - MARKER_LOADER_TAG));
    else if (references_are_narrow())
        marker_push_slots(true, work_run_start(entry), work_run_end(entry), marker);
    else
        marker_push_slots(false, work_run_start(entry), work_run_end(entry), marker);
}

static ALWAYS_INLINE void marker_visit(bool narrow, bool is_shared, Marker *marker, FieldPusher *pusher,
                                       Object *object) {
    const Class *class = class_of(object);
    size_t size = class_is_plain(class) ? class->instance_size : object_size_as(object, class);
    if (!live_map_mark(&pusher->map, is_shared, object, size)) return;
    note_marked(marker, object, size);
    if (class_is_plain(class) && LIKELY(LOAD_RELAXED(&class->loader->marked))) {
        object_visit_plain(narrow, object, class, marker_push_field, pusher);
    } else {
        marker->stack->top = pusher->top;
        marker_scan(narrow, marker, object, class);
        pusher->top = marker->stack->top;
    }
}

static ALWAYS_INLINE void marker_drain_as(bool narrow, bool is_shared, Marker *marker) {
    FieldPusher pusher = {marker->map, marker->stack->top};
    const Work *base = marker->stack->base;
    Object *queue[MARKER_PREFETCH_DISTANCE];
    size_t added = 0, taken = 0;
    for (int budget = WORK_BUDGET; (budget && pusher.top != base) || added != taken;) {
        if (budget && pusher.top != base) {
            budget--;
            Work entry = *--pusher.top;
            if (UNLIKELY(work_is_run(entry) || entry & MARKER_LOADER_TAG)) {
                marker->stack->top = pusher.top;
                marker_expand(marker, entry);
                pusher.top = marker->stack->top;
                continue;
            }
            __builtin_prefetch((void *)entry);
            queue[added++ % MARKER_PREFETCH_DISTANCE] = (Object *)entry;
            if (added - taken < MARKER_PREFETCH_DISTANCE) continue;
        }
        marker_visit(narrow, is_shared, marker, &pusher, queue[taken++ % MARKER_PREFETCH_DISTANCE]);
    }
    marker->stack->top = pusher.top;
}

// Takes up to WORK_BUDGET entries.
static void marker_drain(Marker *marker) {
    if (references_are_narrow())
        marker->is_shared ? marker_drain_as(true, true, marker) : marker_drain_as(true, false, marker);
    else
        marker->is_shared ? marker_drain_as(false, true, marker) : marker_drain_as(false, false, marker);
}
