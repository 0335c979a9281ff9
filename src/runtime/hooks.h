// hooks.h: what the runtime needs from the folders that include it. vm/ fills the table; a NULL optional hook is
// skipped.
#pragma once

#include "model/method.h"

typedef struct RuntimeHooks {
    // Runs a method, with one Value for each argument. Returns as MAY_THROW does.
    bool (*call)(Thread *thread, Method *method, const Value *arguments, Value *result);

    // Sets method->native_function and is_vm_native, or throws UnsatisfiedLinkError.
    bool (*bind_native)(Thread *thread, Method *method);

    // Gives the class that the platform or application loader would, or NULL if the loader must be asked.
    bool (*load_by_shortcut)(Thread *thread, Loader *loader, const char *name, Class **class);

    // Optional. A class has joined the hierarchy, whose lock is held, and cannot be instantiated before this returns.
    // The hook may stop the world.
    void (*class_added)(Thread *thread, Class *class);

    // Optional. A class has just been initialized.
    void (*class_initialized)(Thread *thread, Class *class);

    // Optional. A call site has a new target; the hook may stop the world.
    void (*call_site_changed)(Thread *thread, Object *call_site);

    // Optional. Every thread is stopped, and the loaders for which loader_survives is false are about to be freed.
    void (*loaders_dying)(void);
} RuntimeHooks;

extern RuntimeHooks runtime_hooks;
