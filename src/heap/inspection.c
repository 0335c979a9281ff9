#include "heap/inspection.h"

#include "heap/collection.h"
#include "heap/generations.h"

typedef struct Inspection {
    void (*visit)(Object *object, void *context);
    void *context;
} Inspection;

static void walk_spaces(void *context) {
    const Inspection *inspection = context;
    FOR_EACH_SPACE(space) { SPACE_FOR_EACH_OBJECT(space, object) inspection->visit(object, inspection->context); }
}

void heap_visit_objects(Thread *thread, void (*visit)(Object *object, void *context), void *context) {
    if (!collection_lock(thread)) return;
    collection_run(thread, walk_spaces, &(Inspection){visit, context});
    collection_unlock();
}
