// fingerprint.h: a hash of everything that the compiler may read from a class without asking a question.
//
// That is its constants, members and bytecode, and the layout that the VM has derived from them. Attributes such as
// line numbers are left out, since compiled code never holds what they say. So is the number that makes a hidden
// class's name unique, which depends on how many others came before it.
#pragma once

#include "model/class.h"

// Covers the class alone, not its supertypes or its loader.
uint64_t hash_class_content(const Class *class);
