#include "compiler/installation.h"

#include "base/pointer_map.h"
#include "code/code_cache.h"
#include "compiler/code_log.h"
#include "compiler/compile.h"
#include "compiler/invalidation.h"
#include "interpreter/interpreter.h"
#include "model/library.h"
#include "model/loader.h"
#include "runtime/hierarchy.h"
#include "thread/safepoint.h"

// Stopping the world pays once this much can be freed, and this share of all code.
enum { MIN_RECLAIMED_SIZE = 128 * 1024, RECLAIMED_SHARE = 16 };

static struct {
    VECTOR(Code *) all;
    size_t retired_size;  // Since dead code was last reclaimed.
    uint32_t last_id;
} installed;

// Retiring and freeing.

Code *find_loop_code(const MethodRecord *record, int32_t bci) {
    VECTOR_FOR_EACH(&record->loop_code, code) {
        if ((*code)->osr_bci == bci) return *code;
    }
    return NULL;
}

static void unlink_code(Code *code) {
    Method *method = code->method;
    if (code->osr_bci != NOT_OSR) {
        MethodRecord *record = method_record(method);
        for (uint32_t index = 0; index < record->loop_code.count; index++)
            if (record->loop_code.items[index] == code) VECTOR_REMOVE(&record->loop_code, index);
    } else if (method->entry == code_entry(code)) {
        method->code = 0;
        STORE_RELEASE(&method->entry, (const void *)interpreter_entry);
    }
}

bool retire_code(Code *code, CodeState state) {
    bool was_in_use = code->state == CODE_IN_USE;
    code->state = (uint8_t)MAXIMUM(code->state, state);
    if (!was_in_use) return false;
    unlink_code(code);
    installed.retired_size += code->size;
    return true;
}

static void free_code_where(bool (*is_dead)(const Code *code)) {
    forget_dependencies_where(is_dead);
    uint32_t kept = 0;
    VECTOR_FOR_EACH(&installed.all, each) {
        Code *code = *each;
        if (!is_dead(code)) {
            installed.all.items[kept++] = code;
            continue;
        }
        retire_code(code, CODE_INVALID);
        for (uint32_t index = 0; index < code->root_count; index++) root_release(low_pointer(code_roots(code)[index]));
        code_cache_free(code);
    }
    installed.all.count = kept;
}

static bool refers_to_dying_loader(const Code *code) {
    for (uint32_t index = 0; index < code->loader_count; index++)
        if (!loader_survives(low_pointer(code_loaders(code)[index]))) return true;
    return false;
}

void free_code_of_dead_loaders(void) { free_code_where(refers_to_dying_loader); }

static bool is_unreachable(const Code *code) { return code->state != CODE_IN_USE && !code->is_on_stack; }

static void reclaim_dead_code(UNUSED void *context) {
    MUTEX_SCOPE(&compiler_lock);
    VECTOR_FOR_EACH(&installed.all, code) {
        if ((*code)->is_on_stack) (*code)->is_on_stack = false;
    }
    FOR_EACH_THREAD(thread) {
        for (PhysicalFrame frame = physical_frame_top(thread); frame.header; physical_frame_next(&frame))
            if (frame.code && frame.code->state != CODE_IN_USE) frame.code->is_on_stack = true;
    }
    free_code_where(is_unreachable);
    installed.retired_size = 0;
}

// What is still hot comes back within moments, which is the cheapest way to learn what that is. Stubs stay,
// since no frame shows that a call will return to one.
static void evict_all_code(void *context) {
    mutex_lock(&compiler_lock);
    VECTOR_FOR_EACH(&installed.all, code) {
        if (!method_is_native((*code)->method)) retire_code(*code, CODE_REPLACED);
    }
    mutex_unlock(&compiler_lock);
    reclaim_dead_code(context);
}

// Installing.

// What an image refers to.
typedef struct {
    VECTOR(Loader *) loaders;  // Those that can die, the method's own first.
    PointerMap roots;          // From the image's root slots to the code's.
} Holdings;

static void hold_class(Holdings *holdings, const Class *class) {
    if (!class || class->loader->permanent) return;
    VECTOR_FOR_EACH(&holdings->loaders, loader) {
        if (*loader == class->loader) return;
    }
    VECTOR_PUSH(&holdings->loaders, class->loader);
}

static void hold_object(Holdings *holdings, Object *const *slot) {
    const Class *class = class_of(*slot);
    hold_class(holdings, class->kind == KIND_MIRROR ? mirror_class(*slot) : class);
    pointer_map_put(&holdings->roots, slot, (void *)slot);
}

