// identity_hash.h: identity hashes. An object draws one when it is first asked, and keeps it in its mark.
//
// Invariant: a hash is never 0, which stands for none. Nothing here reaches a safepoint.
#pragma once

#include "model/object.h"

int32_t identity_hash_assign(Object *object);
// For the VM's own tables: leaves the hashes that the program will get for other objects as they would have been.
int32_t incidental_identity_hash(Object *object);

// A thread begins with the seed that its starter drew. The main thread restarts after the boot, whose draws depend on
// what it restored.
#define MAIN_HASH_SEED UINT64_C(0x2545F4914F6CDD1D)
uint64_t identity_hash_seed_for(Object *java_thread);
void identity_hashes_restart(uint64_t seed);

static inline int32_t identity_hash(Object *object) {
    int32_t hash = (int32_t)(LOAD_RELAXED(&object->mark) >> MARK_HASH_SHIFT);
    return LIKELY(hash) ? hash : identity_hash_assign(object);
}
