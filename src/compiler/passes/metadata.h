// metadata.h: folds the questions about objects and classes whose answers never change. The builder does so as it goes;
// passes need to again, once they have found out which object a load gives.
#pragma once

#include "compiler/ir/ir.h"

static inline bool is_metadata_load(const Instruction *value) {
    return value->operation == IR_LOAD && value->access.alias == ALIAS_IMMUTABLE && !is_array_length(value);
}

// NULL unless `value` is the symbol of a class.
const struct Class *class_named_by(const Instruction *value);

// The value of an immutable load or of a subtype test, or NULL if it is unknown or the instruction is of another kind.
Instruction *fold_metadata(Graph *graph, const Instruction *instruction);
