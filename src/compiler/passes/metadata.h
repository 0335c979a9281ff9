// metadata.h: folds the questions about objects and classes whose answers never change. The builder does so as it goes;
// passes need to again, once they have found out which object a load gives.
#pragma once

#include "compiler/ir/ir.h"

// NULL unless `value` is the symbol of a class.
const struct Class *class_named_by(const Instruction *value);

// The value of an immutable load or of a subtype test, or NULL if it is unknown or the instruction is of another kind.
Instruction *fold_metadata(Graph *graph, const Instruction *instruction);
