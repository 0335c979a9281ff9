// support.h: library objects that several of the JDK's faces make or look into.
#pragma once

#include "base/vector.h"
#include "model/class.h"
#include "thread/handle.h"

typedef VECTOR(Handle) Handles;

// An array of the handles' objects. Frees the vector.
MAY_THROW Object *array_of_handles(Thread *thread, Class *component_type, Handles *handles);

// A String[] of `count` elements, in which a NULL text gives null.
MAY_THROW Object *new_string_array(Thread *thread, const char *const *texts, size_t count);

// A direct ByteBuffer over memory that stays the caller's.
MAY_THROW Object *new_direct_buffer(Thread *thread, void *address, int32_t capacity);

// Returns false if the object is no direct buffer. The capacity is in elements. Never reaches a safepoint.
bool direct_buffer_extent(const Object *buffer, void **address, int32_t *capacity);

// Turns a binary name into an internal one, in place. Returns its argument, which may be NULL.
char *dots_to_slashes(char *name);
