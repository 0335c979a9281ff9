// hammocks.h: what the passes that remove hard branches share: which branches are hard to predict, and which of the
// instructions behind one may run before it.
#pragma once

#include "compiler/passes/editing.h"

// The share of a block's executions that go to one of its successors.
float share_of_successor(const Block *block, uint32_t index);

// Whether the processor would learn the branch, since its test follows only from loop counters and invariants.
bool follows_pattern(const Instruction *branch);

// Whether the outcome of a test may be why an object is known not to be null, or to be of some class.
bool may_tell_type(const Instruction *comparison);

// What running the instruction before `branch` would cost, in about a cycle's quarters; NEVER_AHEAD if that is unsafe
// without a check of its own.
enum { NEVER_AHEAD = 1000 };
int cost_ahead(const Instruction *instruction, const Instruction *branch);

// 1 if the test holds, else 0.
Instruction *insert_truth(Graph *graph, Instruction *position, Test test);
