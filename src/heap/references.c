#include "heap/references.h"

#include "base/options.h"
#include "base/vector.h"
#include "heap/object_walk.h"
#include "thread/safepoint.h"

typedef VECTOR(Object *) ReferenceList;

static struct {
    bool discovering;
    ReferenceList discovered[REFERENCE_PHANTOM + 1];  // By strength.

    // A soft reference counts as strong until it has gone unused for its lifetime, which shrinks as the heap fills.
    bool clear_soft;
    int64_t clock, soft_lifetime;
} processor;

static struct {
    Object *head;
    uint32_t signal;  // A futex word, which changes when a collection leaves the list not empty.
} pending;

void references_begin(bool clear_soft) {
    processor.discovering = true;
    processor.clear_soft = clear_soft;
}

static bool soft_reference_has_expired(const Object *reference) {
    int64_t last_used = PRIMITIVE_FIELD(int64_t, reference, OFFSET_OF(soft_reference, timestamp));
    return processor.clear_soft || processor.clock - last_used > processor.soft_lifetime;
}

bool references_discover(Object *reference) {
    ReferenceStrength strength = class_of(reference)->strength;
    if (!processor.discovering || strength == REFERENCE_NONE) return false;
    if (strength == REFERENCE_SOFT && !soft_reference_has_expired(reference)) return false;
    if (strength == REFERENCE_FINAL && load_reference(reference, OFFSET_OF(reference, next))) return false;
    VECTOR_PUSH(&processor.discovered[strength], reference);
    return true;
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

static void clear_unreached(ReferenceList *list, const Tracer *tracer) {
    VECTOR_FOR_EACH(list, each) {
        Object *referent = tracer->if_reached(referent_of(*each));
        set_field(*each, OFFSET_OF(reference, referent), referent);
        if (!referent) make_pending(*each);
    }
    VECTOR_FREE(list);
}

// All are judged before any is revived, so that finalizable objects which refer to each other are finalized together.
static void revive_unreached(ReferenceList *list, const Tracer *tracer) {
    VECTOR_FOR_EACH(list, each) {
        if (tracer->if_reached(referent_of(*each))) continue;
        set_field(*each, OFFSET_OF(reference, next), *each);
        make_pending(*each);
    }
    VECTOR_FOR_EACH(list, each) set_field(*each, OFFSET_OF(reference, referent), tracer->reach(referent_of(*each)));
    VECTOR_FREE(list);
}

static void update_weak_root(Object **slot, void *tracer) { *slot = ((const Tracer *)tracer)->if_reached(*slot); }

void references_process(const Tracer *tracer) {
    // A Reference that only a finalizable object reaches keeps its referent for this collection.
    processor.discovering = false;
    clear_unreached(&processor.discovered[REFERENCE_SOFT], tracer);
    clear_unreached(&processor.discovered[REFERENCE_WEAK], tracer);
    revive_unreached(&processor.discovered[REFERENCE_FINAL], tracer);
    clear_unreached(&processor.discovered[REFERENCE_PHANTOM], tracer);
    roots_visit_weak(tracer->scope, update_weak_root, (void *)tracer);
}

void references_end(int64_t now_milliseconds, size_t free_bytes) {
    const Class *soft = library.soft_reference;
    if (soft && class_is_initialized(soft)) {
        processor.clock = now_milliseconds;
        processor.soft_lifetime = (int64_t)(free_bytes / MB) * options.soft_ref_lru_policy_ms_per_mb;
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
