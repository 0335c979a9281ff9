// build_graph.h: from bytecode to a graph, in one pass that also inlines, folds and numbers values.
#pragma once

#include "compiler/compile.h"

// Fills the compilation's graph, or sets its reason for bailing out.
void build_graph(Compilation *compilation);
