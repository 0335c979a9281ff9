#include "compiler/recall.h"

#include "compiler/facts.h"
#include "compiler/hooks.h"

struct Recalled {
    struct Recalled *next;
    const Method *method;
    MethodProfile *copy;  // NULL if no counts were saved.
};

// Unlike a method's own profile, a copy does not hear of classes that are unloaded.
static Class *keep(Class *class, void *compilation) {
    keep_loaded(compilation, class);
    return class;
}

static MethodProfile *recall_copy(Compilation *compilation, Method *method) {
    for (struct Recalled *recalled = compilation->recalled; recalled; recalled = recalled->next)
        if (recalled->method == method) return recalled->copy;

    struct Recalled *recalled = ARENA_NEW(compilation->arena, struct Recalled);
    *recalled = (struct Recalled){compilation->recalled, method, NULL};
    compilation->recalled = recalled;
    if (compilation->level == CODE_LEVEL_FULL)
        recalled->copy = compiler_hooks.recall_counts(method, compilation->arena);
    else if (method == compilation->method)
        compiler_hooks.recall_traps(method);
    if (recalled->copy) profile_map_classes(recalled->copy, keep, compilation);
    return recalled->copy;
}

MethodProfile *recall_profile(Compilation *compilation, Method *method) {
    MethodProfile *copy = uses_earlier_runs() ? recall_copy(compilation, method) : NULL;
    return copy ? copy : LOAD_ACQUIRE(&method->profile);
}

bool was_ever_trapped(Method *method, uint32_t bci, TrapReason reason) {
    if (!profile_has_trap(method->profile, bci, reason) && uses_earlier_runs()) compiler_hooks.recall_traps(method);
    return profile_has_trap(method->profile, bci, reason);
}
