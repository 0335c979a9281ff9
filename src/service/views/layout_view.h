// layout_view.h: draws an object's header, fields and padding, for `cezve layout`.
#pragma once

#include "thread/thread.h"

// The name is as a person would type it: "String", "java.util.Map.Entry", "int[]". Prints the drawing or, and then the
// result is false, what is wrong. The class is loaded by the system loader, and not initialized.
bool print_layout(Thread *thread, const char *name);
