// dump_graph.h: reads a heap dump, Cezve's or HotSpot's, as a graph. The file is read three times and never held.
#pragma once

#include "service/analysis/object_graph.h"

// Takes over the descriptor. Returns NULL, or what is wrong with the file. The caller frees that, and the graph.
char *read_dump_graph(int descriptor, ObjectGraph *graph);
