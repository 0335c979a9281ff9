// duplication.h: for passes that copy code whose values are used beyond it.
//
// Such a pass records the twin that each value has in a copy. Once all edges are in place, finish_duplication() gives
// each later use the one that reaches it, with phis where both do. An object's class, and what is loaded from that, is
// not merged but loaded again. Neither of two twins may dominate the other.
#pragma once

#include "compiler/passes/editing.h"

typedef struct {
    Graph *graph;
    Substitution substitution;    // From the originals to the copy that is being made.
    struct Variable **variables;  // By the id of the original.
    uint32_t value_count;
    uint32_t first_repair_id;  // Of the instructions that finish_duplication() adds.
    uint32_t unaffected_mark;  // Of states.
} Duplication;

void duplication_initialize(Duplication *duplication, Graph *graph);

// At the end of `block`, `twin` stands for `original`.
void add_twin(Duplication *duplication, Instruction *original, Instruction *twin, Block *block);

// Appends a twin of `original`, whose inputs and state are substituted.
Instruction *append_twin(Duplication *duplication, Block *block, Instruction *original);

// Makes it possible to add edges into a successor of a branch, by putting an empty block on the edge that it has.
void prepare_for_merging(Graph *graph, Block *successor);

// Makes successor `index` of a copied block lead to `exit`, as that of the original does. Returns the block on the way.
Block *copy_exit_edge(Graph *graph, Block *copy, uint32_t index, Block *exit);

// Also brings dominators and loops up to date.
void finish_duplication(Duplication *duplication);
