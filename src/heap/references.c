#include "heap/references.h"

#include "base/options.h"
#include "base/vector.h"
#include "heap/object_walk.h"
#include "heap/workers.h"
#include "thread/safepoint.h"

typedef VECTOR(Object *) ReferenceList;

typedef struct CACHE_LINE_ALIGNED Discovered {
    ReferenceList by_strength[REFERENCE_PHANTOM + 1];
} Discovered;

#define FOR_EACH_DISCOVERED(discovery, strength, each)               \
    for (int worker_ = 0; worker_ < (discovery)->workers; worker_++) \
    VECTOR_FOR_EACH(&(discovery)->lists[worker_].by_strength[strength], each)

// A soft reference counts as strong until it has gone unused for its lifetime, which shrinks as the heap fills.
static int64_t soft_clock, soft_lifetime;

static struct {
    Object *head;
    uint32_t signal;  // A futex word, which changes when a collection leaves the list not empty.
} pending;

Discovery references_begin(int workers, bool clear_soft) {
    return (Discovery){workers_allocate(workers, sizeof(Discovered)), workers, .is_open = true,
                       .clears_soft = clear_soft};
}

static bool soft_reference_has_expired(const Object *reference) {
    int64_t last_used = PRIMITIVE_FIELD(int64_t, reference, OFFSET_OF(soft_reference, timestamp));
    return soft_clock - last_used > soft_lifetime;
}

bool references_discover(Discovery *discovery, int worker, Object *reference) {
    ReferenceStrength strength = class_of(reference)->strength;
    if (!discovery->is_open || strength == REFERENCE_NONE) return false;
    if (strength == REFERENCE_SOFT && !discovery->clears_soft && !soft_reference_has_expired(reference)) return false;
    if (strength == REFERENCE_FINAL && load_reference(reference, OFFSET_OF(reference, next))) return false;
    VECTOR_PUSH(&discovery->lists[worker].by_strength[strength], reference);
    return true;
}

void references_abandon(Discovery *discovery) {
    for (int worker = 0; worker < discovery->workers; worker++)
        for (int strength = 0; strength <= REFERENCE_PHANTOM; strength++)
            VECTOR_FREE(&discovery->lists[worker].by_strength[strength]);
    free(discovery->lists);
    *discovery = (Discovery){0};
}

static Object *referent_of(const Object *reference) {
    return load_reference(reference, OFFSET_OF(reference, referent));
}

// The card is marked because the Reference may have been promoted and the value not.
static void set_field(Object *reference, uint32_t offset, Object *value) {
    char *slot = (char *)reference + offset;
    slot_store(references_are_narrow(), slot, value);
    if (value) card_mark(slot);
}

static void make_pending(Object *reference) {
    set_field(reference, OFFSET_OF(reference, discovered), pending.head);
    pending.head = reference;
}

// Under a concurrent trace the program may have cleared a Reference since it was discovered.
static void clear_unreached(Discovery *discovery, ReferenceStrength strength, const Tracer *tracer) {
    FOR_EACH_DISCOVERED(discovery, strength, each) {
        if (!referent_of(*each)) continue;
        Object *referent = tracer->if_reached(referent_of(*each), tracer->context);
        set_field(*each, OFFSET_OF(reference, referent), referent);
        if (!referent) make_pending(*each);
    }
}

// All are judged before any is revived, so that finalizable objects which refer to each other are finalized together.
static void revive_unreached(Discovery *discovery, const Tracer *tracer) {
    FOR_EACH_DISCOVERED(discovery, REFERENCE_FINAL, each) {
        if (tracer->if_reached(referent_of(*each), tracer->context)) continue;
        set_field(*each, OFFSET_OF(reference, next), *each);
        make_pending(*each);
    }
    FOR_EACH_DISCOVERED(discovery, REFERENCE_FINAL, each) {
        set_field(*each, OFFSET_OF(reference, referent), tracer->reach(referent_of(*each), tracer->context));
    }
}

static void update_weak_root(Object **slot, void *context) {
    const Tracer *tracer = context;
    *slot = tracer->if_reached(*slot, tracer->context);
}

void references_process(Discovery *discovery, const Tracer *tracer) {
    // A Reference that only a finalizable object reaches keeps its referent for this collection.
    discovery->is_open = false;
    clear_unreached(discovery, REFERENCE_SOFT, tracer);
    clear_unreached(discovery, REFERENCE_WEAK, tracer);
    revive_unreached(discovery, tracer);
    clear_unreached(discovery, REFERENCE_PHANTOM, tracer);
    roots_visit(ROOTS_WEAK, tracer->scope, update_weak_root, (void *)tracer);
    references_abandon(discovery);
}

void references_end(int64_t now_milliseconds, size_t free_bytes) {
    const Class *soft = library.soft_reference;
    if (soft && class_is_initialized(soft)) {
        soft_clock = now_milliseconds;
        soft_lifetime = (int64_t)(free_bytes / MB) * options.soft_ref_lru_policy_ms_per_mb;
        PRIMITIVE_FIELD(int64_t, class_mirror(soft), OFFSET_OF(soft_reference, clock)) = now_milliseconds;
    }
    if (pending.head) {
        STORE_RELEASE(&pending.signal, pending.signal + 1);
        os_futex_wake_all(&pending.signal);
    }
}

void references_visit_pending(RootVisitor visit, void *context) {
    if (pending.head) visit(&pending.head, context);
}

bool references_are_pending(void) { return LOAD_ACQUIRE(&pending.head) != NULL; }

Object *references_take_pending(void) { return __atomic_exchange_n(&pending.head, NULL, __ATOMIC_ACQ_REL); }

void references_await_pending(Thread *thread) {
    while (!references_are_pending()) {
        uint32_t signal = LOAD_ACQUIRE(&pending.signal);  // No collection can come between the test and this.
        thread_leave_running(thread, THREAD_BLOCKED);
        os_futex_wait(&pending.signal, signal, -1);
        thread_enter_running(thread);
    }
}
