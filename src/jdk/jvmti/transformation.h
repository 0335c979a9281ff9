// transformation.h: passes class files through the agents' transformers, at loading and at redefinition.
//
// Retransformation starts from the bytes as they were before any transformer that takes part in it. Those are kept only
// for a class that such a transformer has changed; any other is written out again from what the VM holds.
#pragma once

#include "base/text.h"
#include "jdk/jvmti/interface.h"

static inline bool class_is_modifiable(const Class *class) { return class->file && !class->is_hidden; }

typedef struct Transformation {
    Text bytes;
    Text original;  // Empty unless it must be kept.
    bool has_changed;
} Transformation;

// `bytes` holds the new definition, or is empty for a retransformation. Returns false if the result is what the
// class already is. May run Java, and leaves no exception.
bool transform_loaded_class(Thread *thread, Class *class, Transformation *transformation);

// Notes the bytes from which the class is to be retransformed, and takes them. Never reaches a safepoint.
void keep_original_bytes(const Class *class, Transformation *transformation);

void transformation_free(Transformation *transformation);

// Every thread is stopped.
void original_bytes_forget_dead(void);
