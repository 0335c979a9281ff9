#include "cache/objects/core.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/options.h"
#include "base/vector.h"
#include "cache/objects/boot_layer.h"
#include "cache/objects/core_image.h"
#include "cache/objects/graph.h"
#include "cache/objects/preinitialization.h"
#include "cache/objects/prelinking.h"
#include "heap/heap.h"
#include "interpreter/interpreter.h"
#include "model/agents.h"
#include "runtime/assertions.h"
#include "runtime/hierarchy.h"
#include "runtime/hooks.h"
#include "runtime/loading.h"
#include "runtime/properties.h"

// Checking a program's core takes as long as loading a hundred classes, and rewriting it must soon stop. So it is
// extended only by this many classes, or by a sixteenth if that is more.
enum { LEAST_GROWTH = 100, LEAST_GROWTH_FRACTION = 16 };

#define ROOMY_HEAP_SIZE (24 * MB)
#define ROOMY_METASPACE_SIZE (64 * MB)

static struct {
    bool may_grow, is_restored, is_suspended;
    uint64_t key;
    uint32_t size;       // In classes; 0 without a core.
    uint32_t uncounted;  // The restored classes, until they are announced.
    uint8_t *plan;
    size_t plan_size;

    // What is told of classes and methods only once the core is complete, lest it leave this run's marks on them.
    RuntimeHooks runtime_hooks;
    InterpreterHooks interpreter_hooks;
} core;

static bool enables_any(const AssertionDirectives *directives) {
    VECTOR_FOR_EACH(directives, directive) {
        const char *name = directive->name;
        if (directive->is_enabled && (!strncmp(name, "java", 4) || !strncmp(name, "jdk", 3) ||
                                      !strncmp(name, "sun", 3) || !strncmp(name, "com.sun", strnlen(name, 7))))
            return true;
    }
    return false;
}

static const char *obstacle(void) {
    if (!options.cache_classes || !options.cache_objects) return "an option turns it off";
    if (agent_needs.sees_classes) return "an agent sees each class being loaded";
    if (options.bytecode_verification_local) return "the JDK's classes are to be verified";
    if (property_get("jdk.module.patch.0")) return "a module is patched";
    if (assertions.system_default || enables_any(&assertions.classes) || enables_any(&assertions.packages))
        return "the JDK's assertions are enabled";
    return NULL;
}

// A program's core may hold classes that this run does not need, which must not be what exhausts a tight limit.
static bool has_room_to_spare(void) {
    return heap_max_capacity() >= ROOMY_HEAP_SIZE &&
           (!options.max_metaspace_size || options.max_metaspace_size >= ROOMY_METASPACE_SIZE);
}

static uint32_t boot_class_count(void) { return boot_loader->dictionary.count; }

// A plan extends the core of just that size.
static uint64_t plan_key(void) { return hash_combine(core.key, core.size); }

static void suspend_hooks(void) {
    core.is_suspended = true;
    core.runtime_hooks = runtime_hooks;
    core.interpreter_hooks = interpreter_hooks;
    runtime_hooks.class_added = runtime_hooks.class_initialized = NULL;
    interpreter_hooks = (InterpreterHooks){0};
}

static void visit_oldest_first(Thread *thread, void (*visit)(Thread *thread, Class *class)) {
    VECTOR(Class *) newest_first = {0};
    for (Class *class = boot_loader->classes; class; class = class->next_in_loader)
        if (class->file) VECTOR_PUSH(&newest_first, class);
    while (newest_first.count) visit(thread, VECTOR_POP(&newest_first));
    VECTOR_FREE(&newest_first);
}

static void reset_methods(UNUSED Thread *thread, Class *class) {
    for (int index = 0; index < class->method_count; index++) interpreter_reset_method(&class->methods[index]);
}

