// optimizations.h: the passes that only full code runs. They follow the rules of passes.h; docs/optimizations.md gives
// the overview.
#pragma once

#include "compiler/passes/passes.h"

// Shares equal values, decides the tests that earlier ones imply, and replaces loads by the values that earlier loads
// and stores have shown.
void number_values(Compilation *compilation);

// Leads a path past a branch whose outcome it already knows, by copying the block that ends in the branch.
void thread_jumps(Compilation *compilation);

// Partial escape analysis: takes objects apart into their fields and drops their locks, and allocates each only on the
// paths where it escapes.
void eliminate_allocations(Compilation *compilation);

// Expands the boxes that remain into a look at the cache and an allocation.
void lower_boxes(Compilation *compilation);

// Gives each loop one back edge, and separates nested loops that share a header.
void shape_loops(Compilation *compilation);

// Replaces each loop that makes a small, constant number of trips by as many copies of its body.
void flatten_loops(Compilation *compilation);
// The same, saying whether there was one.
bool try_flattening_loops(Compilation *compilation);

// Peels the first trip off a loop that replaces a real object by a new one on each.
void peel_loops(Compilation *compilation);

// Moves what does not change within a loop to just before it, and keeps the fields that it updates in phis.
void hoist_invariants(Compilation *compilation);

// Makes two versions of a loop that branches on an invariant, and chooses between them once.
void unswitch_loops(Compilation *compilation);

// Removes range checks from counted loops, after proving them, or testing the ends of the range before the loop.
void predicate_loops(Compilation *compilation);

// Makes most trips of simple loops over arrays in vectors.
void vectorize_loops(Compilation *compilation);

// Runs small counted loops in strips of several trips, with one test and one poll for each strip.
void unroll_loops(Compilation *compilation);

// Reorders sums, minima and the like, so that each trip of a loop waits less for the one before.
void reassociate_loops(Compilation *compilation);

// Addresses array[i + 1] as array[i] with a larger offset.
void share_indices(Compilation *compilation);

// Keeps a lock that is released only to be taken again at once.
void coarsen_locks(Compilation *compilation);

// Removes stores that are overwritten before they can be read.
void remove_dead_stores(Compilation *compilation);

// Puts small arrays that do not escape in the frame. No pass that moves or copies instructions may follow.
void allocate_on_stack(Compilation *compilation);
