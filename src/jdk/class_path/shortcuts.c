#include "jdk/class_path/shortcuts.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/options.h"
#include "jdk/class_path/class_path.h"
#include "jdk/class_path/precedent.h"
#include "jdk/named_fields.h"
#include "jdk/natives.h"
#include "jdk/support.h"
#include "model/agents.h"
#include "runtime/boot_path.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/package_access.h"
#include "runtime/strings.h"
#include "thread/frame_iterator.h"

static bool may_take_shortcuts(void) {
    return options.use_loader_shortcuts && agents_allow_shortcuts() && !has_security_manager();
}

// ---- The built-in loaders

MAY_THROW static bool load_from_module(Thread *thread, const Module *module, const char *name, Class **class) {
    if (!boot_path_has_module(module)) return true;
    if ((*class = find_loaded_class(module->loader, name))) return true;
    const CodeLocation in_image = {0};
    ClassDefinition definition = {.loader = module->loader, .name = name};
    if (!follow_precedent(thread, &in_image, &definition)) return false;
    if (!definition.protection_domain.slot) return true;
    return load_from_module_image(thread, module, name, definition.protection_domain, class) &&
           (!*class || confirm_precedent(thread, &in_image, *class));
}

// The library sends a package of any module in the boot layer to that module's loader. Others go to the boot loader,
// which may have an appended path, and then to the class path.
MAY_THROW static bool search_as_loader(Thread *thread, Loader *loader, const char *name, Class **class) {
    *class = NULL;
    if (!may_take_shortcuts() || *name == '[' || strchr(name, '.')) return true;
    if (boot_module_for_class(name)) return try_load_boot_class(thread, name, class);
    Module *module = named_module_for_class(loader, name);
    if (!module && !loader->trusted)
        module = named_module_for_class(loader_for(NAMED_REFERENCE(loader_object(loader), "parent")), name);
    if (module) return load_from_module(thread, module, name, class);
    if (loader->trusted) return true;

    if (!try_load_boot_class(thread, name, class)) return false;
    HANDLE_SCOPE(thread);
    Handle path = handle_new(thread, optional_reference(loader_object(loader), "ucp"));
    return *class || !handle_get(path) || load_from_class_path(thread, loader, path, name, &(Search){0}, class);
}

// After a miss the VM asks the loader itself, whose own look need not search again. A stale note costs only time.
static __thread uint64_t missed_request;

static uint64_t hash_of_request(const Loader *loader, const char *name) {
    return hash_string(name) ^ (uintptr_t)loader;
}

bool load_by_shortcut(Thread *thread, Loader *loader, const char *name, Class **class) {
    if (!search_as_loader(thread, loader, name, class)) return false;
    if (!*class) missed_request = hash_of_request(loader, name);
    return true;
}

bool load_for_builtin_loader(Thread *thread, Loader *loader, const char *name, Class **class) {
    bool has_missed = missed_request && missed_request == hash_of_request(loader, name);
    missed_request = 0;
    *class = NULL;
    return has_missed || search_as_loader(thread, loader, name, class);
}

bool is_called_by_builtin_loader(Thread *thread, const char *method, int depth) {
    for (JavaFrame frame = java_frame_top(thread); frame.method && depth-- >= 0; java_frame_next(&frame)) {
        if (is_boot_class(frame.method->holder, "jdk/internal/loader/BuiltinClassLoader"))
            return !strcmp(method_name(frame.method), method);
    }
    return false;
}

// ---- URLClassLoader

// The action of findClass has `Class run()`, which searches and defines, and a bridge to it, which this replaces.
static bool run_find_class_action(Thread *thread, Value *locals, Value *result) {
    Object *action = ARGUMENT(0).ref, *class_loader = NAMED_REFERENCE(action, "this$0");
    AUTO_FREE char *name = string_to_utf8(NAMED_REFERENCE(action, "val$name"));
    HANDLE_SCOPE(thread);
    Handle path = handle_new(thread, optional_reference(class_loader, "ucp"));
    Search search = SEARCH_UNDECIDED;
    Class *class = NULL;
    if (name && !strchr(name, '/') && handle_get(path) && may_take_shortcuts() &&
        !load_from_class_path(thread, loader_for(class_loader), path, dots_to_slashes(name), &search, &class))
        return false;
    if (search != SEARCH_UNDECIDED) {
        result->ref = class ? class_mirror(class) : NULL;
        return true;
    }
    Method *run = class_declared_method(class_of(ARGUMENT(0).ref), "run", "()Ljava/lang/Class;");
    return call_method(thread, run, ARGUMENTS(ARGUMENT(0)), result);
}

VM_NATIVES(find_class_action, FIND_CLASS_ACTION, {"run", "()Ljava/lang/Object;", run_find_class_action});
