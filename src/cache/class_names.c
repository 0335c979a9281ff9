#include "cache/class_names.h"

#include "base/hash.h"
#include "base/memory.h"
#include "cache/fingerprint.h"
#include "classfile/opcodes.h"
#include "model/loader.h"
#include "runtime/loading.h"
#include "thread/frame_iterator.h"

typedef enum { LOADER_BOOT, LOADER_PLATFORM, LOADER_APPLICATION, LOADER_OTHER } LoaderKind;

static struct {
    Mutex lock;
    PointerMap names;    // From Class to ClassName, whose fingerprint is 0 until someone asks.
    PointerMap located;  // From locator to Class.
    const Loader *built_in[LOADER_OTHER];
} known;

// Reflection can make a second instance of a built-in loader's class, which must not pass for the first.
static LoaderKind kind_of(const Loader *loader) {
    if (!loader->permanent) return LOADER_OTHER;
    LoaderKind kind = loader == boot_loader ? LOADER_BOOT : loader->trusted ? LOADER_PLATFORM : LOADER_APPLICATION;
    if (!known.built_in[kind]) known.built_in[kind] = loader;
    return known.built_in[kind] == loader ? kind : LOADER_OTHER;
}

static ClassName *entry_of(const Class *class) {
    ClassName *name = pointer_map_get(&known.names, class);
    if (!name) pointer_map_put(&known.names, class, name = checked_calloc(1, sizeof *name));
    return name;
}

static const ClassName *complete_entry_of(const Class *class) {
    ClassName *name = entry_of(class);
    if (name->fingerprint) return name;
    LoaderKind kind = kind_of(class->loader->named);
    uint64_t fingerprint = hash_combine(hash_class_content(class), kind);
    name->is_unique = kind != LOADER_OTHER && !class->is_hidden;
    const Class *relative;
    for (uint32_t position = 0; (relative = class_relative(class, position)); position++) {
        const ClassName *relative_name = complete_entry_of(relative);
        fingerprint = hash_combine(fingerprint, relative_name->fingerprint);
        name->is_unique &= relative_name->is_unique;
    }
    name->fingerprint = fingerprint | 1;
    return name;
}

ClassName class_name_of(Class *class) {
    MUTEX_SCOPE(&known.lock);
    return *complete_entry_of(class);
}

// ---- Locators

// The invokedynamic of its nest that the thread is linking, which tells apart lambdas of equal content; else 0.
static uint64_t hash_defining_site(Thread *thread, const Class *hidden) {
    if (hidden->nest_host == hidden) return 0;
    for (JavaFrame frame = java_frame_top(thread); frame.method; java_frame_next(&frame)) {
        const Method *method = frame.method;
        if (frame.bci == NATIVE_BCI || method->holder->nest_host != hidden->nest_host) continue;
        if (method_info_code(method->holder->file, method->info)[frame.bci] != OP_INVOKEDYNAMIC) return 0;
        return hash_combine(entry_of(method->holder)->locator, (uint64_t)method->hash << 16 | (uint32_t)frame.bci);
    }
    return 0;
}

static const void *as_key(uint64_t locator) { return (const void *)(uintptr_t)locator; }

void class_names_add(Thread *thread, Class *class) {
    MUTEX_SCOPE(&known.lock);
    uint64_t locator = class->is_hidden
                           ? hash_combine(hash_defining_site(thread, class), complete_entry_of(class)->fingerprint)
                           : hash_combine(kind_of(class->loader), hash_string(class->name));
    entry_of(class)->locator = locator |= 1;
    pointer_map_put(&known.located, as_key(locator), class);
}

// A class is added before its definition is complete, which may still fail.
static bool is_defined(const Class *class) {
    return class->is_hidden ? class_is_linked(class) : find_loaded_class(class->loader, class->name) == class;
}

Class *locate_class(uint64_t locator, const char *name, Loader *viewer) {
    Class *seen = find_loaded_class(viewer, name);
    mutex_lock(&known.lock);
    bool is_seen = seen && entry_of(seen)->locator == locator;
    Class *latest = is_seen || !locator ? NULL : pointer_map_get(&known.located, as_key(locator));
    mutex_unlock(&known.lock);
    return is_seen ? seen : latest && is_defined(latest) ? latest : NULL;
}

static void forget(const Class *class) {
    AUTO_FREE ClassName *name = pointer_map_remove(&known.names, class);
    if (name && name->locator && pointer_map_get(&known.located, as_key(name->locator)) == class)
        pointer_map_remove(&known.located, as_key(name->locator));
}

void class_names_forget_dead(void) {
    MUTEX_SCOPE(&known.lock);
    for (Loader *loader = first_loader(); loader; loader = loader->next)
        if (!loader_survives(loader))
            for (const Class *class = loader->classes; class; class = class->next_in_loader) forget(class);
}
