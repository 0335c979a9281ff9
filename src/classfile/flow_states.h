// flow_states.h: what the two halves of the flow analysis share. Private to this folder.
#pragma once

#include "classfile/flow.h"

// Fills in the states and stack depths, given the blocks and their order.
void flow_compute_states(Flow *flow);
