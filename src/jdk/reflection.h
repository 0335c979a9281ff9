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
