// searches.c: tests for equality first where a search goes left, goes right or ends.
//
// It seldom ends, so that branch is easy to predict, and the other is left with two arms for selections.c.
#include "compiler/passes/passes.h"

#include "compiler/passes/hammocks.h"

#define MAX_SHARE_OF_EQUALITY 0.3f

static bool orders_same_integers(const Instruction *first, const Instruction *second) {
    return has_property(second, IS_COMPARISON) && second->condition < IF_BELOW &&
           first->inputs[0] == second->inputs[0] && first->inputs[1] == second->inputs[1];
}

// The successor of a branch that equal operands take.
static uint32_t edge_if_equal(const Instruction *comparison) {
    Relation relation = comparison->condition;
    return !(relation == IF_EQUAL || relation == IF_GREATER_OR_EQUAL || relation == IF_LESS_OR_EQUAL);
}

// Given that the first comparison has gone the way of equal operands, whether the second tells those from the rest.
static bool separates_equality(const Instruction *first, const Instruction *second) {
    return orders_same_integers(first, second) && (first->condition ^ second->condition) > 1;
}

static bool meet_again(const Block *left, const Block *right) {
    return left->last->operation == IR_JUMP && right->last->operation == IR_JUMP &&
           left->successors[0] == right->successors[0];
}

// The guard's state is true whenever it fails, since equal operands do take its arm.
static bool try_raising_guard(Instruction *branch, Instruction *guard, const Block *other) {
    if (edge_if_equal(guard) == 0 || !meet_again(guard->block, other)) return false;
    guard->condition = IF_NOT_EQUAL;
    move_before(branch, guard);
    return true;
}

static bool try_exchanging(Instruction *first, Instruction *second, Block *other) {
    Block *upper = first->block, *lower = second->block;
    uint32_t edge = edge_if_equal(first);
    Block *equal = lower->successors[edge_if_equal(second)], *rest = lower->successors[!edge_if_equal(second)];
    if (equal->frequency > MAX_SHARE_OF_EQUALITY * upper->frequency || !meet_again(rest, other)) return false;
    second->condition = first->condition;
    lower->successors[edge] = rest;
    lower->successors[!edge] = other;
    other->predecessors[0] = lower;
    lower->frequency = rest->frequency + other->frequency;
    first->condition = IF_EQUAL;
    upper->successors[0] = equal;
    upper->successors[1] = lower;
    equal->predecessors[0] = upper;
    return true;
}

// The result of comparing strings, say, takes as long as a misprediction, so a selection would gain nothing by waiting.
static bool is_slow_to_come(const Instruction *value) {
    return value->operation == IR_PHI ? !is_loop_header(value->block)
                                      : value->operation == IR_CALL || value->operation == IR_CALL_LEAF;
}

void reorder_searches(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    bool changed = false;
    FOR_EACH_BLOCK(graph, block) {
        Instruction *branch = block->last;
        if (branch->operation != IR_BRANCH || branch->condition < IF_LESS || branch->condition >= IF_BELOW ||
            is_floating(branch->inputs[0]->type) || is_slow_to_come(branch->inputs[0]))
            continue;
        Instruction *next = block->successors[edge_if_equal(branch)]->first;
        Block *other = block->successors[!edge_if_equal(branch)];
        if (!separates_equality(branch, next)) continue;
        if (next->operation == IR_GUARD) changed |= try_raising_guard(branch, next, other);
        if (next->operation == IR_BRANCH) changed |= try_exchanging(branch, next, other);
    }
    if (changed) graph_analyze(graph);
}
