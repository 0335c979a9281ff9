// live_graph.h: the running VM's heap as a graph, made in bounded time and memory.
//
// The objects nearest to the roots get a node each. What lies beyond, or far along a large array, is counted by class
// under the first node that reaches it.
#pragma once

#include "service/analysis/object_graph.h"

// Every thread is stopped. Returns false if time ran out before every object was counted.
bool build_live_graph(ObjectGraph *graph);
