// control.c: splits and joins paths, and remembers what each test has shown.
#include "compiler/builder/builder.h"

Path suspend(Builder *builder) {
    Path path = builder->path;
    builder->path = (Path){0};
    return path;
}

Path new_successor(Builder *builder, Path from, uint32_t index, float probability) {
    Block *block = block_new(builder->graph, from.block->frequency * probability);
    block_link(builder->graph, from.block, index, block);
    block_set_dominator(block, from.block);
    return (Path){block, from.memory};
}

void terminate(Builder *builder, Instruction *terminator) {
    if (is_reachable(builder)) block_terminate(builder->graph, suspend(builder).block, terminator, 0);
}

// A test and its negation share one entry in the table of values: a guard of the even relation, whose value is 1 or 0.
static Test even_form(Test test) { return test.relation & 1 ? test_negated(test) : test; }

static Verdict recall(Builder *builder, Test test) {
    Instruction *inputs[2], key = {.operation = IR_GUARD, .input_count = 2, .inputs = inputs};
    set_test(&key, even_form(test));
    Instruction *truth = value_table_find(&builder->values, &key, builder->path.block);
    return !truth ? SOMETIMES : truth->bits != (test.relation & 1) ? ALWAYS : NEVER;
}

static void learn(Builder *builder, Test test) {
    if (test.left->type == IR_REFERENCE && is_constant(test.right) && test.relation == IF_NOT_EQUAL) {
        refine(builder, test.left, (KnownType){.is_non_null = true});
        return;
    }
    if (test.relation == IF_EQUAL && is_class_load(test.left) && symbol_class(test.right))
        refine(builder, test.left->inputs[0], (KnownType){symbol_class(test.right), true, true});
    if (!builder->is_full) return;
    Instruction *key = make(builder, IR_GUARD, IR_VOID, INPUTS(NULL, NULL));
    set_test(key, even_form(test));
    value_table_add(&builder->values, key, int_constant(builder, !(test.relation & 1)), builder->path.block);
}

// Comparing mirrors is comparing their classes, which takes fewer loads and reveals an object's class.
static Test without_mirrors(Builder *builder, Test test) {
    Instruction *left = class_behind_mirror(test.left), *right = class_behind_mirror(test.right);
    if (left && test.right->operation == IR_OBJECT && test.right->object->mirrored)
        right = class_symbol(builder, test.right->object->mirrored);
    return left && right ? test_of(left, test.relation, right) : test;
}

Verdict decide(Builder *builder, Test *test) {
    if (!is_reachable(builder)) return NEVER;
    *test = test_simplified(*test);
    if (test->left->type == IR_REFERENCE) {
        if (is_constant(test->right) && known_type(builder, test->left).is_non_null)
            return test->relation == IF_NOT_EQUAL ? ALWAYS : NEVER;
        *test = without_mirrors(builder, *test);
    }
    Verdict verdict = test_verdict(*test);
    return verdict == SOMETIMES && builder->is_full ? recall(builder, *test) : verdict;
}

Path split(Builder *builder, Test test, float probability) {
    Verdict verdict = decide(builder, &test);
    if (verdict != SOMETIMES) return verdict == ALWAYS ? suspend(builder) : (Path){0};

    Instruction *branch = make(builder, IR_BRANCH, IR_VOID, INPUTS(NULL, NULL));
    set_test(branch, test);
    Path from = suspend(builder);
    block_terminate(builder->graph, from.block, branch, 2);
    Path holds = builder->path = new_successor(builder, from, 0, probability);
    learn(builder, test);
    builder->path = new_successor(builder, from, 1, MAXIMUM(1 - probability, RARELY));
    learn(builder, test_negated(test));
    return holds;
}

void add_deoptimization(Builder *builder, TrapReason reason) {
    if (!is_reachable(builder)) return;
    Instruction *exit = make(builder, IR_DEOPTIMIZE, IR_VOID, NO_INPUTS);
    exit->trap = reason;
    exit->state = state_before(builder);
    if (!builder->path.block->first) builder->path.block->frequency *= RARELY;
    terminate(builder, exit);
}

