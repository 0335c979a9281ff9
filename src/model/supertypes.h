// supertypes.h: builds the tables that is_subtype reads.
#pragma once

#include "model/class.h"

// `parent` is the class's place in the display, and NULL for a class with no supertypes. The class is also a subtype
// of each of `others`. Interfaces, and arrays of them, must be secondary: a class may have any number of those.
void set_supertypes(Class *class, const Class *parent, bool is_secondary, Class *const *others, size_t other_count);
