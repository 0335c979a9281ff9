#include "compiler/installation.h"

#include "base/pointer_map.h"
#include "code/code_cache.h"
#include "compiler/code_log.h"
#include "compiler/compile.h"
#include "compiler/invalidation.h"
#include "compiler/perf_map.h"
#include "interpreter/interpreter.h"
#include "model/library.h"
#include "model/loader.h"
#include "runtime/hierarchy.h"
#include "thread/safepoint.h"

// Stopping the world pays once this much can be freed, and this share of all code.
enum { MIN_RECLAIMED_SIZE = 128 * 1024, RECLAIMED_SHARE = 16 };

// Code is watched while only this share of the cache is left, and an eviction frees at least this share of all code.
enum { WATCHED_SHARE = 4, EVICTED_SHARE = 4 };

static struct {
    VECTOR(Code *) all;   // The oldest first.
    size_t retired_size;  // Since dead code was last reclaimed.
    uint32_t last_id;
    bool is_watching;  // Code has been made idle since the last eviction.
    bool has_watched;  // At any time.
} installed;

// Retiring and freeing.

Code *find_loop_code(const MethodRecord *record, int32_t bci) {
    VECTOR_FOR_EACH(&record->loop_code, code) {
        if ((*code)->osr_bci == bci) return *code;
    }
    return NULL;
}

static void set_method_code(Method *method, Code *code) {
    // A native method keeps no `code`, since the interpreter is better off calling it itself.
    if (!method_is_native(method)) method->code = low_address(code);
    STORE_RELEASE(&method->entry, code ? code_entry(code) : interpreter_entry);
}

