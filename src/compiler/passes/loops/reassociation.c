// reassociation.c: shortens the chains of arithmetic that one trip of a loop hands on to the next.
//
// In min(min(a, b), c) or a + b + c, the operand that comes last should be combined last, so that the others are done
// while it is awaited.
#include "compiler/passes/locations.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/optimizations.h"

// What an associative instruction combines, and how.
typedef struct {
    Operation operation;
    Relation relation;  // Of a minimum or maximum.
} Combination;

#define NOT_ASSOCIATIVE ((Combination){.operation = IR_OPERATION_COUNT})

static Combination combination_of(const Instruction *value) {
    Instruction *const *inputs = value->inputs;
    if (value->type != IR_INT && value->type != IR_LONG) return NOT_ASSOCIATIVE;
    if (has_property(value, IS_COMMUTATIVE) && value->operation != IR_MULTIPLY_HIGH)
        return (Combination){.operation = value->operation};
    bool is_extremum = value->operation == IR_SELECT && inputs[2] == inputs[0] && inputs[3] == inputs[1] &&
                       (value->condition == IF_LESS || value->condition == IF_GREATER);
    return is_extremum ? (Combination){IR_SELECT, value->condition} : NOT_ASSOCIATIVE;
}

static void set_operands(Instruction *instruction, Instruction *left, Instruction *right) {
    bool swaps = is_constant(left);
    for (uint32_t index = 0; index < instruction->input_count; index++)
        instruction->inputs[index] = index % 2 == swaps ? left : right;
}

typedef struct {
    const LoopBody *body;
    uint32_t *delays;  // By id: the steps by which a value follows the previous trip's results; 0 if it needs none.
    const Instruction *latest_store;
} Timing;

static uint32_t delay_of(const Timing *timing, const Instruction *value) {
    return is_invariant(timing->body, value) ? 0 : timing->delays[value->id];
}

static uint32_t delay_after_inputs(const Timing *timing, const Instruction *instruction) {
    uint32_t delay = 0;
    for (uint32_t index = 0; index < instruction->input_count; index++)
        delay = MAXIMUM(delay, delay_of(timing, instruction->inputs[index]));
    return delay + (delay > 0);
}

// Counters run ahead of the rest. An array that the loop writes is likely to be read just behind that place.
static uint32_t find_delay(const Timing *timing, const Instruction *instruction) {
    int64_t stride;
    if (instruction->operation == IR_PHI && instruction->block == timing->body->header)
        return !find_stride(timing->body, instruction, &stride);
    const Instruction *store = timing->latest_store;
    bool may_be_carried = instruction->operation == IR_LOAD && store && store->inputs[0] == instruction->inputs[0] &&
                          store->inputs[1] != instruction->inputs[1];
    return MAXIMUM(delay_after_inputs(timing, instruction), may_be_carried);
}

// Turns (late . early) . other into (early . other) . late.
static void reassociate(const Timing *timing, Instruction *outer) {
    Combination kind = combination_of(outer);
    for (int side = 0; side < 2 && kind.operation != IR_OPERATION_COUNT; side++) {
        Instruction *inner = outer->inputs[side], *other = outer->inputs[!side];
        if (inner->block != outer->block || inner->use_count != outer->input_count / 2) continue;
        Combination inner_kind = combination_of(inner);
        if (inner_kind.operation != kind.operation || inner_kind.relation != kind.relation) continue;
        int later = delay_of(timing, inner->inputs[1]) > delay_of(timing, inner->inputs[0]);
        Instruction *late = inner->inputs[later], *early = inner->inputs[!later];
        if (delay_of(timing, late) <= MAXIMUM(delay_of(timing, early), delay_of(timing, other))) continue;

        move_before(outer, inner);
        set_operands(inner, early, other);
        set_operands(outer, late, inner);
        timing->delays[inner->id] = delay_after_inputs(timing, inner);
        return;
    }
}

static bool is_scaled(const Instruction *value) {
    return value->operation == IR_MULTIPLY && !is_floating(value->type) && is_constant(value->inputs[1]);
}

// Turns (late * m + early) * n, two steps of a polynomial hash, into late * (m * n) + early * n.
static void distribute(const Timing *timing, Instruction *outer) {
    if (!is_scaled(outer)) return;
    Instruction *sum = outer->inputs[0], *factor = outer->inputs[1];
    if (sum->operation != IR_ADD || sum->use_count != 1 || sum->block != outer->block) return;
    int later = delay_of(timing, sum->inputs[1]) > delay_of(timing, sum->inputs[0]);
    Instruction *late = sum->inputs[later], *early = sum->inputs[!later];
    if (!is_scaled(late) || late->use_count != 1 || !delay_of(timing, late) || is_constant(early)) return;

    late->inputs[1] = graph_constant(timing->body->graph, late->type, late->inputs[1]->bits * factor->bits);
    sum->operation = IR_MULTIPLY;
    set_operands(sum, early, factor);
    timing->delays[sum->id] = delay_after_inputs(timing, sum);
    outer->operation = IR_ADD;
    set_operands(outer, late, sum);
}

static const Instruction *find_latest_store(const LoopBody *body) {
    for (uint32_t index = body->blocks.count; index-- > 0;)
        for (const Instruction *each = body->blocks.items[index]->last; each; each = each->previous)
            if (is_ordinary_store(each) && each->access.alias == ALIAS_ELEMENT) return each;
    return NULL;
}

void reassociate_loops(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    LoopBodies bodies = find_loop_bodies(graph);
    if (!bodies.count) return;
    remove_dead_code(compilation);
    uint32_t *delays = ARENA_ARRAY(graph->arena, uint32_t, graph->instruction_count);
    VECTOR_FOR_EACH(&bodies, body) {
        if (body->loop->has_inner_loop) continue;
        Timing timing = {body, delays, find_latest_store(body)};
        VECTOR_FOR_EACH(&body->blocks, block) {
            FOR_EACH_INSTRUCTION((*block), instruction) {
                distribute(&timing, instruction);
                reassociate(&timing, instruction);
                delays[instruction->id] = find_delay(&timing, instruction);
            }
        }
    }
}
