#include "compiler/invalidation.h"

#include "base/pointer_map.h"
#include "compiler/code_log.h"
#include "compiler/compile.h"
#include "compiler/installation.h"
#include "runtime/hierarchy.h"
#include "runtime/identity_hash.h"
#include "thread/frame_iterator.h"
#include "thread/safepoint.h"

typedef struct {
    Code *code;
    Dependency dependency;
} Dependent;

typedef VECTOR(Dependent) Dependents;

// From what can change to its Dependents. That is a Class or, since objects move, a call site's identity hash. A hash
// is made odd, unlike any Class.
static PointerMap dependents;

static const void *call_site_key(Object *call_site) {
    return (const void *)((uintptr_t)incidental_identity_hash(call_site) << 1 | 1);
}

void add_dependency(Code *code, Dependency dependency) {
    const void *key =
        dependency.kind == DEPENDS_ON_CALL_SITE_TARGET ? call_site_key(*dependency.call_site) : dependency.context;
    Dependents *list = pointer_map_get(&dependents, key);
    if (!list) pointer_map_put(&dependents, key, list = checked_calloc(1, sizeof *list));
    VECTOR_PUSH(list, (Dependent){code, dependency});
}

void forget_dependencies_where(bool (*is_dead)(const Code *code)) {
    PointerMap survivors = {0};
    POINTER_MAP_FOR_EACH(&dependents, entry) {
        Dependents *list = entry->value;
        for (uint32_t index = list->count; index-- > 0;)
            if (is_dead(list->items[index].code)) VECTOR_SWAP_REMOVE(list, index);
        if (list->count > 0) {
            pointer_map_put(&survivors, entry->key, list);
        } else {
            VECTOR_FREE(list);
            free(list);
        }
    }
    pointer_map_free(&dependents);
    dependents = survivors;
}

// Returns whether any code has become invalid.
static bool check_dependents(const void *key) {
    Dependents *list = pointer_map_get(&dependents, key);
    bool has_invalidated = false;
    for (uint32_t index = list ? list->count : 0; index-- > 0;) {
        Dependent dependent = list->items[index];
        if (dependency_holds(&dependent.dependency)) continue;
        VECTOR_SWAP_REMOVE(list, index);
        if (dependent.code->state == CODE_INVALID) continue;
        log_retired_code(dependent.code, "a dependency has failed");
        retire_code(dependent.code, CODE_INVALID);
        has_invalidated = true;
    }
    return has_invalidated;
}

static void invalidate_frames(void *least_state) {
    FOR_EACH_THREAD(thread) {
        for (PhysicalFrame frame = physical_frame_top(thread); frame.header; physical_frame_next(&frame))
            if (frame.code && frame.code->state >= *(CodeState *)least_state) compiled_frame_invalidate(&frame);
    }
}

void deoptimize_all_frames(Thread *thread) { stop_the_world(thread, invalidate_frames, &(CodeState){CODE_IN_USE}); }

static void deoptimize_invalid_frames(Thread *thread) {
    stop_the_world(thread, invalidate_frames, &(CodeState){CODE_INVALID});
}

typedef struct {
    bool (*is_affected)(const Code *code, void *context);
    void *context;
} CodeTest;

static void invalidate_if_affected(Code *code, void *context) {
    const CodeTest *test = context;
    if (code->state == CODE_INVALID || !test->is_affected(code, test->context)) return;
    log_retired_code(code, "an agent needs one of its methods");
    retire_code(code, CODE_INVALID);
    code->method->hotness = method_initial_hotness;
}

void invalidate_code_where(bool (*is_affected)(const Code *code, void *context), void *context) {
    MUTEX_SCOPE(&compiler_lock);
    visit_installed_code(invalidate_if_affected, &(CodeTest){is_affected, context});
    invalidate_frames(&(CodeState){CODE_INVALID});
}

void invalidate_for_new_class(Thread *thread, Class *class) {
    if (LOAD_RELAXED(&dependents.count) == 0) return;
    bool has_invalidated = false;
    mutex_lock(&compiler_lock);
    for (const Class *super = class->super; super; super = super->super) has_invalidated |= check_dependents(super);
    FOR_EACH_SECONDARY_SUPER(class, super) {
        if (class_is_interface(super)) has_invalidated |= check_dependents(super);
    }
    mutex_unlock(&compiler_lock);
    if (has_invalidated) deoptimize_invalid_frames(thread);
}

// The hierarchy's lock orders this after any installation that saw the old target.
void invalidate_for_call_site(Thread *thread, Object *call_site) {
    const void *key = call_site_key(call_site);
    hierarchy_lock(thread);
    mutex_lock(&compiler_lock);
    bool has_invalidated = check_dependents(key);
    mutex_unlock(&compiler_lock);
    if (has_invalidated) deoptimize_invalid_frames(thread);
    hierarchy_unlock();
}
