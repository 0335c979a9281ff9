// saved_profiles.h: keeps profiles for later processes, and adds them up over runs.
//
// A saved profile never becomes a method's own. It is read when a compilation wants it and goes with that compilation,
// so it costs no resident memory, and each compilation finds the classes that are loaded by then.
//
// Nothing here reaches a safepoint.
#pragma once

#include "compiler/hooks.h"

// These are CompilerHooks.
bool recall_heat(const Method *method, SavedHeat *heat);
void recall_traps(Method *method);
MethodProfile *recall_counts(Method *method, Arena *arena);

// Stores each profile that has learned something in this run. Every thread is stopped.
void save_profiles(void);
