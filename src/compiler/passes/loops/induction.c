// induction.c: values that are linear in the number of trips, and the tests that bound that number.
#include "compiler/passes/loops/loops.h"

// The product of a stride and a number of trips must fit in a long.
enum { MAX_DEPTH = 5, MAX_STRIDE = 1 << 24 };

static bool stride_within(const LoopBody *body, const Instruction *value, int64_t *stride, int depth) {
    *stride = 0;
    if (is_invariant(body, value)) return true;
    if (depth == 0) return false;
    Instruction *const *inputs = value->inputs;
    int64_t left, right;
    switch (value->operation) {
    case IR_PHI: {
        const Instruction *step = value->block == body->header ? step_of_counter(value) : NULL;
        if (!step) return false;
        *stride = step->bits;
        break;
    }
    case IR_ADD:
    case IR_SUBTRACT:
        if (!stride_within(body, inputs[0], &left, depth - 1) || !stride_within(body, inputs[1], &right, depth - 1))
            return false;
        *stride = value->operation == IR_ADD ? left + right : left - right;
        break;
    case IR_MULTIPLY:
    case IR_SHIFT_LEFT:
        if (!is_constant(inputs[1]) || !stride_within(body, inputs[0], &left, depth - 1)) return false;
        *stride = left * (value->operation == IR_MULTIPLY ? inputs[1]->bits : INT64_C(1) << (inputs[1]->bits & 31));
        break;
    default: return false;
    }
    return llabs(*stride) <= MAX_STRIDE;
}

bool find_stride(const LoopBody *body, const Instruction *value, int64_t *stride) {
    return value->type == IR_INT && stride_within(body, value, stride, MAX_DEPTH);
}

Instruction *evaluate_induction(const LoopBody *body, Instruction *value, Instruction *position) {
    if (is_invariant(body, value)) return value;
    if (value->operation == IR_PHI) return substitute(body->substitution, value);
    Instruction *left = evaluate_induction(body, value->inputs[0], position);
    return insert_binary(body->graph, position, value->operation, left,
                         evaluate_induction(body, value->inputs[1], position));
}

Instruction *first_value(const LoopBody *body, Instruction *value) {
    substitution_follow_edge(body->substitution, body->header, 0);
    Instruction *first = evaluate_induction(body, value, body->preheader->last);
    substitution_forget(body->substitution, body->header);
    return first;
}

bool find_linear_test(const LoopBody *body, Test *test, int64_t *stride) {
    if (is_invariant(body, test->left)) *test = test_of(test->right, condition_swapped(test->relation), test->left);
    return is_invariant(body, test->right) && find_stride(body, test->left, stride) && *stride != 0;
}

bool find_bound(const LoopBody *body, Instruction *instruction, Bound *bound) {
    const Block *block = instruction->block;
    bool is_branch = instruction->operation == IR_BRANCH;
    // An exit that has never been taken is a guard.
    bool is_exit = is_branch ? leaves_loop(body, block)
                             : instruction->operation == IR_GUARD && instruction->trap == TRAP_UNREACHED;
    if (!is_exit || block->loop != body->loop || !runs_on_every_trip(body, block)) return false;
    Test test = is_branch ? test_towards(block, staying_edge(body, block)) : test_in(instruction);
    int64_t stride;
    if (!find_linear_test(body, &test, &stride)) return false;

    Relation upwards = stride > 0 ? test.relation : condition_swapped(test.relation);
    *bound = (Bound){instruction, test.left, test.right, stride, upwards == IF_LESS_OR_EQUAL, upwards == IF_NOT_EQUAL};
    return upwards == IF_LESS || bound->is_inclusive || (bound->is_inequality && llabs(stride) == 1);
}
