// vector_plans.h: translates the body of a loop, which is one straight path, into the steps of a VECTOR_LOOP.
#pragma once

#include "compiler/ir/vector_loop.h"
#include "compiler/passes/loops/loops.h"

enum { MAX_STEPS = 96, MAX_INPUTS = 40 };

typedef struct {
    LoopBody *body;
    Instruction *reduced;  // The phi whose reduction is computed, or NULL.

    bool has_failed;
    VectorLoop loop;
    VectorStep steps[MAX_STEPS];
    const Instruction *values[MAX_STEPS];  // What each step computes, where that is a value of the graph.
    // The first is left for the number of trips. Indices and `reduced` stand for their values on the first trip.
    Instruction *inputs[MAX_INPUTS];
    uint32_t input_count;
    const Instruction *first_accesses[MAX_VECTOR_STREAMS];
    bool is_written[MAX_VECTOR_STREAMS];
} VectorPlan;

// Fills in a plan that is zero but for its first two members. Returns false if the loop cannot be vectorized.
bool plan_vector_loop(VectorPlan *plan);

static inline bool have_same_index(const Instruction *left, const Instruction *right) {
    return left->inputs[1] == right->inputs[1] && left->access.offset == right->access.offset;
}

// Lanes may all start with the initial value only if it does no harm to combine it several times.
static inline bool is_idempotent(VectorStepKind kind) { return kind != STEP_ADD && kind != STEP_XOR; }
