// class_relations.h: how classes enclose one another, form nests and permit subclasses, as java.lang.Class shows it.
#pragma once

#include "model/class.h"

// The entry of the class's InnerClasses attribute that describes the class itself; NULL for a top-level class.
const InnerClass *own_inner_class_entry(const Class *class);
