// fingerprint.h: a hash of everything that the compiler may read from a class without asking a question.
//
// That is its constants, members, bytecode and modifiers, and the layout that the VM has derived from them. Line
// numbers, annotations and the like are left out, since compiled code never holds what they say. So is the number at
// the end of a hidden class's name, which depends on how many others came before it.
#pragma once

#include "model/class.h"

// Covers the class alone, not its supertypes or its loader.
uint64_t hash_class_content(const Class *class);
