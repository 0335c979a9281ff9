// named_fields.h: the fields of library classes that a program may never load, and that model/library.h therefore
// omits.
//
// Each place that names a field caches its offset for the last two classes that it saw, so one piece of code can
// serve Method and Constructor alike. A program's subclass may be unloaded and its address used again, so a place that
// can see one must name a field that all its objects inherit from one class.
#pragma once

#include "heap/access.h"
#include "model/class.h"
#include "thread/handle.h"

// Each is a class's address above an offset, so that one load reads both.
typedef struct {
    uint64_t latest, earlier;
} FieldCache;

uint32_t find_named_field(FieldCache *cache, const Class *class, const char *name);

static inline uint32_t named_field_offset(FieldCache *cache, const Object *object, const char *name) {
    uint64_t cached = LOAD_RELAXED(&cache->latest);
    return cached >> 32 == object->class_address ? (uint32_t)cached : find_named_field(cache, class_of(object), name);
}

// The instance field, which the object is known to have. None of these reaches a safepoint.
#define NAMED_OFFSET(object, name)                 \
    ({                                             \
        static FieldCache cache_;                  \
        named_field_offset(&cache_, object, name); \
    })
#define NAMED_PRIMITIVE(type, object, name) PRIMITIVE_FIELD(type, object, NAMED_OFFSET(object, name))
#define NAMED_REFERENCE(object, name) load_reference(object, NAMED_OFFSET(object, name))
#define SET_NAMED_REFERENCE(object, name, value) store_reference(object, NAMED_OFFSET(object, name), value)

// For fields that an update of the library may lack. These search each time, and take a null object too.
bool has_named_field(const Object *object, const char *name);
Object *optional_reference(const Object *object, const char *name);

// Sets a field of the object in a handle to what `make` gives, which may reach a safepoint, throw, or be null.
// Yields false if it threw.
#define FILL_NAMED_REFERENCE(thread, handle, name, make)      \
    ({                                                        \
        Object *made_ = (make);                               \
        SET_NAMED_REFERENCE(handle_get(handle), name, made_); \
        !has_pending_exception(thread);                       \
    })
