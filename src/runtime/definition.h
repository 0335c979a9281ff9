// definition.h: derives a class from the bytes of a class file (JVMS 5.3.5).
#pragma once

#include "model/class.h"
#include "thread/handle.h"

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
    bool is_strong;     // A hidden class that lives as long as its defining loader.
    bool is_generated;  // By the VM itself, and so neither checked nor verified.
    bool honours_vm_annotations;
    bool accepts_earlier;  // If the loader already has a class of this name, that is the result, and no error.
} ClassDefinition;

MAY_THROW Class *define_class(Thread *thread, const ClassDefinition *definition);

// Classes defined so far, array classes aside.
uint64_t loaded_class_count(void);
