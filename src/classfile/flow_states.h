// flow_states.h: what the two halves of the flow analysis share. Private to this folder.
#pragma once

#include "classfile/flow.h"

void *flow_allocate(size_t count, size_t element_size);  // Zeroed, and never NULL.

// Fills in the states and stack depths, given the blocks and their order.
void flow_compute_states(Flow *flow);
