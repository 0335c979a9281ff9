// dominators.h: which object alone keeps which alive.
//
// A node dominates another if every path from the roots to that one passes through it. What it retains is what would be
// freed with it: itself and all that it dominates.
#pragma once

#include "service/analysis/object_graph.h"

// Each array has an item for each node. A node that no root reaches is nobody's child, and retains nothing.
typedef struct {
    Node *first_child, *next_sibling;  // ROOT_NODE if there is none.
    uint64_t *retained;
} DominatorTree;

DominatorTree dominator_tree_of(const ObjectGraph *graph);
void dominator_tree_free(DominatorTree *tree);
