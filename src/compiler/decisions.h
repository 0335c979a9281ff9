// decisions.h: what a full compilation has decided about each call and allocation, for a tool that asks.
#pragma once

#include "base/vector.h"
#include "compiler/compile.h"

typedef enum DecisionKind {
    DECISION_INLINED,
    DECISION_CALLED,
    DECISION_ELIMINATED,
    DECISION_DEFERRED,  // Allocated only on the paths where it escapes.
    DECISION_IN_FRAME,
    DECISION_ALLOCATED,
} DecisionKind;

typedef struct CompilerDecision {
    DecisionKind kind;
    const char *reason;           // Why it is not better, or NULL.
    const struct Method *method;  // With `bci`, where the call or allocation is.
    uint32_t bci;

    // Of a call.
    const struct Method *callee;
    int depth;

    // Of an allocation.
    const Instruction *allocation;
    const struct Class *class;           // NULL if it is not known.
    const struct Method *escape_method;  // With `escape_bci`, where the reason applies; or NULL.
    uint32_t escape_bci;
} CompilerDecision;

// In the order in which they were made.
typedef struct Decisions {
    VECTOR(CompilerDecision) made;
} Decisions;

// Does nothing unless the compilation has `decisions`. A later decision about an allocation replaces an earlier one.
void note_decision(const Compilation *compilation, CompilerDecision decision);
