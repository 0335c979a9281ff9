// fingerprint.h: a hash of everything that the compiler may read from a class without asking a question.
//
// That is its class file, and the layout that the VM has derived from it and from its supertypes. The number at the end
// of a hidden class's name is left out, since it depends on how many others came before it.
#pragma once

#include "model/class.h"

// Covers neither its loader nor the content of its supertypes. So editing a class does not change its subclasses,
// unless that moves their fields or their entries in the vtable.
uint64_t hash_class_content(const Class *class);

// Covers only what code relies on that names the class and its members, but reads neither its bytecode nor its
// constants. So it stays the same when the body of a method is edited.
uint64_t hash_class_shape(const Class *class);
