#include "heap/roots.h"

#include "heap/generations.h"
#include "heap/heap.h"
#include "heap/references.h"

typedef struct RootSetList {
    RootSet *sets[16];
    uint32_t count;
} RootSetList;

static RootSetList strong_sets, weak_sets;

// The caller is RUNNING or alone, so no collection sees the list between the two steps.
static void add_set(RootSetList *list, RootSet *set) {
    uint32_t index = __atomic_fetch_add(&list->count, 1, __ATOMIC_RELAXED);
    CHECK(index < COUNT_OF(list->sets));
    list->sets[index] = set;
}

void heap_add_strong_roots(RootSet *set) { add_set(&strong_sets, set); }
void heap_add_weak_roots(RootSet *set) { add_set(&weak_sets, set); }

static void visit_set(RootSet *set, RootScope scope, RootVisitor visit, void *context) {
    if (scope != ROOTS_YOUNG)
        root_set_visit(set, visit, context);
    else if (set->recent)
        root_set_visit_recent(set, visit, context, generations.young_start, generations.end);
}

static void visit_sets(const RootSetList *list, RootScope scope, RootVisitor visit, void *context) {
    for (uint32_t index = 0; index < list->count; index++) visit_set(list->sets[index], scope, visit, context);
}

void roots_visit_strong(RootScope scope, RootVisitor visit, void *context) {
    FOR_EACH_THREAD(thread) thread_visit_roots(thread, visit, context);
    if (heap_hooks.visit_monitors) heap_hooks.visit_monitors(visit, context);
    visit_sets(&strong_sets, scope, visit, context);
    references_visit_pending(visit, context);
}

void roots_visit_loaders(RootScope scope, RootVisitor visit, void *context) {
    for (Loader *loader = first_loader(); loader; loader = loader->next)
        if (scope != ROOTS_MARKED || loader_survives(loader)) visit_set(&loader->roots, scope, visit, context);
}

void roots_visit_weak(RootScope scope, RootVisitor visit, void *context) {
    visit_sets(&weak_sets, scope, visit, context);
}

void roots_visit_all(RootScope scope, RootVisitor visit, void *context) {
    roots_visit_strong(scope, visit, context);
    roots_visit_loaders(scope, visit, context);
    roots_visit_weak(scope, visit, context);
}
