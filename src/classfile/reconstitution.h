// reconstitution.h: turns a ClassFile back into the bytes of a class file (JVMS 4), for agents to transform.
//
// The constant pool is as it was read. What the parser dropped is missing: unknown attributes, invisible annotations,
// and whatever it keeps only ParseOptions.for_agents. Subroutines stay inlined.
#pragma once

#include "base/text.h"
#include "classfile/class_file.h"

// Both append. The first leaves out the count.
void reconstitute_constant_pool(Text *bytes, const ClassFile *file);
void reconstitute_class_file(Text *bytes, const ClassFile *file);
