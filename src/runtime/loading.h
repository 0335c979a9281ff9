// loading.h: finding and creating classes (JVMS 5.3). Names have slashes: "java/lang/String", "[[I".
#pragma once

#include "model/library.h"
#include "model/loader.h"
#include "thread/handle.h"

// The Loader of a ClassLoader object, made at first need; the boot loader for null. Never reaches a safepoint.
// The caller keeps the object alive while it uses the result.
Loader *loader_for(Object *class_loader);

// A class that the loader has defined or initiated, or an existing array class of one; else NULL. Never loads.
Class *find_loaded_class(Loader *loader, const char *name);

// Loads with the loader as the initiator. A missing class is a NoClassDefFoundError ...
MAY_THROW Class *load_class(Thread *thread, Loader *loader, const char *name);
// ... or here, as Class.forName has it, a ClassNotFoundException ...
MAY_THROW Class *load_class_by_request(Thread *thread, Loader *loader, const char *name);
// ... or here, for the boot loader alone, *class is NULL.
MAY_THROW bool try_load_boot_class(Thread *thread, const char *name, Class **class);

// The class for the field or return descriptor at the start of `descriptor`; more may follow it.
MAY_THROW Class *load_descriptor_class(Thread *thread, Loader *loader, const char *descriptor);

MAY_THROW Class *array_class_of(Thread *thread, Class *component_type);

// Loads a class of the library and initializes it.
MAY_THROW Class *require_boot_class(Thread *thread, const char *name);

typedef struct ClassDefinition {
    Loader *loader;
    const char *name;  // What the class must be called; NULL to take its word. A hidden class is renamed after it.
    const uint8_t *bytes;
    size_t length;
    const char *source;        // For the log; may be NULL.
    Handle protection_domain;  // The two handles may have NULL slots.
    Handle class_data;
    Class *nest_host;  // For a hidden class that joins a nest.
    bool is_hidden;
    bool is_strong;  // A hidden class that lives as long as its defining loader.
    bool honours_vm_annotations;
} ClassDefinition;

MAY_THROW Class *define_class(Thread *thread, const ClassDefinition *definition);

// Classes defined and unloaded so far, array classes aside.
uint64_t loaded_class_count(void);
uint64_t unloaded_class_count(void);
