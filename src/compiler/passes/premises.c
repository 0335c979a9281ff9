#include "compiler/passes/premises.h"

#include "compiler/passes/editing.h"

// Bounds on the work for one question.
enum { MAX_CONSULTED = 24, MAX_RANGE_DEPTH = 2, MAX_SCANNED = 200 };

// Filed under its test's left operand.
typedef struct Premise {
    struct Premise *next;
    const Block *block;
    Test test;
} Premise;

// The ways in which two integers can compare, with sign and without. References are equal or any of the others.
typedef enum {
    EQUAL = 1,
    LESS_AND_BELOW = 2,
    LESS_AND_ABOVE = 4,
    GREATER_AND_BELOW = 8,
    GREATER_AND_ABOVE = 16,
    ANY_OUTCOME = 31,
} Outcome;

static unsigned outcomes_of(Relation relation) {
    static const uint8_t outcomes[] = {[IF_EQUAL] = EQUAL,
                                       [IF_LESS] = LESS_AND_BELOW | LESS_AND_ABOVE,
                                       [IF_GREATER] = GREATER_AND_BELOW | GREATER_AND_ABOVE,
                                       [IF_BELOW] = LESS_AND_BELOW | GREATER_AND_BELOW,
                                       [IF_ABOVE] = LESS_AND_ABOVE | GREATER_AND_ABOVE};
    return relation & 1 ? ANY_OUTCOME & ~outcomes[relation ^ 1] : outcomes[relation];
}

static bool has_outcomes(Test test) { return test.relation < IF_NO_BITS && !is_floating(test.left->type); }

void premises_initialize(Premises *premises, const Graph *graph) {
    *premises = (Premises){graph->arena, ARENA_ARRAY(graph->arena, Premise *, graph->instruction_count),
                           graph->instruction_count};
}

static void file_premise(Premises *premises, Test test, const Block *block) {
    if (is_literal(test.left) || test.left->id >= premises->value_count) return;
    Premise *premise = ARENA_NEW(premises->arena, Premise);
    *premise = (Premise){premises->of_value[test.left->id], block, test};
    premises->of_value[test.left->id] = premise;
}

void premises_add(Premises *premises, Test test, const Block *block) {
    file_premise(premises, test, block);
    file_premise(premises, (Test){condition_swapped(test.relation), test.right, test.left, test.holds_if_unordered},
                 block);
}

static bool find_test_into(const Block *block, Test *test) {
    if (block->predecessor_count != 1 || block->predecessors[0]->last->operation != IR_BRANCH) return false;
    const Block *from = block->predecessors[0];
    *test = test_towards(from, successor_index(from, block));
    return true;
}

void premises_add_edge_into(Premises *premises, const Block *block) {
    Test test;
    if (find_test_into(block, &test)) premises_add(premises, test, block);
}

typedef struct {
    const Premise *next;
    const Block *block;
    int budget;
} Consultation;

static Consultation consult(const Premises *premises, const Instruction *value, const Block *block) {
    return (Consultation){value->id < premises->value_count ? premises->of_value[value->id] : NULL, block,
                          MAX_CONSULTED};
}

// The next test that holds, or NULL.
static const Test *next_premise(Consultation *consultation) {
    while (consultation->next && consultation->budget-- > 0) {
        const Premise *premise = consultation->next;
        consultation->next = premise->next;
        if (block_dominates(premise->block, consultation->block)) return &premise->test;
    }
    return NULL;
}

// ---- Ranges ----

static Range intersection(Range left, Range right) {
    return (Range){MAXIMUM(left.low, right.low), MINIMUM(left.high, right.high)};
}

