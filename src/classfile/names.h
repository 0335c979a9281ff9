// names.h: which texts are well-formed names and descriptors (JVMS 4.2 and 4.3).
#pragma once

#include "classfile/descriptor.h"

bool is_field_name(const char *text);
bool is_method_name(const char *text);
bool is_class_name(const char *text);  // A binary name with slashes, or an array's descriptor.
bool is_field_descriptor(const char *text);

typedef struct {
    int parameter_slots;
    BasicType result_type;
} MethodShape;

// Fills in `shape` if it is one. The limit of 255 slots depends on the receiver, and is the caller's to check.
bool is_method_descriptor(const char *text, MethodShape *shape);

// Whether some class in a descriptor, which may be malformed in other ways too, has an illegal name.
bool has_bad_class_name(const char *descriptor);
