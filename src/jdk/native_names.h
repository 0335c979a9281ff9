// native_names.h: the C names of native methods (JNI specification, "Resolving Native Method Names").
#pragma once

#include "base/text.h"

// Appends "Java_", the class and the method. Returns false if the name would be ambiguous, and so binds to nothing.
bool append_short_native_name(Text *text, const char *class_name, const char *method_name);

// Turns a short name into the long one, which tells overloads apart.
bool append_native_parameters(Text *text, const char *descriptor);
