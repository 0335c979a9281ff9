// holders.h: the dominator tree as people can read it, with the siblings of one type merged.
//
// An object that one of its own type dominates joins that one's holder, so a linked list or a tree is one holder.
#pragma once

#include "service/analysis/dominators.h"

typedef struct Holder {
    const char *name;
    NodeKind kind;
    uint32_t count;
    uint64_t shallow, retained;
    int64_t weight;  // What it retains, less what it did in any earlier heap that this one is compared with.
    Node example;    // The one that retains most, if that stands out.
    VECTOR(struct Holder) children;  // The heaviest first. Those that retain under 0.5% of the heap are left out.
} Holder;

// The result stands for the roots, and lies wholly in the arena.
Holder holders_of(const ObjectGraph *graph, const DominatorTree *tree, Arena *arena);

// Makes each weight the growth since `earlier`, matching holders by their names.
void holders_compare(Holder *holder, const Holder *earlier);
