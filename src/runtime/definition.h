// definition.h: derives a class from the bytes of a class file (JVMS 5.3.5).
#pragma once

#include "model/class.h"
#include "runtime/class_cache_hooks.h"
#include "thread/handle.h"

typedef struct ClassDefinition {
    Loader *loader;
    const char *name;  // What the class must be called; NULL to take its word. A hidden class is renamed after it.
    const uint8_t *bytes;
    size_t length;
    ClassOrigin origin;
    uint64_t stamp;   // Tells the bytes from all others, if the cache has been asked by it; or 0.
    ClassFile *file;  // In place of the bytes, from recall_class_file. define_class frees it.
    bool is_cached;
    const char *source;        // For the log; may be NULL.
    Handle protection_domain;  // The two handles may have NULL slots.
    Handle class_data;
    Class *nest_host;  // For a hidden class that joins a nest.
    bool is_hidden;
    bool is_strong;       // A hidden class that lives as long as its defining loader.
    bool is_generated;    // By the VM itself, and so neither checked nor verified.
    bool is_transformed;  // Agents have seen the bytes.
    bool honours_vm_annotations;
    bool accepts_earlier;  // If the loader already has a class of this name, that is the result, and no error.
} ClassDefinition;

MAY_THROW Class *define_class(Thread *thread, const ClassDefinition *definition);

// The privileged action in URLClassLoader.findClass. The VM implements its bridge method, to take a shortcut.
#define FIND_CLASS_ACTION "java/net/URLClassLoader$1"

// Classes defined so far, array classes aside.
uint64_t loaded_class_count(void);
// Counts and logs one. `source` may be NULL.
void count_loaded_class(const Class *class, const char *source);
int64_t class_definition_nanoseconds(void);  // Summed over all threads.
