// optimizations.h: the passes that only full code runs. They follow the rules of passes.h; docs/optimizations.md gives
// the overview.
#pragma once

#include "compiler/passes/passes.h"

// Shares equal values, decides the tests that earlier ones imply, and replaces loads by the values that earlier loads
// and stores have shown.
void number_values(Compilation *compilation);

// Partial escape analysis: takes objects apart into their fields and drops their locks, and allocates each only on the
// paths where it escapes.
void eliminate_allocations(Compilation *compilation);

// Expands the boxes that remain into a look at the cache and an allocation.
void lower_boxes(Compilation *compilation);