void guard(Builder *builder, Test test, TrapReason reason) {
    Verdict verdict = decide(builder, &test);
    if (verdict == NEVER) add_deoptimization(builder, reason);
    if (verdict != SOMETIMES) return;
    Instruction *check = add(builder, IR_GUARD, IR_VOID, INPUTS(NULL, NULL));
    set_test(check, test);
    check->trap = reason;
    check->state = state_before(builder);
    learn(builder, test);
}

void join_path(Builder *builder, Join *join, Path path, Instruction *value) {
    if (!path.block) return;
    Edge *edge = ARENA_NEW(builder->arena, Edge);
    *edge = (Edge){.next = join->edges, .path = path, .value = value};
    join->edges = edge;
    join->count++;
}

void join(Builder *builder, Join *join, Instruction *value) { join_path(builder, join, suspend(builder), value); }

void join_if(Builder *builder, Test test, float probability, Join *join, Instruction *value) {
    join_path(builder, join, split(builder, test, probability), value);
}

static void merge_paths(Builder *builder, const Join *join) {
    builder->path = join->edges->path;
    if (join->count == 1) return;
    Block *merged = block_new(builder->graph, 0), *dominator = builder->path.block;
    for (const Edge *edge = join->edges; edge; edge = edge->next) {
        merged->frequency += edge->path.block->frequency;
        dominator = common_dominator(dominator, edge->path.block);
        builder->path.memory = common_memory(builder, builder->path.memory, edge->path.memory);
        block_jump(builder->graph, edge->path.block, merged);
    }
    block_set_dominator(merged, dominator);
    builder->path.block = merged;
}

enum { EDGE_VALUE = -1 };

static Instruction *value_on(const Edge *edge, int slot) {
    return slot == EDGE_VALUE ? edge->value : edge->state->values[slot];
}

static void set_phi_type(Instruction *phi, const Join *join) {
    KnownType type = {0};
    bool is_first = true, may_be_null = false;
    Instruction **input = phi->inputs;
    for (const Edge *edge = join->edges; edge; edge = edge->next, input++) {
        may_be_null |= is_constant(*input);
        if (is_constant(*input)) continue;
        KnownType arriving = type_at(*input, edge->path.block);
        type = is_first ? arriving : common_type(type, arriving);
        is_first = false;
    }
    type.is_non_null &= !may_be_null;
    set_type(phi, type);
}

static Instruction *merge_values(Builder *builder, const Join *join, int slot) {
    Instruction *first = value_on(join->edges, slot);
    bool differs = false;
    for (const Edge *edge = join->edges->next; edge && first; edge = edge->next) {
        const Instruction *value = value_on(edge, slot);
        if (!value || value->type != first->type) return NULL;
        differs |= value != first;
    }
    if (!differs) return first;

    Instruction *phi = instruction_new(builder->graph, IR_PHI, first->type, join->count), **input = phi->inputs;
    for (const Edge *edge = join->edges; edge; edge = edge->next) *input++ = value_on(edge, slot);
    if (phi->type == IR_REFERENCE) set_phi_type(phi, join);
    return append(builder, phi);
}

Instruction *merge(Builder *builder, Join *join, IrType type) {
    ASSERT(!is_reachable(builder));
    if (!join->count) return type == IR_VOID ? NULL : graph_constant(builder->graph, type, 0);
    merge_paths(builder, join);
    Instruction *value = type == IR_VOID ? NULL : merge_values(builder, join, EDGE_VALUE);
    *join = (Join){0};
    return value;
}

void merge_frames(Builder *builder, Join *join) {
    merge_paths(builder, join);
    FrameState *state = join->edges->state;
    for (int slot = 0; join->count > 1 && slot < (int)state_value_count(state); slot++)
        state->values[slot] = merge_values(builder, join, slot);
    restore_state(builder, state);
    for (const Edge *edge = join->edges; edge; edge = edge->next) recycle_state(builder, edge->state);
    *join = (Join){0};
}
