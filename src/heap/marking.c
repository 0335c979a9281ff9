// An object's first bit is set when it is pushed, and the rest when it is scanned. So the object itself is touched only
// once, and that can be prefetched.
#include "heap/marking.h"

#include "base/options.h"
#include "base/vector.h"
#include "heap/heap.h"
#include "heap/live_map.h"
#include "heap/object_walk.h"
#include "heap/references.h"
#include "heap/work_stack.h"
#include "model/loader.h"

// Objects wait in a queue of this length between their prefetch and their scan.
enum { PREFETCH_DISTANCE = 8 };

static struct {
    WorkStack objects;
    VECTOR(Loader *) loaders;  // Marked, with their roots not yet visited.
} marking;

static ALWAYS_INLINE void mark_object(WorkStack *objects, Object *object) {
    if (!object || live_map_test(object)) return;
    live_map_set(object);
    work_stack_push(objects, object);
}

static ALWAYS_INLINE void mark_slots(bool narrow, char *start, char *end, void *objects) {
    for (char *slot = work_stack_slice(objects, start, end); slot != start;) {
        slot -= slot_size(narrow);
        mark_object(objects, slot_load(narrow, slot));
    }
}

static void mark_root(Object **slot, UNUSED void *context) { mark_object(&marking.objects, *slot); }

static NOINLINE void mark_loader(Loader *loader) {
    if (!loader || loader->marked) return;
    loader->marked = true;
    VECTOR_PUSH(&marking.loaders, loader);
}

static ALWAYS_INLINE void scan(bool narrow, WorkStack *objects, Object *object) {
    const Class *class = class_of(object);
    live_map_set_range(object, object_size_as(object, class));
    if (UNLIKELY(!class->loader->marked)) mark_loader(class->loader);
    object_visit_strong(narrow, object, class, mark_slots, objects);

    if (UNLIKELY(class->kind == KIND_REFERENCE)) {
        Object *referent = slot_load(narrow, referent_slot(object));
        if (referent && !live_map_test(referent) && !references_discover(object)) mark_object(objects, referent);
    } else if (UNLIKELY(class->kind == KIND_MIRROR)) {
        if (mirror_class(object)) mark_loader(mirror_class(object)->loader);
    } else if (UNLIKELY(class->kind == KIND_LOADER)) {
        mark_loader(class_loader_record(object));
    }
}

static ALWAYS_INLINE void drain_objects_as(bool narrow) {
    WorkStack objects = marking.objects;
    Object *queue[PREFETCH_DISTANCE];
    size_t added = 0, taken = 0;
    for (;;) {
        while (added - taken < PREFETCH_DISTANCE && !work_stack_is_empty(&objects)) {
            char *entry = work_stack_pop(&objects);
            if (UNLIKELY(work_is_run(entry))) {
                mark_slots(narrow, work_run_start(entry), work_stack_pop(&objects), &objects);
                continue;
            }
            __builtin_prefetch(entry);
            queue[added++ % PREFETCH_DISTANCE] = (Object *)entry;
        }
        if (added == taken) break;
        scan(narrow, &objects, queue[taken++ % PREFETCH_DISTANCE]);
    }
    marking.objects = objects;
}

static void drain(void) {
    do {
        while (marking.loaders.count) root_set_visit(&VECTOR_POP(&marking.loaders)->roots, mark_root, NULL);
        references_are_narrow() ? drain_objects_as(true) : drain_objects_as(false);
    } while (marking.loaders.count);
}

static Object *if_reached(Object *object) { return live_map_test(object) ? object : NULL; }

static Object *reach(Object *object) {
    mark_object(&marking.objects, object);
    drain();
    return object;
}

static void mark_loaders_in_use(void) {
    for (Loader *loader = first_loader(); loader; loader = loader->next) {
        loader->marked = false;
        bool awaits_its_class = !*loader->holder;  // A hidden class that has no mirror yet.
        if (loader->permanent || awaits_its_class || !options.class_unloading) mark_loader(loader);
    }
    FOR_EACH_THREAD(thread) thread_visit_loaders(thread, mark_loader);
}

void mark_live_objects(bool clear_soft_references) {
    marking.objects = work_stack_open(heap_used());
    references_begin(clear_soft_references);
    mark_loaders_in_use();
    roots_visit_strong(ROOTS_ALL, mark_root, NULL);
    drain();
    references_process(&(Tracer){.if_reached = if_reached, .reach = reach, .scope = ROOTS_ALL});
    VECTOR_FREE(&marking.loaders);
    work_stack_close();
}
