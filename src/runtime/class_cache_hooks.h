// class_cache_hooks.h: how loading and verification reach what earlier runs learned. vm/ fills all of it, or none.
//
// No hook reaches a safepoint.
#pragma once

#include "base/text.h"
#include "classfile/class_file.h"

typedef enum {
    CLASS_MADE_AT_RUN_TIME,
    CLASS_OF_LIBRARY,     // From the module image.
    CLASS_OF_PROGRAM,     // From any other file that the VM has read.
    CLASS_WITH_LOCATION,  // From a loader that names a URL for it, as the compilers of scripts do too.
} ClassOrigin;

typedef struct {
    // Returns a file that the caller frees, or NULL.
    ClassFile *(*recall_file)(uint64_t key);
    // Returns whether the file is worth keeping, and so its verification too.
    bool (*remember_file)(uint64_t key, const ClassFile *file, ClassOrigin origin);
    // Returns what runtime/verifier/premises.h describes, which the caller frees; or NULL.
    char *(*recall_premises)(uint64_t key, size_t *size);
    void (*remember_premises)(uint64_t key, const Text *premises, ClassOrigin origin);
    // The manifest of a jar that the library has accepted: see jdk/class_path/first_jar.h.
    char *(*recall_jar)(uint64_t key, size_t *size);
    void (*remember_jar)(uint64_t key, const Text *manifest);
} ClassCacheHooks;

extern ClassCacheHooks class_cache;
