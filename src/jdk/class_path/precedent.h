// precedent.h: what the library decides for the first class of a package from one jar, folder or module.
//
// The VM has the loader define the Package, check its seal and signers, and choose a protection domain, by the methods
// that the loader itself would call. For every further class of that package and place they would give the same result.
#pragma once

#include "model/loader.h"
#include "runtime/definition.h"

// All are roots of the loader. For a module of the image, all are NULL.
typedef struct {
    Object **url;
    Object **jar_file;        // The JarFile that has the manifest,
    Object **manifest_bytes;  // or else the manifest as a byte[].
} CodeLocation;

// Sets the definition's protection domain. If it has none afterwards, the caller must leave the class to the library.
MAY_THROW bool follow_precedent(Thread *thread, const CodeLocation *location, ClassDefinition *definition);
// Tells the loader that it has a class of this package, as the library does after each definition.
MAY_THROW bool confirm_precedent(Thread *thread, const CodeLocation *location, Class *class);
