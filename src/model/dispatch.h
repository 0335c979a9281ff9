// dispatch.h: builds a class's methods, its vtable and its interface table.
#pragma once

#include "model/method.h"

// How long the vtable of a class with this file may turn out.
uint32_t vtable_length_bound(const ClassFile *file, const Class *super);

// Makes the class's Methods and fills its vtable. The class has its members indexed, and its package.
void make_methods(Class *class);

// Gives an array class or a primitive type the vtable of `object`, if that is not NULL, and an empty interface table.
void inherit_dispatch(Class *class, const Class *object);

// Whether a method that `class` declares, with the same name and descriptor, overrides `inherited` (JVMS 5.4.5).
bool can_override(const Class *class, const Method *inherited);

void interface_table_add(Class *class, const Method *method, const Method *target);
