// conjunctions.c: makes one branch of the two in `a && b`, or in `a || b`.
//
// A point is seldom inside a box, but it is as often left of it as not. So the joint test is easier to predict than
// its parts, and unlike a selection it makes nothing wait.
#include "compiler/passes/passes.h"

#include "compiler/passes/hammocks.h"

enum { MAX_COST = 12 };
#define MIN_SAVED_MISSES 0.15f  // For each execution of the first branch.

// Both tests must hold to reach `goal`. Either's failure leads through an empty block to the same merge.
typedef struct {
    Block *first, *second, *goal;
    uint32_t first_edge, second_edge;  // Towards the goal.
} Conjunction;

static Block *failure_of(const Block *block, uint32_t edge) { return block->successors[!edge]; }

static bool lead_to_same_values(const Block *left, const Block *right) {
    if (left->first->operation != IR_JUMP || right->first->operation != IR_JUMP) return false;
    const Block *merge = left->successors[0];
    if (merge != right->successors[0]) return false;
    FOR_EACH_PHI(merge, phi) {
        if (phi->inputs[block_predecessor_index(merge, left)] != phi->inputs[block_predecessor_index(merge, right)])
            return false;
    }
    return true;
}

static bool find_conjunction(Block *first, Conjunction *found) {
    for (uint32_t edge = 0; edge < 2; edge++) {
        Block *second = first->successors[edge];
        for (uint32_t other = 0; other < 2 && second->last->operation == IR_BRANCH; other++) {
            *found = (Conjunction){first, second, second->successors[other], edge, other};
            if (lead_to_same_values(failure_of(first, edge), failure_of(second, other))) return true;
        }
    }
    return false;
}

static float misses(float probability) { return MINIMUM(probability, 1 - probability); }

static bool saves_misses(const Conjunction *both) {
    const Instruction *first = both->first->last, *second = both->second->last;
    if (follows_pattern(first) || follows_pattern(second) || may_tell_type(first) || may_tell_type(second))
        return false;
    int cost = 0;
    for (const Instruction *instruction = second->previous; instruction; instruction = instruction->previous)
        if ((cost += cost_ahead(instruction, first)) > MAX_COST) return false;
    float reached = share_of_successor(both->first, both->first_edge);
    float passed = share_of_successor(both->second, both->second_edge);
    return misses(reached) + reached * misses(passed) - misses(reached * passed) >= MIN_SAVED_MISSES;
}

// Narrows the range by a comparison of an int with a constant.
static bool narrow_range(Range *range, Test test) {
    if (test.left->type != IR_INT || !is_constant(test.right)) return false;
    int64_t bound = test.right->bits;
    if (test.relation == IF_GREATER || test.relation == IF_GREATER_OR_EQUAL)
        range->low = MAXIMUM(range->low, bound + (test.relation == IF_GREATER));
    else if (test.relation == IF_LESS || test.relation == IF_LESS_OR_EQUAL)
        range->high = MINIMUM(range->high, bound - (test.relation == IF_LESS));
    else
        return false;
    return true;
}

// 'a' <= c && c <= 'z' is one unsigned comparison, which is never worse than two.
static bool find_range(const Conjunction *both, Test first, Test second, Range *range) {
    *range = (Range){INT32_MIN, INT32_MAX};
    return both->second->first == both->second->last && first.left == second.left && narrow_range(range, first) &&
           narrow_range(range, second) && range->low <= range->high;
}

static bool try_joining(Graph *graph, const Conjunction *both) {
    Instruction *branch = both->first->last;
    Test first = test_towards(both->first, both->first_edge), second = test_towards(both->second, both->second_edge);
    Range range;
    if (find_range(both, first, second, &range)) {
        Instruction *low = graph_constant(graph, IR_INT, range.low);
        set_test(branch, test_of(insert_binary(graph, branch, IR_SUBTRACT, first.left, low), IF_BELOW_OR_EQUAL,
                                 graph_constant(graph, IR_INT, range.high - range.low)));
    } else if (saves_misses(both)) {
        Instruction *first_holds = insert_truth(graph, branch, first);
        while (both->second->first != both->second->last) move_before(branch, both->second->first);
        set_test(branch, test_of(first_holds, IF_ANY_BITS, insert_truth(graph, branch, second)));
    } else {
        return false;
    }

    Block *failure = failure_of(both->first, both->first_edge), *dropped = failure_of(both->second, both->second_edge);
    failure->frequency += dropped->frequency;
    unlink_successors(dropped);
    both->first->successors[0] = both->goal;
    both->first->successors[1] = failure;
    both->goal->predecessors[0] = both->first;
    return true;
}

void join_conjunctions(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    bool changed = false;
    // Backwards, so that a longer chain is joined from its end.
    for (uint32_t id = graph->block_count; id-- > 0;) {
        Block *block = graph->blocks[id];
        Conjunction both;
        if (block->last->operation == IR_BRANCH && block->frequency >= COLD_FREQUENCY && find_conjunction(block, &both))
            changed |= try_joining(graph, &both);
    }
    if (!changed) return;
    graph_analyze(graph);
    simplify(compilation);
}
