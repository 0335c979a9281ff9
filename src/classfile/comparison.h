// comparison.h: compares two files of one class, whose constant pools may be in any order.
#pragma once

#include "classfile/class_file.h"

typedef enum ShapeDifference {
    SAME_SHAPE,
    DIFFERS_IN_NAME,
    DIFFERS_IN_SUPERTYPES,
    DIFFERS_IN_MODIFIERS,
    DIFFERS_IN_RELATIONS,  // Its nest, its permitted subclasses or its record components.
    DIFFERS_IN_FIELDS,
    DIFFERS_BY_ADDED_METHOD,
    DIFFERS_BY_REMOVED_METHOD,
    DIFFERS_IN_METHOD_MODIFIERS,
} ShapeDifference;

// Whether other classes, and instances, would notice if `file` took the place of `old`. If not, puts its methods in the
// order that they have there.
ShapeDifference match_class_shape(const ClassFile *old, ClassFile *file);

// Whether the methods have the same instructions and handlers, with equal constants. Both have been verified.
bool is_same_code(const ClassFile *left_file, const MethodInfo *left, const ClassFile *right_file,
                  const MethodInfo *right);
