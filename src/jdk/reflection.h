// reflection.h: between the VM's methods and fields and the objects of java.lang.reflect.
//
// A reflected member names its class in `clazz`, and has its index among that class's methods or fields as `slot`.
#pragma once

#include "model/field.h"
#include "model/method.h"

// A new Method or, for a constructor, Constructor. The caller keeps the member's class alive.
MAY_THROW Object *reflect_method(Thread *thread, Method *method);
MAY_THROW Object *reflect_field(Thread *thread, Field *field);

// Of a Method or a Constructor, and of a Field. Neither reaches a safepoint.
Method *method_of_reflected(const Object *executable);
Field *field_of_reflected(const Object *field);

// A new Class[].
MAY_THROW Object *new_class_array(Thread *thread, Class *const *classes, uint32_t count);

// A new byte[] with the content of an attribute. NULL if the attribute is absent, or with an exception pending.
Object *reflect_attribute(Thread *thread, const Class *class, AttributeList attributes, AttributeKind kind);
// The same for the text of a Signature attribute, as a String.
Object *reflect_signature(Thread *thread, const Class *class, AttributeList attributes);

// An identity or widening primitive conversion (JLS 5.1.2), or else IllegalArgumentException.
MAY_THROW bool widen_primitive(Thread *thread, Value *value, BasicType from, BasicType to);
// The same for the content of a box, which may be null or no box at all.
MAY_THROW bool unbox_and_widen(Thread *thread, const Object *box, BasicType to, Value *value);

// Throws IllegalArgumentException unless the entry exists and has one of the tags, which are a union of TAG_SETs.
#define TAG_SET(tag) (UINT32_C(1) << (tag))
MAY_THROW bool check_constant(Thread *thread, const ClassFile *file, int index, uint32_t tags);
