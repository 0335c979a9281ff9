#include "heap/roots.h"

#include "heap/collector.h"
#include "heap/invisible/invisible.h"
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
        root_set_visit_recent(set, visit, context, collector->is_young);
}

static void visit_sets(const RootSetList *list, RootScope scope, RootVisitor visit, void *context) {
    for (uint32_t index = 0; index < list->count; index++) visit_set(list->sets[index], scope, visit, context);
}

// Besides these, each thread and each loader is a part.
enum { PART_VM = 1, PART_INVISIBLE = 2, PART_WEAK = 4 };

RootScan root_scan_open(RootKinds kinds, RootScope scope) {
    return (RootScan){
        .scope = scope,
        .untaken_parts = (kinds & ROOTS_STRONG ? PART_VM | PART_INVISIBLE : 0) | (kinds & ROOTS_WEAK ? PART_WEAK : 0),
        .next_thread = kinds & ROOTS_STRONG ? first_thread : NULL,
        .next_loader = kinds & ROOTS_LOADERS ? first_loader() : NULL,
    };
}

static bool take_part(RootScan *scan, uint32_t part) {
    return __atomic_fetch_and(&scan->untaken_parts, ~part, __ATOMIC_RELAXED) & part;
}

static Thread *take_thread(RootScan *scan) {
    Thread *thread = LOAD_RELAXED(&scan->next_thread);
    while (thread && !COMPARE_AND_SET(&scan->next_thread, &thread, thread->next)) continue;
    return thread;
}

// Most loaders are those of lambdas, with little to visit, so they are taken several at a time: [*first, *end).
static bool take_loaders(RootScan *scan, Loader **first, Loader **end) {
    enum { BATCH = 32 };
    *first = LOAD_RELAXED(&scan->next_loader);
    do {
        *end = *first;
        for (int count = 0; *end && count < BATCH; count++) *end = (*end)->next;
    } while (*first && !COMPARE_AND_SET(&scan->next_loader, first, *end));
    return *first;
}

void root_scan_visit(RootScan *scan, RootVisitor visit, void *context) {
    RootScope scope = scan->scope;
    for (Thread *thread; (thread = take_thread(scan));) thread_visit_roots(thread, visit, context);
    if (take_part(scan, PART_VM)) {
        if (heap_hooks.visit_monitors) heap_hooks.visit_monitors(visit, context);
        visit_sets(&strong_sets, scope, visit, context);
        references_visit_pending(visit, context);
    }
    if (take_part(scan, PART_INVISIBLE)) invisible_visit_roots(scope, visit, context);
    for (Loader *loader, *end; take_loaders(scan, &loader, &end);)
        for (; loader != end; loader = loader->next)
            if (scope != ROOTS_MARKED || loader_survives(loader)) visit_set(&loader->roots, scope, visit, context);
    if (take_part(scan, PART_WEAK)) visit_sets(&weak_sets, scope, visit, context);
}

void roots_visit(RootKinds kinds, RootScope scope, RootVisitor visit, void *context) {
    RootScan scan = root_scan_open(kinds, scope);
    root_scan_visit(&scan, visit, context);
}

void roots_may_all_be_young(void) {
    for (uint32_t index = 0; index < strong_sets.count; index++) root_set_make_recent(strong_sets.sets[index]);
    for (uint32_t index = 0; index < weak_sets.count; index++) root_set_make_recent(weak_sets.sets[index]);
    for (Loader *loader = first_loader(); loader; loader = loader->next) root_set_make_recent(&loader->roots);
}
