// precedent.h: what the library did for the first class of a package from one jar, folder or module.
//
// The library defines the Package, checks its seal and signers, and chooses a protection domain. For every further
// class of that package and place it would come to the same result, so the VM can define those by itself.
#pragma once

#include "model/loader.h"

// Returns the protection domain for a class; or NULL if the library has yet to load one of its package from there,
// which the caller must now let it do. `url` is the place's URL object; it is NULL for the package's module.
// Never reaches a safepoint.
Object **domain_by_precedent(Loader *loader, const char *class_name, Object **url);
