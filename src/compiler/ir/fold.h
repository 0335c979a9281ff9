// fold.h: what can be said of an instruction from its inputs alone. The builder and the passes share it.
#pragma once

#include "compiler/ir/ir.h"

// Bounds, both inclusive, of an int or a long.
typedef struct {
    int64_t low, high;
} Range;

Range range_of(const Instruction *value);

// A comparison that is not yet, or no longer, part of an instruction.
typedef struct {
    Relation relation;
    Instruction *left, *right;
    bool holds_if_unordered;
} Test;

static inline Test test_of(Instruction *left, Relation relation, Instruction *right) {
    return (Test){relation, left, right, false};
}

static inline Test test_negated(Test test) {
    return (Test){condition_negated(test.relation), test.left, test.right,
                  is_floating(test.left->type) && !test.holds_if_unordered};
}

static inline Test test_in(const Instruction *comparison) {
    return (Test){comparison->condition, comparison->inputs[0], comparison->inputs[1],
                  comparison->flags & HOLDS_IF_UNORDERED};
}

static inline void set_test(Instruction *comparison, Test test) {
    comparison->condition = test.relation;
    comparison->inputs[0] = test.left;
    comparison->inputs[1] = test.right;
    comparison->flags = (comparison->flags & ~HOLDS_IF_UNORDERED) | (test.holds_if_unordered ? HOLDS_IF_UNORDERED : 0);
}

typedef enum { NEVER, ALWAYS, SOMETIMES } Verdict;

// An equivalent test with any literal on the right, looking through selections of constants and through masks.
Test test_simplified(Test test);
Verdict test_verdict(Test test);

// An existing value or a constant that equals `instruction`, or NULL. In that case the instruction may have been
// rewritten in place to a cheaper or canonical form. It need not be in a block.
Instruction *fold(Graph *graph, Instruction *instruction);

Instruction *graph_floating_constant(Graph *graph, IrType type, double value);
