// object.h: what objects and arrays look like in the heap.
//
// Invariants:
//  - An object is 8-aligned and starts with a 32-bit mark and the 32-bit address of its Class.
//  - Locking never displaces the header. Only a collector does, while every thread is stopped.
//  - Reference fields are read and written through heap/access.h alone; primitive ones through the macros here.
#pragma once

#include "base/common.h"

typedef struct Class Class;
typedef struct Field Field;
typedef struct Loader Loader;
typedef struct Method Method;
typedef struct Module Module;
typedef struct Package Package;
typedef struct Thread Thread;

typedef struct Object {
    uint32_t mark;
    LowAddress class_address;
} Object;

enum {
    OBJECT_ALIGNMENT = 8,
    OBJECT_HEADER_SIZE = 8,
    ARRAY_LENGTH_OFFSET = 8,
    ARRAY_BASE_PACKED = 12,   // char, short, int, float and 32-bit references
    ARRAY_BASE_ALIGNED = 16,  // long, double, 64-bit references; and byte and boolean, which programs take as 8-aligned
    ARRAY_MAX_LENGTH = INT32_MAX - 2,
    NARROW_REFERENCE_SHIFT = 3,
};

enum {
    MARK_LOCK_MASK = 3,
    MARK_UNLOCKED = 0,
    MARK_LOCKED = 1,     // The owner has the object on its lock stack.
    MARK_INFLATED = 2,   // The monitor table has a record for it.
    MARK_FORWARDED = 3,  // The whole header is the tagged address of the copy.
    MARK_SELF_FORWARDED = 4,
    MARK_AGE_SHIFT = 3,
    MARK_AGE_MASK = 15 << MARK_AGE_SHIFT,
    MARK_HASH_SHIFT = 7,  // The hash is 0 until it is first asked for.
    MARK_HASH_BITS = 25,
};

// A frame slot, an argument or a result. Booleans, bytes, chars and shorts are held, extended, in `i`.
typedef union Value {
    int32_t i;
    int64_t j;
    float f;
    double d;
    Object *ref;
    uint64_t bits;
} Value;

// The width of references inside objects: 4 or 8. The heap sets it before any class is loaded.
extern uint8_t reference_size;
static inline bool references_are_narrow(void) { return reference_size == 4; }

static inline Class *class_of(const Object *object) { return low_pointer(object->class_address); }

#define PRIMITIVE_FIELD(type, object, offset) (*(type *)((char *)(object) + (offset)))

static inline int32_t array_length(const Object *array) { return PRIMITIVE_FIELD(int32_t, array, ARRAY_LENGTH_OFFSET); }

static inline uint32_t array_base_for(size_t element_size) {
    return element_size == 2 || element_size == 4 ? ARRAY_BASE_PACKED : ARRAY_BASE_ALIGNED;
}

// The elements of an array of primitives, as a `type *` that is valid until the next safepoint.
#define ARRAY_ELEMENTS(type, array) ((type *)((char *)(array) + array_base_for(sizeof(type))))

// Where an element of an array of references lies within the array.
static inline size_t reference_element_offset(int32_t index) {
    return array_base_for(reference_size) + (size_t)index * reference_size;
}
