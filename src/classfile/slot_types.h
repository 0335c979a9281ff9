// slot_types.h: the type of each slot of a frame, for showing its values.
#pragma once

#include "classfile/flow.h"

typedef struct SlotTypes SlotTypes;

// The result lasts for ever.
SlotTypes *slot_types_of(const ClassFile *file, const MethodInfo *method);

// Before the reachable instruction at `bci`: the locals, then the operand stack from its bottom. A long or a double is
// in the first of its slots. TYPE_NONE is in the second, and in a local that may hold nothing.
void slot_types_at(const SlotTypes *types, int bci, BasicType *slots);
