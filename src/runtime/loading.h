// loading.h: finding and creating classes (JVMS 5.3). Names have slashes: "java/lang/String", "[[I".
#pragma once

#include "model/library.h"
#include "model/loader.h"
#include "runtime/array_classes.h"
#include "runtime/definition.h"
#include "runtime/unloading.h"

#include <string.h>

// The Loader of a ClassLoader object, made at first need; the boot loader for null. Never reaches a safepoint.
// The caller keeps the object alive while it uses the result.
Loader *loader_for(Object *class_loader);

// That of ClassLoader.getSystemClassLoader.
MAY_THROW Loader *system_loader(Thread *thread);

// Whether it is the library's class of that name. `class` may be NULL.
static inline bool is_boot_class(const Class *class, const char *name) {
    return class && class->loader == boot_loader && !strcmp(class->name, name);
}

// A class that the loader has defined or initiated, or an existing array class of one; else NULL. Never loads.
Class *find_loaded_class(Loader *loader, const char *name);

// The same, but also a loaded class that a built-in loader is sure to get from the boot loader.
Class *peek_loaded_class(Loader *loader, const char *name);

// Loads with the loader as the initiator. A missing class is a NoClassDefFoundError ...
MAY_THROW Class *load_class(Thread *thread, Loader *loader, const char *name);
// ... or here, as Class.forName has it, a ClassNotFoundException ...
MAY_THROW Class *load_class_by_request(Thread *thread, Loader *loader, const char *name);
// ... or here, for the boot loader alone, *class is NULL.
MAY_THROW bool try_load_boot_class(Thread *thread, const char *name, Class **class);
// The same for a class of a module of the image, which the module's own loader defines. `domain` may have no slot.
MAY_THROW bool load_from_module_image(Thread *thread, const Module *module, const char *name, Handle domain,
                                      Class **class);

// The class for the field or return descriptor at the start of `descriptor`; more may follow it.
MAY_THROW Class *load_descriptor_class(Thread *thread, Loader *loader, const char *descriptor);

// Loads a class of the library and initializes it.
MAY_THROW Class *require_boot_class(Thread *thread, const char *name);

// For a loader that has found a class other than `required`, which a constraint demands.
void *throw_constraint_violation(Thread *thread, Loader *loader, const Class *required);

// Makes the boot loader, and loads the classes of model/library.h.
MAY_THROW bool load_library_classes(Thread *thread);
