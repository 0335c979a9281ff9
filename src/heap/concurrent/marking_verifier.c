#include "heap/concurrent/marking_verifier.h"

#include "base/vector.h"
#include "heap/concurrent/marks.h"
#include "heap/concurrent/window_walk.h"
#include "heap/layout.h"
#include "heap/roots.h"

typedef struct Verification {
    VECTOR(Object *) pending;
    const Object *holder;  // NULL while the roots are visited.
} Verification;

static void reach(UNUSED char *slot, Object *object, void *context) {
    Verification *verification = context;
    if (!is_collected(object) || !live_map_mark(&pause_map, false, object, OBJECT_ALIGNMENT)) return;
    if (lacks_mark(object))
        FATAL("concurrent marking has missed the %s at %p, which is held by the %s at %p", class_of(object)->name,
              (void *)object, verification->holder ? class_of(verification->holder)->name : "root",
              verification->holder ? (void *)verification->holder : slot);
    VECTOR_PUSH(&verification->pending, object);
}

static void reach_root(Object **slot, void *context) { reach((char *)slot, *slot, context); }

static void check_loader(const Loader *loader, const Object *user) {
    if (loader && !loader_survives(loader))
        FATAL("concurrent marking has missed a loader that the %s at %p needs", class_of(user)->name, (void *)user);
}

void verify_marking(void) {
    Verification verification = {0};
    live_map_open(&pause_map);
    roots_visit(ROOTS_OF_EVERY_KIND, ROOTS_MARKED, reach_root, &verification);
    while (verification.pending.count) {
        Object *object = VECTOR_POP(&verification.pending);
        const Class *class = class_of(object);
        check_loader(class->loader, object);
        if (class->kind == KIND_MIRROR && mirror_class(object)) check_loader(mirror_class(object)->loader, object);
        if (class->kind == KIND_LOADER) check_loader(class_loader_record(object), object);
        verification.holder = object;
        window_visit((Window){heap_layout.start, heap_layout.end, reach, &verification}, object, class);
    }
    VECTOR_FREE(&verification.pending);
    live_map_clear(&pause_map);
}
