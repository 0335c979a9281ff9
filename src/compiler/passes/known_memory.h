// known_memory.h: what fields and elements are known to hold, during a walk of a reducible graph in order.
//
// The history of a point is a chain of the writes above it, newest first, which follows the dominator tree: one link
// sums up all that may be written between a merge and its dominator, or within a loop. A load searches the chain for a
// store to its location, or for the point at which an equal load was made.
#pragma once

#include "compiler/ir/value_table.h"
#include "compiler/passes/locations.h"

typedef struct Write Write;

typedef struct {
    Graph *graph;
    Write *history;         // Of the current point.
    Write **block_history;  // By id, at the end of the block.
    Write **load_history;   // By id, at the load.
    Locations *written_in_loop;
    ValueTable loads;
} KnownMemory;

void known_memory_initialize(KnownMemory *memory, Graph *graph);
void known_memory_enter_block(KnownMemory *memory, Block *block);
void known_memory_leave_block(KnownMemory *memory, const Block *block);

// Takes note of the next instruction, of any kind.
void known_memory_advance(KnownMemory *memory, Instruction *instruction);

// What the ordinary load would give at the current point, or NULL. The answer may be a new phi.
Instruction *known_memory_find(KnownMemory *memory, Instruction *load);
