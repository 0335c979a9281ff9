// print.h: the IR as text.
#pragma once

#include "base/text.h"
#include "compiler/ir/ir.h"

void print_instruction(Text *text, const Instruction *instruction);
void print_graph(Text *text, const Graph *graph);