static Range narrowed(Range range, Relation relation, Range other) {
    int64_t below = other.high - (other.high > INT64_MIN), above = other.low + (other.low < INT64_MAX);
    switch (relation) {
    case IF_EQUAL: return intersection(range, other);
    case IF_NOT_EQUAL:
        if (other.low != other.high) return range;
        return (Range){range.low == other.low ? above : range.low, range.high == other.high ? below : range.high};
    case IF_LESS: return intersection(range, (Range){INT64_MIN, below});
    case IF_LESS_OR_EQUAL: return intersection(range, (Range){INT64_MIN, other.high});
    case IF_GREATER: return intersection(range, (Range){above, INT64_MAX});
    case IF_GREATER_OR_EQUAL: return intersection(range, (Range){other.low, INT64_MAX});
    case IF_BELOW: return other.low >= 0 ? intersection(range, (Range){0, below}) : range;
    case IF_BELOW_OR_EQUAL: return other.low >= 0 ? intersection(range, (Range){0, other.high}) : range;
    case IF_ABOVE: return range.low >= 0 ? intersection(range, (Range){MAXIMUM(above, 1), INT64_MAX}) : range;
    default: return range;
    }
}

static bool is_int_plus_constant(const Instruction *value) {
    return value->operation == IR_ADD && value->type == IR_INT && is_constant(value->inputs[1]);
}

static Range range_at(const Premises *premises, const Instruction *value, const Block *block, int depth) {
    Range range = range_of(value);
    if (is_literal(value) || depth == 0) return range;
    if (is_int_plus_constant(value)) {
        Range operand = range_at(premises, value->inputs[0], block, depth - 1);
        Range sum = {operand.low + value->inputs[1]->bits, operand.high + value->inputs[1]->bits};
        if (sum.low >= INT32_MIN && sum.high <= INT32_MAX) range = intersection(range, sum);
    }
    Consultation consultation = consult(premises, value, block);
    for (const Test *test; (test = next_premise(&consultation));)
        range = narrowed(range, test->relation, range_at(premises, test->right, block, depth - 1));
    return range;
}

static bool may_be_less(Range left, Range right) {
    return left.low <= left.high && right.low <= right.high && left.low < right.high;
}

static unsigned outcomes_between(Range left, Range right) {
    const Range negative = {INT64_MIN, -1}, natural = {0, INT64_MAX};
    unsigned outcomes = left.low <= right.high && right.low <= left.high ? EQUAL : 0;
    for (int sign = 0; sign < 2; sign++) {
        Range half = sign ? negative : natural;
        if (may_be_less(intersection(left, half), intersection(right, half))) outcomes |= LESS_AND_BELOW;
        if (may_be_less(intersection(right, half), intersection(left, half))) outcomes |= GREATER_AND_ABOVE;
    }
    if (left.low < 0 && right.high >= 0) outcomes |= LESS_AND_ABOVE;
    if (left.high >= 0 && right.low < 0) outcomes |= GREATER_AND_BELOW;
    return outcomes;
}

bool premises_show_natural(const Premises *premises, const Instruction *value, const Block *block) {
    return range_at(premises, value, block, MAX_RANGE_DEPTH + 1).low >= 0;
}

static Range narrowed_if_about(const Instruction *value, Range range, Test test) {
    if (test.right == value) test = test_of(test.right, condition_swapped(test.relation), test.left);
    return test.left == value ? narrowed(range, test.relation, range_of(test.right)) : range;
}

// What the tests that every trip passes show of a phi of the loop's header.
static Range range_on_back_edge(const Instruction *counter) {
    Range range = {INT32_MIN, INT32_MAX};
    int budget = MAX_SCANNED;
    for (const Block *block = counter->block->predecessors[1]; budget > 0; block = block->dominator) {
        for (const Instruction *each = block->last; each && budget-- > 0; each = each->previous)
            if (each->operation == IR_GUARD) range = narrowed_if_about(counter, range, test_in(each));
        if (block == counter->block) break;
        Test test;
        if (find_test_into(block, &test)) range = narrowed_if_about(counter, range, test);
    }
    return range;
}