static void find_holdings(Holdings *holdings, const CodeImage *image) {
    hold_class(holdings, image->method->holder);
    for (const Relocation *each = image->relocations; each != image->relocations + image->relocation_count; each++) {
        if (each->kind == TARGET_CLASS) hold_class(holdings, each->target);
        if (each->kind == TARGET_METHOD) hold_class(holdings, ((const Method *)each->target)->holder);
        if (each->kind == TARGET_OBJECT) hold_object(holdings, each->target);
    }
    for (const Dependency *each = image->dependencies; each != image->dependencies + image->dependency_count; each++) {
        if (each->kind == DEPENDS_ON_CALL_SITE_TARGET) {
            hold_object(holdings, each->call_site);
            hold_object(holdings, each->target);
            continue;
        }
        hold_class(holdings, each->context);
        if (each->kind == DEPENDS_ON_ONE_IMPLEMENTOR) hold_class(holdings, each->class);
        if (each->kind == DEPENDS_ON_ONE_METHOD) hold_class(holdings, each->method->holder);
    }
}

// The roots go to a loader that can die, so that a library method's code does not keep an application's classes alive.
static void make_roots(Holdings *holdings) {
    RootSet *set = &(holdings->loaders.count ? holdings->loaders.items[0] : boot_loader)->roots;
    POINTER_MAP_FOR_EACH(&holdings->roots, entry) entry->value = root_new(set, *(Object *const *)entry->key);
}

static Code *copy_image(const CodeImage *image, const Holdings *holdings) {
    AUTO_FREE Relocation *relocations = checked_calloc(image->relocation_count + 1, sizeof(Relocation));
    for (uint32_t index = 0; index < image->relocation_count; index++) {
        Relocation relocation = image->relocations[index];
        if (relocation.kind == TARGET_OBJECT) relocation.target = pointer_map_get(&holdings->roots, relocation.target);
        relocations[index] = relocation;
    }
    CodeImage rooted = *image;
    rooted.relocations = relocations;
    Code *code = code_from_image(&rooted, holdings->roots.count, holdings->loaders.count);
    if (!code) return NULL;

    LowAddress *next = code_roots(code);
    POINTER_MAP_FOR_EACH(&holdings->roots, entry) *next++ = low_address(entry->value);
    VECTOR_FOR_EACH(&holdings->loaders, loader) *next++ = low_address(*loader);
    return code;
}

static void publish(Code *code, const CodeImage *image, const Holdings *holdings) {
    MUTEX_SCOPE(&compiler_lock);
    code->id = ++installed.last_id;
    VECTOR_PUSH(&installed.all, code);
    for (uint32_t index = 0; index < image->dependency_count; index++) {
        Dependency dependency = image->dependencies[index];
        if (dependency.kind == DEPENDS_ON_CALL_SITE_TARGET) {
            dependency.call_site = pointer_map_get(&holdings->roots, dependency.call_site);
            dependency.target = pointer_map_get(&holdings->roots, dependency.target);
        }
        add_dependency(code, dependency);
    }

    Method *method = code->method;
    MethodRecord *record = method_record(method);
    Code *replaced = code->osr_bci == NOT_OSR ? method_code(method) : find_loop_code(record, code->osr_bci);
    if (code->osr_bci == NOT_OSR) {
        // A native method keeps no `code`, since the interpreter is better off calling it itself.
        if (!method_is_native(method)) method->code = low_address(code);
        STORE_RELEASE(&method->entry, code_entry(code));
    } else {
        VECTOR_PUSH(&record->loop_code, code);
    }
    if (replaced) retire_code(replaced, CODE_REPLACED);
}

static Code *place_code(const CodeImage *image) {
    Holdings holdings = {0};
    find_holdings(&holdings, image);
    make_roots(&holdings);
    Code *code = copy_image(image, &holdings);
    if (code) {
        log_new_code(code, image->instruction_size);
        publish(code, image, &holdings);
    } else {
        POINTER_MAP_FOR_EACH(&holdings.roots, entry) root_release(entry->value);
    }
    VECTOR_FREE(&holdings.loaders);
    pointer_map_free(&holdings.roots);
    return code;
}

static bool dependencies_hold(const CodeImage *image) {
    for (uint32_t index = 0; index < image->dependency_count; index++)
        if (!dependency_holds(&image->dependencies[index])) return false;
    return true;
}

static bool is_worth_reclaiming(void) {
    size_t retired = LOAD_RELAXED(&installed.retired_size);
    return retired >= MIN_RECLAIMED_SIZE && retired >= code_cache_usage().used / RECLAIMED_SHARE;
}

Code *install_code(Thread *thread, const CodeImage *image) {
    if (is_worth_reclaiming()) stop_the_world(thread, reclaim_dead_code, NULL);

    bool has_dependencies = image->dependency_count > 0;
    if (has_dependencies) hierarchy_lock(thread);
    bool is_valid = dependencies_hold(image);
    Code *code = is_valid ? place_code(image) : NULL;
    if (has_dependencies) hierarchy_unlock();

    if (is_valid && !code) stop_the_world(thread, evict_all_code, NULL);
    return code;
}
