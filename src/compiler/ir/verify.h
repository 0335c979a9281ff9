// verify.h: checks the invariants of ir.h.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    const char *problem;  // NULL if the graph is well formed.
    const Block *block;
    const Instruction *instruction;  // NULL if the block itself is at fault.
} Defect;

Defect verify_graph(Graph *graph);
