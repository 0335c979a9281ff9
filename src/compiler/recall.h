// recall.h: a method's profile as a compilation sees it, with what earlier runs have saved of it.
#pragma once

#include "compiler/compile.h"
#include "model/profile.h"

// NULL if there is none. For full code it may be a copy that lasts as long as the compilation; the other levels need
// only the traps, and get the method's own. Never reaches a safepoint.
MethodProfile *recall_profile(Compilation *compilation, struct Method *method);

// Whether this run or an earlier one has lost that bet.
bool was_ever_trapped(struct Method *method, uint32_t bci, TrapReason reason);
