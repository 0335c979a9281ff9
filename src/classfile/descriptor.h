// descriptor.h: basic types, and field and method descriptors (JVMS 4.3).
//
// Everything here expects well-formed descriptors; names.h decides which are.
#pragma once

#include <string.h>

#include "base/common.h"

// The primitive types have the values of newarray's operand.
typedef enum __attribute__((packed)) {
    TYPE_NONE = 0,
    TYPE_BOOLEAN = 4,
    TYPE_CHAR,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_BYTE,
    TYPE_SHORT,
    TYPE_INT,
    TYPE_LONG,
    TYPE_REFERENCE,
    TYPE_VOID,
} BasicType;

enum { BASIC_TYPE_LIMIT = TYPE_VOID + 1, MAX_ARGUMENT_SLOTS = 255, MAX_ARRAY_DIMENSIONS = 255 };

// The type of a descriptor that starts with `letter`, or TYPE_NONE.
static inline BasicType basic_type_of(char letter) {
    extern const BasicType basic_types_by_letter[256];
    return basic_types_by_letter[(uint8_t)letter];
}

static inline char basic_type_letter(BasicType type) { return "????ZCFDBSIJLV"[type]; }
const char *basic_type_name(BasicType type);  // "int"; "reference" for TYPE_REFERENCE.

static inline bool basic_type_is_primitive(BasicType type) { return type >= TYPE_BOOLEAN && type <= TYPE_LONG; }
static inline bool basic_type_is_floating(BasicType type) { return type == TYPE_FLOAT || type == TYPE_DOUBLE; }

// How many local variables or operand-stack slots a value takes.
static inline int basic_type_slots(BasicType type) {
    return type == TYPE_VOID ? 0 : type == TYPE_LONG || type == TYPE_DOUBLE ? 2 : 1;
}

// The size of a primitive in the heap. That of a reference depends on the heap, so it is not known here.
static inline int basic_type_log_size(BasicType primitive) { return primitive & 3; }
static inline size_t basic_type_size(BasicType primitive) { return (size_t)1 << basic_type_log_size(primitive); }

// The type that a value has on the operand stack (JVMS 2.11.1).
static inline BasicType basic_type_computational(BasicType type) {
    return type == TYPE_BOOLEAN || type == TYPE_CHAR || type == TYPE_BYTE || type == TYPE_SHORT ? TYPE_INT : type;
}

// The character after the field descriptor (or V) that starts at `descriptor`.
static inline const char *descriptor_skip(const char *descriptor) {
    while (*descriptor == '[') descriptor++;
    return (*descriptor == 'L' ? strchr(descriptor, ';') : descriptor) + 1;
}

// Walks a method descriptor:
//     DescriptorIterator iterator = descriptor_iterate(descriptor);
//     while (descriptor_next(&iterator)) use(iterator.type);
// When descriptor_next returns false, the iterator describes the result type.
typedef struct {
    const char *start;  // The current type's descriptor is [start, end).
    const char *end;
    BasicType type;
} DescriptorIterator;

static inline DescriptorIterator descriptor_iterate(const char *method_descriptor) {
    return (DescriptorIterator){.start = method_descriptor, .end = method_descriptor + 1};
}

static inline bool descriptor_next(DescriptorIterator *iterator) {
    bool is_parameter = *iterator->end != ')';
    iterator->start = iterator->end + !is_parameter;
    iterator->end = descriptor_skip(iterator->start);
    iterator->type = basic_type_of(*iterator->start);
    return is_parameter;
}

// None of these counts a receiver.
int descriptor_parameter_count(const char *method_descriptor);
int descriptor_parameter_slots(const char *method_descriptor);

const char *descriptor_result(const char *method_descriptor);  // Points into the descriptor.
static inline BasicType descriptor_result_type(const char *method_descriptor) {
    return basic_type_of(*descriptor_result(method_descriptor));
}
