// marking.h: finds every live object and loader, with the world stopped.
#pragma once

#include "model/loader.h"

// Fills pause_map, which is open and clear, and sets Loader.marked. Clears the references to what is dead.
void mark_live_objects(int workers, bool clear_soft_references);

// Begins a marking of loaders: unmarks them all, and visits those that are in use whatever refers to them.
void loaders_visit_in_use(void (*visit)(Loader *loader, void *context), void *context);
