// predication.c: replaces a guard that is linear in the number of trips by tests of its first and last value, made
// before the loop. Most are range checks.
//
// The last value is computed in longs, so the tests also show that nothing wraps around. Each end is tested only
// against the side that it is nearer to, which lets most loops that make no trip at all pass too.
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/optimizations.h"

enum { MAX_BOUNDS = 4, MAX_PREDICATES = 4 };

// A guard must run this often, for each entry of the loop, to be worth tests that cost more than it does.
#define MIN_RUNS 2.5f

typedef struct {
    LoopBody *body;
    Bound bounds[MAX_BOUNDS];
    uint32_t bound_count;
    Test predicates[MAX_PREDICATES];  // For the current guard, but for those that always hold.
    uint32_t predicate_count;
} Predicator;

static Instruction *int_constant(const LoopBody *body, int64_t value) {
    return graph_constant(body->graph, IR_INT, value);
}
static Instruction *long_constant(const LoopBody *body, int64_t value) {
    return graph_constant(body->graph, IR_LONG, value);
}

static Instruction *widened(const LoopBody *body, Instruction *value) {
    return insert_unary(body->graph, body->preheader->last, IR_CONVERT, IR_LONG, value);
}

static Instruction *computed(const LoopBody *body, Instruction *left, Operation operation, Instruction *right) {
    return insert_binary(body->graph, body->preheader->last, operation, left, right);
}

static void require(Predicator *predicator, Instruction *left, Relation relation, Instruction *right) {
    Test test = test_simplified(test_of(left, relation, right));
    if (test_verdict(test) != ALWAYS) predicator->predicates[predicator->predicate_count++] = test;
}

// ---- The number of trips ----

// The counter must meet its limit, and not step over it by wrapping around.
static void require_termination(Predicator *predicator, const Bound *bound) {
    const LoopBody *body = predicator->body;
    Relation within = bound->stride > 0 ? IF_LESS_OR_EQUAL : IF_GREATER_OR_EQUAL;
    int64_t overshoot = llabs(bound->stride) - !bound->is_inclusive;
    if (bound->is_inequality) require(predicator, first_value(body, bound->counter), within, bound->limit);
    if (overshoot)
        require(predicator, bound->limit, within,
                int_constant(body, bound->stride > 0 ? INT32_MAX - overshoot : INT32_MIN + overshoot));
}

// The furthest value of the counter that passes the bound, as a long.
static Instruction *furthest_counter(const LoopBody *body, const Bound *bound) {
    int64_t short_of_limit = bound->is_inclusive ? 0 : bound->stride > 0 ? -1 : 1;
    return computed(body, widened(body, bound->limit), IR_ADD, long_constant(body, short_of_limit));
}

// The number, counting from 0, of the last trip that passes the bound. Not positive if none does.
static Instruction *last_passing_trip(const LoopBody *body, const Bound *bound) {
    Instruction *first = widened(body, first_value(body, bound->counter)), *furthest = furthest_counter(body, bound);
    Instruction *distance =
        bound->stride > 0 ? computed(body, furthest, IR_SUBTRACT, first) : computed(body, first, IR_SUBTRACT, furthest);
    int64_t step = llabs(bound->stride);
    if (step & (step - 1)) return computed(body, distance, IR_DIVIDE, long_constant(body, step));
    return computed(body, distance, IR_SHIFT_RIGHT, int_constant(body, __builtin_ctzll((uint64_t)step)));
}

static bool is_past(const LoopBody *body, const Instruction *guard, const Bound *bound) {
    const Block *block = bound->instruction->block;
    if (bound->instruction->operation == IR_BRANCH)
        return block_dominates(block->successors[staying_edge(body, block)], guard->block);
    if (block != guard->block) return block_dominates(block, guard->block);
    while (guard && guard != bound->instruction) guard = guard->previous;
    return guard != NULL;
}

// A guard that precedes the bound also runs on the trip that fails it.
static Instruction *last_trip(const LoopBody *body, const Bound *bound, bool is_past_bound) {
    Instruction *trip = last_passing_trip(body, bound), *zero = long_constant(body, 0);
    if (is_past_bound) return trip;
    trip = computed(body, trip, IR_ADD, long_constant(body, 1));
    return insert_select(body->graph, body->preheader->last, test_of(trip, IF_GREATER, zero), trip, zero);
}

// ---- Guards ----

// One side of the interval in which a guard wants its value.
typedef struct {
    Relation relation;
    Instruction *edge;  // NULL if any int will do.
} Side;

static bool find_sides(const LoopBody *body, Test test, Side *lower, Side *upper) {
    *lower = (Side){IF_GREATER_OR_EQUAL, NULL};
    *upper = (Side){IF_LESS_OR_EQUAL, NULL};
    switch (test.relation) {
    case IF_LESS:
    case IF_LESS_OR_EQUAL: *upper = (Side){test.relation, test.right}; return true;
    case IF_GREATER:
    case IF_GREATER_OR_EQUAL: *lower = (Side){test.relation, test.right}; return true;
    case IF_BELOW:
    case IF_BELOW_OR_EQUAL:
        lower->edge = int_constant(body, 0);
        *upper = (Side){test.relation == IF_BELOW ? IF_LESS : IF_LESS_OR_EQUAL, test.right};
        return true;
    default: return false;
    }
}

