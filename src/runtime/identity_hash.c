#include "runtime/identity_hash.h"

#include "base/hash.h"
#include "model/class.h"
#include "model/loader.h"
#include "model/module.h"

// Programs print hash tables in the order of these, so runs that do the same should draw the same. Each thread has a
// sequence for the program, seeded by the thread that started it, and another for the draws that depend on timing or on
// the cache: those of the VM, and those for objects that the library keeps to itself.
static __thread struct { uint64_t repeatable, incidental; } hash_states __attribute__((tls_model("initial-exec")));

// Marsaglia's xorshift.
static uint64_t draw(uint64_t *sequence) {
    static uint64_t unseeded_count;
    uint64_t state = *sequence;
    if (UNLIKELY(!state)) state = hash_integer(__atomic_add_fetch(&unseeded_count, 1, __ATOMIC_RELAXED));
    state ^= state << 13;
    state ^= state >> 7;
    return *sequence = state ^ state << 17;
}

static uint64_t *sequence_for(const Object *object) {
    const Class *class = class_of(object);
    bool is_internal = class->loader == boot_loader && class->file &&
                       !(class->access_flags & ACC_PUBLIC && class->package->exported_to_all);
    return is_internal ? &hash_states.incidental : &hash_states.repeatable;
}

static int32_t assign_hash(Object *object, uint64_t *sequence) {
    uint32_t hash = (uint32_t)(draw(sequence) >> (64 - MARK_HASH_BITS)), mark = LOAD_RELAXED(&object->mark);
    hash += !hash;
    while (!(mark >> MARK_HASH_SHIFT))
        if (COMPARE_AND_SET(&object->mark, &mark, mark | hash << MARK_HASH_SHIFT)) return (int32_t)hash;
    return (int32_t)(mark >> MARK_HASH_SHIFT);
}

int32_t identity_hash_assign(Object *object) { return assign_hash(object, sequence_for(object)); }
int32_t incidental_identity_hash(Object *object) { return assign_hash(object, &hash_states.incidental); }

// Whether a later join inflates the thread's monitor, and so hashes it, is a matter of timing.
uint64_t identity_hash_seed_for(Object *java_thread) {
    identity_hash(java_thread);
    return hash_integer(draw(sequence_for(java_thread)));
}

void identity_hashes_restart(uint64_t seed) { hash_states.repeatable = seed; }