static void announce(Thread *thread, Class *class) {
    if (core.uncounted) {
        core.uncounted--;
        count_loaded_class(class, "shared objects file");
    }
    reset_methods(thread, class);
    if (runtime_hooks.class_added) {
        hierarchy_lock(thread);
        runtime_hooks.class_added(thread, class);
        hierarchy_unlock();
    }
    if (runtime_hooks.class_initialized && class_is_initialized(class)) runtime_hooks.class_initialized(thread, class);
}

static void resume_hooks(Thread *thread) {
    runtime_hooks = core.runtime_hooks;
    interpreter_hooks = core.interpreter_hooks;
    visit_oldest_first(thread, announce);
}

static bool restore_from(Thread *thread, StoreLayer layer) {
    StoreRecord record;
    if (!store_find_in(layer, STORE_CORE_CLASSES, core.key, &record)) return false;
    if (core_image_restore(thread, &record)) {
        core.size = core.uncounted = boot_class_count();
        LOG(LOG_CACHE, "restored the core: %u classes, %zu bytes", core.size, record.size);
        return true;
    }
    // The store has forgotten a damaged record, which is made again. To make a sound one again would not help.
    if (store_find_in(layer, STORE_CORE_CLASSES, core.key, &record)) {
        LOG(LOG_CACHE, "a core of %zu bytes is not restored, because there is no room for it", record.size);
        core.may_grow = false;
    }
    return false;
}

bool core_restore(Thread *thread) {
    const char *reason = obstacle();
    if (reason) {
        LOG(LOG_CACHE, "no core is restored, because %s", reason);
        return false;
    }
    core.may_grow = has_room_to_spare() && store_is_writable();
    core.key = hash_combine(layout_key(), (uintptr_t)metaspace_image().variable);
    core.is_restored = (has_room_to_spare() && restore_from(thread, STORE_PROGRAM)) || restore_from(thread, STORE_BOOT);
    if (core.may_grow) core.plan = store_load(STORE_CORE_CLASSES, plan_key(), &core.plan_size);
    if (core.is_restored || core.plan) suspend_hooks();
    if (core.plan) metaspace_set_constants_apart(true);
    return core.is_restored;
}

MAY_THROW static bool extend(Thread *thread) {
    ARENA_SCOPE(arena);
    CorePlan plan = core_plan_read(core.plan, core.plan_size, &arena);
    // Trying initializers takes a process for each, so only the making of the boot image does.
    if (!load_planned_classes(thread, &plan) ||
        (store_is_making_boot_image() && !preinitialize_planned_classes(thread, &plan)) ||
        !prelink_planned_classes(thread, &plan))
        return false;
    metaspace_set_constants_apart(false);
    TEXT_SCOPE(record);
    const char *fault = core_image_write(&record);
    if (fault) {
        LOG(LOG_CACHE, "the core is not saved: %s", fault);
        core.may_grow = false;
    } else {
        store_add(STORE_CORE_CLASSES, core.key, record.characters, record.length);
        core.size = boot_class_count();
        LOG(LOG_CACHE, "saved the core: %u classes, %zu bytes", core.size, record.length);
    }
    return true;
}

bool core_complete(Thread *thread) {
    if (!core.is_suspended) return true;
    if (core.plan && core.is_restored) visit_oldest_first(thread, reset_methods);
    if (core.plan && !(core_image_resume(thread) && extend(thread))) return false;
    free(core.plan);
    resume_hooks(thread);
    return core_image_resume(thread);
}

void core_leave_plan(void) {
    if (!core.may_grow || !boot_loader || agent_needs.sees_classes) return;
    // Later runs will not need the classes that build a layer.
    if (boot_layer_was_saved()) return;
    // Every program starts with the boot image's core, so that stays as the smallest training program leaves it.
    if (store_is_making_boot_image() && core.size) return;
    uint32_t least_size = core.size + MAXIMUM(LEAST_GROWTH, core.size / LEAST_GROWTH_FRACTION);
    if (boot_class_count() < least_size || core_plan_size() < least_size) return;
    TEXT_SCOPE(record);
    core_plan_write(&record);
    store_add(STORE_CORE_CLASSES, plan_key(), record.characters, record.length);
}