static void unlink_code(Code *code) {
    Method *method = code->method;
    if (code->osr_bci != NOT_OSR) {
        MethodRecord *record = method_record(method);
        for (uint32_t index = 0; index < record->loop_code.count; index++)
            if (record->loop_code.items[index] == code) VECTOR_REMOVE(&record->loop_code, index);
    } else if (code->is_idle) {
        method_record(method)->idle_code = NULL;
        method->hotness = method_initial_hotness;
    } else if (method->entry == code_entry(code)) {
        set_method_code(method, NULL);
        method->hotness = MINIMUM(method->hotness, method_initial_hotness);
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

void visit_installed_code(void (*visit)(Code *code, void *context), void *context) {
    VECTOR_FOR_EACH(&installed.all, code) visit(*code, context);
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

static void mark_code_on_stacks(void) {
    VECTOR_FOR_EACH(&installed.all, code) {
        if ((*code)->is_on_stack) (*code)->is_on_stack = false;
    }
    FOR_EACH_THREAD(thread) {
        for (PhysicalFrame frame = physical_frame_top(thread); frame.header; physical_frame_next(&frame))
            if (frame.code) frame.code->is_on_stack = true;
    }
}

static void free_unreachable_code(void) {
    free_code_where(is_unreachable);
    installed.retired_size = 0;
}

static void reclaim_dead_code(UNUSED void *context) {
    MUTEX_SCOPE(&compiler_lock);
    mark_code_on_stacks();
    free_unreachable_code();
}

// Evicting. Compiled code does not count its calls. So when the cache is nearly full, all code is made idle: the next
// call of each method goes to the interpreter, which reports it at once and so wakes the code. What is still idle when
// the cache is full is cold.

// Stubs stay, since no frame shows that a call will return to one.
static bool is_evictable(const Code *code) { return code->state == CODE_IN_USE && !method_is_native(code->method); }

static void watch_all_code(void) {
    MUTEX_SCOPE(&compiler_lock);
    if (installed.is_watching) return;
    installed.is_watching = installed.has_watched = true;
    VECTOR_FOR_EACH(&installed.all, each) {
        Code *code = *each;
        if (!is_evictable(code)) continue;
        code->is_idle = true;
        if (code->osr_bci != NOT_OSR) continue;
        method_record(code->method)->idle_code = code;
        code->method->hotness = 0;
        set_method_code(code->method, NULL);
    }
}

static void wake_idle_code(MethodRecord *record) {
    if (!record->idle_code) return;
    record->idle_code->is_idle = false;
    set_method_code(record->method, record->idle_code);
    record->idle_code = NULL;
}

bool wake_code(Method *method) {
    MUTEX_SCOPE(&compiler_lock);
    wake_idle_code(method_record(method));
    return method->code;
}

const void *find_loop_entry(Method *method, uint32_t bci, CodeLevel above) {
    MUTEX_SCOPE(&compiler_lock);
    Code *code = find_loop_code(method_record(method), (int32_t)bci);
    if (!code || code->level <= above) return NULL;
    if (code->is_idle) code->is_idle = false;  // A store beside instructions that are running would stall them.
    return code_entry(code);
}

// In the order in which code is given up. Quick code is cheaper to make again than full code.
typedef enum { WORTH_NOTHING, WORTH_LITTLE, WORTH_MUCH } Worth;

static Worth worth_of(const Code *code) {
    return code->is_idle ? WORTH_NOTHING : code->level == CODE_LEVEL_FULL ? WORTH_MUCH : WORTH_LITTLE;
}

// All idle code goes, and if that is too little, the oldest of the rest. Code that has a frame could not be freed.
static void evict_cold_code(UNUSED void *context) {
    MUTEX_SCOPE(&compiler_lock);
    mark_code_on_stacks();
    size_t wanted = code_cache_usage().used / EVICTED_SHARE, freed = 0;
    VECTOR_FOR_EACH(&installed.all, code) freed += is_unreachable(*code) ? (*code)->size : 0;
    for (Worth worth = WORTH_NOTHING; worth <= WORTH_MUCH; worth++) {
        VECTOR_FOR_EACH(&installed.all, each) {
            Code *code = *each;
            if (worth != WORTH_NOTHING && freed >= wanted) break;
            if (!is_evictable(code) || code->is_on_stack || worth_of(code) != worth) continue;
            log_retired_code(code, "the code cache is full");
            retire_code(code, CODE_REPLACED);
            freed += code->size;
        }
    }
    free_unreachable_code();
    installed.is_watching = false;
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
    CodeImage rooted = *image;
    AUTO_FREE Relocation *copies =
        holdings->roots.count ? checked_calloc(image->relocation_count + 1, sizeof *copies) : NULL;
    if (copies) rooted.relocations = copies;
    for (uint32_t index = 0; copies && index < image->relocation_count; index++) {
        Relocation relocation = image->relocations[index];
        if (relocation.kind == TARGET_OBJECT) relocation.target = pointer_map_get(&holdings->roots, relocation.target);
        copies[index] = relocation;
    }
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
    if (installed.has_watched) wake_idle_code(method_record(method));
    Code *replaced =
        code->osr_bci == NOT_OSR ? method_code(method) : find_loop_code(method_record(method), code->osr_bci);
    if (replaced && (replaced->level > code->level || code->level == CODE_LEVEL_STARTER))
        replaced = code;  // Another thread has got further meanwhile.
    else if (code->osr_bci == NOT_OSR)
        set_method_code(method, code);
    else
        VECTOR_PUSH(&method_record(method)->loop_code, code);
    if (replaced) retire_code(replaced, CODE_REPLACED);
}

static Code *place_code(const CodeImage *image) {
    Holdings holdings = {0};
    find_holdings(&holdings, image);
    make_roots(&holdings);
    Code *code = copy_image(image, &holdings);
    if (code) {
        perf_map_add(code);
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

static bool is_nearly_full(void) {
    CodeCacheUsage usage = code_cache_usage();
    return usage.capacity - usage.used < usage.capacity / WATCHED_SHARE;
}

// Returns false if there is no room. Else `code` is the result, or NULL if a dependency no longer holds.
static bool try_to_install(Thread *thread, const CodeImage *image, Code **code) {
    bool has_dependencies = image->dependency_count > 0;
    if (has_dependencies) hierarchy_lock(thread);
    bool is_valid = dependencies_hold(image);
    *code = is_valid ? place_code(image) : NULL;
    if (has_dependencies) hierarchy_unlock();
    return *code || !is_valid;
}

Code *install_code_if_room(UNUSED Thread *thread, const CodeImage *image) {
    return is_nearly_full() ? NULL : place_code(image);
}

Code *install_code(Thread *thread, const CodeImage *image) {
    if (is_worth_reclaiming()) stop_the_world(thread, reclaim_dead_code, NULL);
    if (is_nearly_full()) watch_all_code();
    Code *code;
    if (try_to_install(thread, image, &code)) return code;
    stop_the_world(thread, evict_cold_code, NULL);
    try_to_install(thread, image, &code);
    return code;
}