// A counter that steps only after it has been found short of some limit cannot wrap around, if the step is small
// enough.
void premises_add_counters(Premises *premises, const Block *block) {
    if (!is_loop_header(block) || block->predecessor_count != 2 || block->predecessors[0]->id > block->id ||
        block->predecessors[1]->id < block->id)
        return;
    FOR_EACH_PHI(block, counter) {
        const Instruction *constant = step_of_counter(counter);
        if (!constant || counter->type != IR_INT) continue;
        int64_t step = constant->bits;
        Range passing = range_on_back_edge(counter);
        if (passing.low + step < INT32_MIN || passing.high + step > INT32_MAX) continue;
        Relation relation = step > 0 ? IF_GREATER_OR_EQUAL : IF_LESS_OR_EQUAL;
        premises_add(premises, test_of(counter, relation, resolved(counter->inputs[0])), block);
    }
}

// ---- Tests ----

static bool is_predecessor_of(const Instruction *value, const Instruction *number) {
    return is_int_plus_constant(value) && value->inputs[0] == number && value->inputs[1]->bits == -1;
}

// The ways in which tables make an index from a positive size: size - 1, hash & (size - 1), and natural % size.
static bool is_index_into(const Premises *premises, const Instruction *value, const Instruction *size,
                          const Block *block) {
    if (value->operation == IR_REMAINDER)
        return value->inputs[1] == size && premises_show_natural(premises, value->inputs[0], block);
    if (value->operation == IR_AND)
        return is_predecessor_of(value->inputs[0], size) || is_predecessor_of(value->inputs[1], size);
    return is_predecessor_of(value, size);
}

// x + 1 is greater than x, unless it overflows.
static unsigned outcomes_by_offset(const Instruction *sum, const Instruction *value, Range range) {
    if (sum->operation != IR_ADD || sum->inputs[0] != value || !is_constant(sum->inputs[1])) return ANY_OUTCOME;
    int64_t offset = sum->inputs[1]->bits, extreme;
    if (offset == 0 || __builtin_add_overflow(offset > 0 ? range.high : range.low, offset, &extreme) ||
        (sum->type == IR_INT && extreme != (int32_t)extreme))
        return ANY_OUTCOME;
    return outcomes_of(offset > 0 ? IF_GREATER : IF_LESS);
}

static unsigned outcomes_by_range(const Premises *premises, Test test, const Block *block) {
    Range right = range_at(premises, test.right, block, MAX_RANGE_DEPTH);
    if (right.low > 0 && is_index_into(premises, test.left, test.right, block)) return LESS_AND_BELOW;
    return outcomes_between(range_at(premises, test.left, block, MAX_RANGE_DEPTH), right) &
           outcomes_by_offset(test.left, test.right, right);
}

static bool is_same_question(Test left, Test right) {
    return left.relation == right.relation && left.holds_if_unordered == right.holds_if_unordered;
}

Verdict premises_decide(const Premises *premises, Test test, const Block *block) {
    // An empty entry of a display folds to 0, which is no class's address.
    if (is_constant(test.left) && test.right->operation == IR_SYMBOL)
        test = test_of(test.right, condition_swapped(test.relation), test.left);
    Verdict verdict = test_verdict(test);
    if (verdict != SOMETIMES) return verdict;

    unsigned possible = ANY_OUTCOME;
    Consultation consultation = consult(premises, test.left, block);
    for (const Test *known; (known = next_premise(&consultation));) {
        if (known->right == test.right) {
            if (is_same_question(*known, test)) return ALWAYS;
            if (is_same_question(*known, test_negated(test))) return NEVER;
            if (has_outcomes(*known)) possible &= outcomes_of(known->relation);
        } else if (known->relation == IF_EQUAL && has_outcomes(*known) && is_literal(known->right) &&
                   is_literal(test.right)) {
            return test_verdict(test_of(known->right, test.relation, test.right));
        }
    }
    if (!has_outcomes(test)) return SOMETIMES;
    if (test.left->type != IR_REFERENCE) possible &= outcomes_by_range(premises, test, block);
    unsigned holding = outcomes_of(test.relation);
    return !(possible & ~holding) ? ALWAYS : !(possible & holding) ? NEVER : SOMETIMES;
}
