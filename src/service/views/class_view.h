// class_view.h: a class as the pages show it. tools/web/src/class_view.ts has the format.
#pragma once

#include "base/text.h"
#include "model/method.h"

// What never changes: constant pool, fields, methods and bytecode. The class has a file.
void add_class_view(Text *json, const char *key, const Class *class);

// What does: its "state", and the constants that are "resolved".
void add_class_progress(Text *json, const Class *class);

// Without packages: "Shop.total(int): long"
void append_method_title(Text *text, const Method *method);
