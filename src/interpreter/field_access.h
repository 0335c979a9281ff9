// field_access.h: reads and writes a field of any type, as the four field instructions do.
#pragma once

#include "heap/access.h"
#include "model/field.h"

// Every load acquires, which costs nothing on x86-64, so that volatile fields need no instructions of their own.
#define LOAD_FIELD(type, holder, offset) LOAD_ACQUIRE(&PRIMITIVE_FIELD(type, holder, offset))
#define STORE_FIELD(type, holder, offset, value) STORE_RELEASE(&PRIMITIVE_FIELD(type, holder, offset), (type)(value))

// `holder` is the mirror for a static field.
Value field_get(const Field *field, const Object *holder);
void field_put(const Field *field, Object *holder, Value value);