// The value is the counter itself, whose limit can be compared as it is.
static void require_limit_within(Predicator *predicator, const Bound *bound, Side far) {
    const LoopBody *body = predicator->body;
    if (!far.edge) return;
    if (far.relation == IF_LESS)
        require(predicator, bound->limit, bound->is_inclusive ? IF_LESS : IF_LESS_OR_EQUAL, far.edge);
    else
        require(predicator, furthest_counter(body, bound), far.relation, widened(body, far.edge));
}

static bool find_predicates(Predicator *predicator, const Instruction *guard, Test test, int64_t stride,
                            const Bound *bound) {
    const LoopBody *body = predicator->body;
    Side near, far;
    if (!find_sides(body, test, stride > 0 ? &near : &far, stride > 0 ? &far : &near)) return false;
    predicator->predicate_count = 0;
    require_termination(predicator, bound);
    Instruction *first = first_value(body, test.left);
    if (near.edge) require(predicator, first, near.relation, near.edge);

    bool is_past_bound = is_past(body, guard, bound);
    if (is_past_bound && test.left == bound->counter) {
        require_limit_within(predicator, bound, far);
    } else {
        Instruction *way =
            computed(body, last_trip(body, bound, is_past_bound), IR_MULTIPLY, long_constant(body, llabs(stride)));
        require(predicator, computed(body, widened(body, first), stride > 0 ? IR_ADD : IR_SUBTRACT, way), far.relation,
                far.edge ? widened(body, far.edge) : long_constant(body, stride > 0 ? INT32_MAX : INT32_MIN));
    }
    return true;
}

static const Bound *bound_for(const Predicator *predicator, const Instruction *guard, const Instruction *value) {
    const Bound *best = NULL;
    for (const Bound *bound = predicator->bounds; bound < predicator->bounds + predicator->bound_count; bound++) {
        if (bound->instruction == guard) return NULL;
        if (!best || (bound->counter == value && best->counter != value)) best = bound;
    }
    return best;
}

static bool may_all_hold(const Predicator *predicator) {
    for (uint32_t index = 0; index < predicator->predicate_count; index++)
        if (test_verdict(predicator->predicates[index]) == NEVER) return false;
    return true;
}

// A guard that only some trips reach is a riskier bet, and its failure must not count against the others.
static TrapReason reason_for(const LoopBody *body, const Block *block, bool is_past_linear_branch) {
    if (runs_per_entry(body, block) < MIN_RUNS) return TRAP_NONE;
    TrapReason reason = runs_on_every_trip(body, block) ? TRAP_PREDICATE
                        : is_past_linear_branch         ? TRAP_NONE
                                                        : TRAP_HOISTED;
    return reason != TRAP_NONE && may_speculate(body, reason) ? reason : TRAP_NONE;
}

static bool predicate_guard(Predicator *predicator, Instruction *guard, bool is_past_linear_branch) {
    LoopBody *body = predicator->body;
    Test test = test_in(guard);
    int64_t stride;
    if (!find_linear_test(body, &test, &stride)) return false;
    const Bound *bound = bound_for(predicator, guard, test.left);
    if (!bound || !find_predicates(predicator, guard, test, stride, bound)) return false;
    TrapReason reason = reason_for(body, guard->block, is_past_linear_branch);
    if (predicator->predicate_count && (reason == TRAP_NONE || !may_all_hold(predicator))) return false;
    for (uint32_t index = 0; index < predicator->predicate_count; index++)
        guard_entry(body, predicator->predicates[index], reason);
    instruction_remove(guard);
    return true;
}

// Exits that have been taken are the better bounds. Failing those, the first that has not will do.
static void find_bounds(Predicator *predicator) {
    const LoopBody *body = predicator->body;
    VECTOR_FOR_EACH(&body->blocks, block) {
        if (predicator->bound_count < MAX_BOUNDS)
            predicator->bound_count += find_bound(body, (*block)->last, &predicator->bounds[predicator->bound_count]);
    }
    FOR_EACH_INSTRUCTION(body->header, instruction) {
        if (!predicator->bound_count) predicator->bound_count = find_bound(body, instruction, predicator->bounds);
    }
}

// Such a branch, as in `if (i > 0) use(array[i - 1])`, may be there to keep the ends of the range from a guard.
static bool is_linear_branch(const LoopBody *body, const Block *block) {
    if (block->last->operation != IR_BRANCH || leaves_loop(body, block)) return false;
    int64_t stride;
    return find_stride(body, block->last->inputs[0], &stride) && find_stride(body, block->last->inputs[1], &stride);
}

static bool predicate_loop(LoopBody *body) {
    Predicator predicator = {.body = body};
    find_bounds(&predicator);
    if (!predicator.bound_count) return false;
    bool changed = false, is_past_linear_branch = false;
    VECTOR_FOR_EACH(&body->blocks, block) {
        FOR_EACH_INSTRUCTION((*block), guard) {
            if (guard->operation == IR_GUARD) changed |= predicate_guard(&predicator, guard, is_past_linear_branch);
        }
        is_past_linear_branch |= is_linear_branch(body, *block);
    }
    return changed;
}

void predicate_loops(Compilation *compilation) {
    LoopBodies bodies = find_loop_bodies(&compilation->graph);
    bool has_predicates_in_loop = false;
    VECTOR_FOR_EACH(&bodies, body) has_predicates_in_loop |= predicate_loop(body) && body->loop->parent;
    if (has_predicates_in_loop) hoist_invariants(compilation);
    if (bodies.count) number_values(compilation);
}
