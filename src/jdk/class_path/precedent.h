// precedent.h: what the library decides for the first class of a package from one jar, folder or module.
//
// The library defines the Package, checks its seal and signers, and chooses a protection domain. For every further
// class of that package and place it would come to the same result, so the VM can define those by itself.
//
// A built-in loader has a method for each of those steps, which the VM calls. URLClassLoader has not, so it is left to
// load the first class, and the VM looks at what came of that.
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
