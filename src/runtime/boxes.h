// boxes.h: Integer and its kin.
#pragma once

#include "model/class.h"

const char *box_class_name(BasicType primitive);
// The type that instances of the class box, or TYPE_REFERENCE.
BasicType boxed_type(const Class *class);
// Whether the primitive types are the same, or there is a widening conversion (JLS 5.1.2).
bool basic_type_widens(BasicType from, BasicType to);

// A new box. A TYPE_REFERENCE is not accepted.
MAY_THROW Object *new_box(Thread *thread, BasicType type, Value value);

// The type that the object boxes, with its value; or TYPE_REFERENCE, if it is no box. Never reaches a safepoint.
BasicType unbox(const Object *object, Value *value);

// A primitive at an address, as a Value and back.
Value load_primitive(const void *address, BasicType type);
void store_primitive(void *address, BasicType type, Value value);
