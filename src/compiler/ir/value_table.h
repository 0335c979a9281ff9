// value_table.h: finds an equal instruction that dominates a point, for value numbering.
//
// Instructions are equal if their operations, types, inputs and immediate operands are. Whether equal instructions give
// equal values is the user's business. Within a block, instructions must be entered and looked up in order.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    Arena *arena;
    struct ValueEntry **buckets;
    uint32_t count, mask;
} ValueTable;

void value_table_initialize(ValueTable *table, Arena *arena, uint32_t expected_count);

// From here on in `block`, and in the blocks that it dominates, an instruction equal to `key` gives `value`.
void value_table_add(ValueTable *table, const Instruction *key, Instruction *value, const Block *block);
Instruction *value_table_find(const ValueTable *table, const Instruction *key, const Block *block);
