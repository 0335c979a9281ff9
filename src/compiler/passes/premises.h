// premises.h: what the guards and branches above a point have shown, and which tests follow from that.
//
// Premises must be added in reverse postorder, and a question sees only those that have been added so far.
#pragma once

#include "compiler/ir/fold.h"

typedef struct {
    Arena *arena;
    struct Premise **of_value;  // By id, newest first.
    uint32_t value_count;
} Premises;

void premises_initialize(Premises *premises, const Graph *graph);

// The test holds from here on in `block`, and in the blocks that it dominates.
void premises_add(Premises *premises, Test test, const Block *block);

// What the branch that leads to the block, if one does, has shown.
void premises_add_edge_into(Premises *premises, const Block *block);

// If the block is a loop's header, that its counters never return past their first values.
void premises_add_counters(Premises *premises, const Block *block);

bool premises_show_natural(const Premises *premises, const Instruction *value, const Block *block);
Verdict premises_decide(const Premises *premises, Test test, const Block *block);
