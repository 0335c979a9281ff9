// mirror.h: the last step in making any class: its java.lang.Class object, and its place among its loader's classes.
#pragma once

#include "model/class.h"

// The mirror has room for `statics_size` bytes of static fields.
MAY_THROW bool make_mirror(Thread *thread, Class *class, uint32_t statics_size);

void add_to_loader(Class *class);
