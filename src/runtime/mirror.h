// mirror.h: the last step in making any class: its java.lang.Class object, and its place among its loader's classes.
#pragma once

#include "heap/access.h"
#include "model/library.h"

// The mirror has room for `statics_size` bytes of static fields.
MAY_THROW bool make_mirror(Thread *thread, Class *class, uint32_t statics_size);

void add_to_loader(Class *class);

// Null for the library's own classes. Never reaches a safepoint.
static inline Object *class_protection_domain(const Class *class) {
    return load_reference(class_mirror(class), OFFSET_OF(class, protection_domain));
}
