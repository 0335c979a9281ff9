// passes.h: the transformations between the builder and the back end. Each keeps the invariants of ir/ir.h, and leaves
// dominators and loops up to date. They run while the thread counts as stopped, so they ask the VM nothing and read
// only metadata that cannot change. compile.c has their order.
#pragma once

#include "compiler/compile.h"

// Removes each phi that merges only one value with itself.
void remove_redundant_phis(Compilation *compilation);

// Folds instructions and branches, makes guards of branches to a deoptimization, and joins blocks that follow each
// other.
void simplify(Compilation *compilation);

// Tests for equality first in a comparison that goes three ways.
void reorder_searches(Compilation *compilation);

// Makes one branch of two that lead to the same place, if it is easier to predict than they are.
void join_conjunctions(Compilation *compilation);

// Runs both arms of a branch that is hard to predict, if they are short, and selects between their results.
void convert_branches_to_selections(Compilation *compilation);

// Marks the stores that need no barrier: those into an object that was allocated since the last safepoint.
void remove_barriers(Compilation *compilation);

enum { MAX_REMOVED_ARRAY_LENGTH = 64 };

// Removes what nothing uses, and counts uses.
void remove_dead_code(Compilation *compilation);

// The same, after dropping the states of loop headers, which only other passes need.
void prepare_for_back_end(Compilation *compilation);
