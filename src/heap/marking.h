// marking.h: finds every live object and loader, with the world stopped.
#pragma once

#include "base/common.h"

// Fills the live map, which is open and clear, and sets Loader.marked. Clears the references to what is dead.
void mark_live_objects(bool clear_soft_references);
