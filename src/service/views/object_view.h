// object_view.h: where an object is in its life, as the pages say it.
#pragma once

#include "heap/collector.h"
#include "heap/layout.h"

static inline uint32_t object_age(const Object *object) {
    return (LOAD_RELAXED(&object->mark) & MARK_AGE_MASK) >> MARK_AGE_SHIFT;
}

// An object has an age once it has been copied.
static inline const char *object_space_name(const Object *object) {
    if (!is_collected(object)) return "invisible";
    return !collector->is_young(object) ? "old" : object_age(object) ? "survivor" : "eden";
}
