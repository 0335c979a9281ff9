// support.h: library objects that several of the JDK's faces make or look into.
#pragma once

#include "base/vector.h"
#include "model/class.h"
#include "thread/handle.h"

typedef VECTOR(Handle) Handles;

// Class.isAssignableFrom, for which a type may be primitive.
static inline bool is_assignable(const Class *from, const Class *to) {
    return from == to || (!class_is_primitive(from) && !class_is_primitive(to) && is_subtype(from, to));
}

// These two are for an array of any type.
static inline size_t size_of_elements(const Object *array, int32_t count) {
    return (size_t)count << class_of(array)->element_shift;
}

static inline void *element_address(Object *array, int32_t index) {
    return (char *)array + class_of(array)->array_base + size_of_elements(array, index);
}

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
