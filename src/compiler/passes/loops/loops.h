// loops.h: what the passes over loops share.
//
// A header's first predecessor, the preheader, is the only way in; the others, the latches, end in back edges.
// Graphs in which that is not so are left alone.
#pragma once

#include "base/vector.h"
#include "compiler/passes/editing.h"

#include <float.h>

typedef struct {
    Graph *graph;
    Loop *loop;
    Block *header, *preheader, *latch;
    VECTOR(Block *) blocks;      // In order, with those of inner loops.
    Substitution *substitution;  // For any loop to use in its turn; empty in between.
    FrameState *entry_state;     // Made on demand.
} LoopBody;

typedef VECTOR(LoopBody) LoopBodies;

// The loops that have one latch, inner ones first.
LoopBodies find_loop_bodies(Graph *graph);

static inline bool is_invariant(const LoopBody *body, const Instruction *value) {
    return !value || is_literal(value) || !loop_contains(body->loop, value->block);
}

static inline bool runs_on_every_trip(const LoopBody *body, const Block *block) {
    return block_dominates(block, body->latch);
}

// How often the block is expected to run each time the loop is entered.
static inline float runs_per_entry(const LoopBody *body, const Block *block) {
    return block->frequency / MAXIMUM(body->preheader->frequency, FLT_MIN);
}

static inline Instruction *poll_of(const Block *header) {
    Instruction *instruction = header->first;
    while (instruction && instruction->operation != IR_POLL) instruction = instruction->next;
    return instruction;
}

// Ends `block` with a jump to the header, in place of the preheader's.
void enter_loop_from(const LoopBody *body, Block *block);

// ---- Speculation. A guard before a loop may fail where the loop would not have. Its reason is then recorded at the
// header, and the next compilation makes no such bet there. ----

bool may_speculate(const LoopBody *body, TrapReason reason);
void guard_entry(LoopBody *body, Test test, TrapReason reason);

// ---- Promotion (promotion.c) ----

// `load` is of a field of an invariant object, and would be safe in the preheader. If this returns true, the caller
// must apply replacements.
bool promote_field(const LoopBody *body, const Instruction *load);

// ---- Induction (induction.c) ----

// Whether an int grows by a constant on each trip, modulo 2^32. An invariant has a stride of 0.
bool find_stride(const LoopBody *body, const Instruction *value, int64_t *stride);

// Computes, at the end of the preheader, what a value with a stride will be on the first trip.
Instruction *first_value(const LoopBody *body, Instruction *value);
// The same at another position, given images for the header's phis in the body's substitution.
Instruction *evaluate_induction(const LoopBody *body, Instruction *value, Instruction *position);

// A test that every trip must pass for the loop to go on: a counter has not yet reached an invariant limit.
typedef struct {
    Instruction *instruction;  // A branch or a guard.
    Instruction *counter, *limit;
    int64_t stride;
    bool is_inclusive;   // The counter may equal the limit.
    bool is_inequality;  // The test is `!=`, so the counter, whose stride is 1 or -1, must start on the right side.
} Bound;

// Takes a test apart, with what has a stride on the left and what is invariant on the right, if it is of that form.
bool find_linear_test(const LoopBody *body, Test *test, int64_t *stride);
bool find_bound(const LoopBody *body, Instruction *instruction, Bound *bound);

static inline bool leaves_loop(const LoopBody *body, const Block *branching) {
    return !loop_contains(body->loop, branching->successors[0]) || !loop_contains(body->loop, branching->successors[1]);
}

// Of a branch that leaves the loop, the index of the successor that does not.
static inline uint32_t staying_edge(const LoopBody *body, const Block *block) {
    return !loop_contains(body->loop, block->successors[0]);
}
