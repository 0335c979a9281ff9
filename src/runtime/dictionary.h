// dictionary.h: which class each loader means by a name, and the constraints that keep loaders in agreement about it
// (JVMS 5.3.4). Nothing here reaches a safepoint.
#pragma once

#include "model/class.h"
#include "model/loader.h"

// The name is the first `length` characters, and is not an array's. Finds only classes that are published.
Class *dictionary_find(Loader *loader, const char *name, size_t length);

// Records that the loader has defined or initiated the class, unless a constraint or an earlier record forbids it.
// Returns the class that the name must mean for this loader: the given one, on success.
Class *dictionary_record(Loader *loader, Class *class);

// Requires two loaders to agree on each class that a field or method descriptor names. Returns NULL or, if they
// already disagree, the place in the descriptor of the offending type.
const char *constrain_descriptor(Loader *first, Loader *second, const char *descriptor);
// False if no two loaders can disagree about it.
bool descriptor_needs_constraints(const char *descriptor);

// Drops the loaders that are about to be freed from all constraints. Every thread is stopped.
void constraints_forget_dead(void);
