#include "heap/marking.h"

#include "base/options.h"
#include "heap/heap.h"
#include "heap/layout.h"
#include "heap/marking_loop.h"
#include "heap/workers.h"

typedef struct Marking {
    int workers;
    Discovery discovery;
    RootScan roots;
} Marking;

static ALWAYS_INLINE bool is_subject(const Object *object) { return is_collected(object); }
static ALWAYS_INLINE void note_marked(UNUSED Marker *marker, UNUSED Object *object, UNUSED size_t size) {}

static Marker marker_of(Marking *marking, int worker, bool is_shared) {
    return (Marker){&pause_work.stacks[worker], pause_map, &marking->discovery, worker, is_shared};
}

static void drain(Marker *marker) {
    while (!work_stack_is_empty(marker->stack)) {
        marker_drain(marker);
        work_stack_share(marker->stack);
    }
}

static Object *if_reached(Object *object, void *marker) { return is_unmarked(marker, object) ? NULL : object; }

static Object *reach(Object *object, void *marker) {
    marker_push(marker, object);
    drain(marker);
    return object;
}

static void mark_root(Object **slot, void *marker) { reach(*slot, marker); }
static void mark_loader(Loader *loader, void *marker) { marker_push_loader(marker, loader); }

static void trace(int worker, void *context) {
    Marking *marking = context;
    Marker marker = marker_of(marking, worker, marking->workers > 1);
    work_stack_join(marker.stack);
    root_scan_visit(&marking->roots, mark_root, &marker);
    do drain(&marker);
    while (work_stack_steal(marker.stack));
}

static void set_marked(Loader *loader) { loader->marked = true; }

void loaders_visit_in_use(void (*visit)(Loader *loader, void *context), void *context) {
    for (Loader *loader = first_loader(); loader; loader = loader->next) {
        bool awaits_its_class = !*loader->holder;  // A hidden class that has no mirror yet.
        loader->marked = loader->permanent || awaits_its_class || !options.class_unloading;
    }
    FOR_EACH_THREAD(thread) thread_visit_loaders(thread, set_marked);
    for (Loader *loader = first_loader(); loader; loader = loader->next) {
        if (!loader->marked) continue;
        loader->marked = false;
        visit(loader, context);
    }
}

void mark_live_objects(int workers, bool clear_soft_references) {
    Marking marking = {workers, references_begin(workers, clear_soft_references),
                       root_scan_open(ROOTS_STRONG, ROOTS_ALL)};
    work_pool_open(&pause_work, workers, heap_used() + metaspace_committed());
    Marker first = marker_of(&marking, 0, false);
    loaders_visit_in_use(mark_loader, &first);
    workers_run(workers, trace, &marking);
    references_process(&marking.discovery, &(Tracer){if_reached, reach, &first, ROOTS_ALL});
    work_pool_close(&pause_work);
}
