// method_types.h: between descriptors and the Class and MethodType objects that they denote.
#pragma once

#include "base/text.h"
#include "model/class.h"

// The class of the descriptor at the start of `descriptor`, as the defining loader of `user` sees it.
MAY_THROW Class *load_type(Thread *thread, const Class *user, const char *descriptor);
// The same, if `user` may access it.
MAY_THROW Class *resolve_type(Thread *thread, const Class *user, const char *descriptor);

// A new Class[], without access checks.
MAY_THROW Object *load_parameter_types(Thread *thread, const Class *user, const char *method_descriptor);

void append_class_descriptor(Text *text, const Class *class);
// Appends the descriptor of a Class or a MethodType, or the content of a String. Never reaches a safepoint.
void append_type_descriptor(Text *text, const Object *type);
