// trips.h: copies single trips of an innermost loop, and strings them between its preheader and its header.
#pragma once

#include "compiler/compile.h"
#include "compiler/passes/duplication.h"
#include "compiler/passes/loops/loops.h"

typedef struct {
    LoopBody *body;
    Duplication *duplication;
    uint32_t size;   // Of one trip, in instructions.
    bool has_calls;  // Or allocations.

    Block *end;           // Of the copies so far; not yet terminated.
    Instruction **state;  // What the header's phis are there, in their order.
    uint32_t phi_count;
    Block **copies;  // Of the latest trip, by the id of the original.
} TripCopier;

// Calls `transform` for each loop that can be copied; it returns how many instructions it has added. Returns whether
// the graph has changed.
bool transform_innermost_loops(Compilation *compilation, uint32_t (*transform)(TripCopier *copier));

// Opens the edge from the preheader.
void begin_copies(TripCopier *copier);

// Makes the current state the images of the header's phis.
void bind_phis(const TripCopier *copier);

// Appends a trip, without its poll, that starts with this frequency. If it `stays`, it is known not to leave by the
// branch that ends the header, and goes without that too.
void copy_trip(TripCopier *copier, float frequency, bool stays);

// Leads from the end into the original loop, which is expected to have `trips` left to make.
void end_copies(const TripCopier *copier, float trips);
