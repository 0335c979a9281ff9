// selections.c: if-conversion. Running both arms of a branch costs a few cycles on every execution, and the branch some
// twenty on each misprediction, so only branches that go both ways often are converted.
//
// A null check or range check in an arm cannot deoptimize from before the branch, where its state is not yet true. So
// it becomes a test that falls back on the original branch and arms, which stay as a cold path. Stores come last, after
// all such tests, and take effect only if their arm would have run.
#include "compiler/passes/passes.h"

#include "base/vector.h"
#include "compiler/passes/hammocks.h"
#include "compiler/passes/locations.h"
#include "compiler/passes/optimizations.h"

// Costs are as in hammocks.h.
enum { CHEAP_ARM = 2, CHEAP_SELECTIONS = 3, STORE_COST = 4, MISS_COST = 64, MAX_STORES = 2 };
#define MIN_PROBABILITY 0.15f
#define MIN_PROBABILITY_IF_COSTLY 0.2f
#define FALLBACK_SHARE 1e-4f

typedef struct {
    Block *block;
    uint32_t edge;  // Into the merge.
    Instruction *stores[MAX_STORES];
    int store_count, cost;
    bool is_plain;  // It neither checks nor stores.
} Arm;

typedef struct {
    Graph *graph;
    Substitution *copies;
    Instruction *branch;
    Block *merge;
    Arm arms[2];
    Block *fallback;   // Made on demand. It then has the branch.
    Instruction *end;  // Of the new path.
} Diamond;

// ---- Choosing ----

static int cost_of_load(const Diamond *diamond, Arm *arm, const Instruction *load) {
    for (int index = 0; index < arm->store_count; index++)
        if (is_ordinary_access(load) && may_overlap(arm->stores[index], load)) return NEVER_AHEAD;
    if (load->access.alias != ALIAS_ELEMENT) return cost_ahead(load, diamond->branch);
    arm->is_plain = false;
    return may_tell_type(diamond->branch) || is_constant(load->inputs[0]) ? NEVER_AHEAD : 2;
}

static int cost_in_arm(const Diamond *diamond, Arm *arm, Instruction *instruction) {
    switch (instruction->operation) {
    case IR_LOAD: return cost_of_load(diamond, arm, instruction);
    case IR_GUARD:
        arm->is_plain = false;
        return instruction->trap == TRAP_NULL_CHECK || instruction->trap == TRAP_RANGE_CHECK ? 1 : NEVER_AHEAD;
    case IR_STORE:
        if (!is_ordinary_access(instruction) || arm->store_count == MAX_STORES) return NEVER_AHEAD;
        arm->is_plain = false;
        arm->stores[arm->store_count++] = instruction;
        return 0;
    default: return cost_ahead(instruction, diamond->branch);
    }
}

static bool find_arms(Diamond *diamond) {
    Block **successors = diamond->branch->block->successors;
    if (successors[0]->last->operation != IR_JUMP || successors[1]->last->operation != IR_JUMP) return false;
    diamond->merge = successors[0]->successors[0];
    if (diamond->merge != successors[1]->successors[0]) return false;
    for (int side = 0; side < 2; side++) {
        Arm *arm = &diamond->arms[side];
        *arm = (Arm){successors[side], block_predecessor_index(diamond->merge, successors[side]), .is_plain = true};
        for (Instruction *instruction = arm->block->first; instruction->next; instruction = instruction->next)
            if ((arm->cost += cost_in_arm(diamond, arm, instruction)) > MISS_COST) return false;
    }
    return true;
}

// Then one store serves both arms.
static bool store_alike(const Diamond *diamond) {
    const Arm *arms = diamond->arms;
    return arms[0].store_count == 1 && arms[1].store_count == 1 && arms[0].stores[0]->bits == arms[1].stores[0]->bits &&
           arms[0].stores[0]->inputs[0] == arms[1].stores[0]->inputs[0] &&
           arms[0].stores[0]->inputs[1] == arms[1].stores[0]->inputs[1];
}

// Floats are selected without a branch only by a comparison of their own type.
static int cost_of_selection(const Diamond *diamond, IrType type) {
    if (!is_floating(type)) return 1;
    return type == diamond->branch->inputs[0]->type && machine_supports(IR_FLOAT_MINIMUM) ? 1 : NEVER_AHEAD;
}

static int cost_of_stores(const Diamond *diamond) {
    if (store_alike(diamond)) return cost_of_selection(diamond, diamond->arms[0].stores[0]->inputs[2]->type);
    int cost = 0;
    for (const Arm *arm = diamond->arms; arm < diamond->arms + 2; arm++)
        for (int index = 0; index < arm->store_count; index++)
            cost += arm->stores[index]->access.type == MEMORY_REFERENCE ? NEVER_AHEAD : STORE_COST;
    return cost;
}

static bool is_worth_converting(const Diamond *diamond) {
    const Arm *arms = diamond->arms;
    int selections = 0;
    bool are_constants = arms[0].is_plain && arms[1].is_plain && arms[0].cost + arms[1].cost == 0;
    FOR_EACH_PHI(diamond->merge, phi) {
        const Instruction *first = phi->inputs[arms[0].edge], *second = phi->inputs[arms[1].edge];
        if (first == second) continue;
        selections += cost_of_selection(diamond, phi->type);
        are_constants &= is_constant(first) && is_constant(second);
    }
    if (are_constants && selections <= 1) return true;

    const Block *block = diamond->branch->block;
    float probability = MINIMUM(share_of_successor(block, 0), share_of_successor(block, 1));
    // A comparison of floats is decided late, so its miss costs more.
    if (is_floating(diamond->branch->inputs[0]->type)) probability = MINIMUM(2 * probability, 0.5f);
    if (arms[0].is_plain && arms[1].is_plain && MAXIMUM(arms[0].cost, arms[1].cost) <= CHEAP_ARM &&
        selections <= CHEAP_SELECTIONS)
        return probability >= MIN_PROBABILITY;
    int cost = arms[0].cost + arms[1].cost + selections + cost_of_stores(diamond);
    return probability >= MIN_PROBABILITY_IF_COSTLY && (float)cost <= probability * MISS_COST &&
           block->frequency >= COLD_FREQUENCY && !follows_pattern(diamond->branch);
}

// ---- Converting ----

static void fall_back_unless(Diamond *diamond, Test test) {
    Graph *graph = diamond->graph;
    Block *block = diamond->end->block, *onward = block_new(graph, block->frequency);
    Block *failed = block_new(graph, block->frequency * FALLBACK_SHARE);
    instruction_remove(diamond->end);
    block_append(onward, diamond->end);
    Instruction *check = instruction_new(graph, IR_BRANCH, IR_VOID, 2);
    set_test(check, test);
    block_terminate(graph, block, check, 2);
    block_link(graph, block, 0, onward);
    block_link(graph, block, 1, failed);
    if (!diamond->fallback) diamond->fallback = block_new(graph, failed->frequency);
    block_jump(graph, failed, diamond->fallback);
}

// The branch may be all that keeps an element within bounds, so its load brings a check, which is mostly redundant.
static void copy_arm(Diamond *diamond, const Arm *arm) {
    Graph *graph = diamond->graph;
    for (const Instruction *original = arm->block->first; original->next; original = original->next) {
        if (original->operation == IR_STORE) continue;
        Instruction *copy = substituted_copy(diamond->copies, original);
        if (copy->operation == IR_GUARD) {
            fall_back_unless(diamond, test_in(copy));
            continue;
        }
        if (copy->operation == IR_LOAD && copy->access.alias == ALIAS_ELEMENT)
            fall_back_unless(diamond, test_of(element_index(graph, copy), IF_BELOW,
                                              insert_array_length(graph, diamond->end, copy->inputs[0])));
        insert_before(diamond->end, copy);
    }
}

static Instruction *select_between(const Diamond *diamond, Instruction *first, Instruction *second) {
    return insert_select(diamond->graph, diamond->end, test_in(diamond->branch), substitute(diamond->copies, first),
                         substitute(diamond->copies, second));
}

static void copy_stores(const Diamond *diamond) {
    const Arm *arms = diamond->arms;
    if (store_alike(diamond)) {
        Instruction *store = substituted_copy(diamond->copies, arms[0].stores[0]);
        store->inputs[2] = select_between(diamond, arms[0].stores[0]->inputs[2], arms[1].stores[0]->inputs[2]);
        insert_before(diamond->end, store);
        return;
    }
    Test test = test_in(diamond->branch);
    for (const Arm *arm = arms; arm < arms + 2; arm++, test = test_negated(test)) {
        for (int index = 0; index < arm->store_count; index++) {
            Instruction *store = instruction_new(diamond->graph, IR_STORE_IF, IR_VOID, 4);
            store->access = arm->stores[index]->access;
            for (int input = 0; input < 3; input++)
                store->inputs[input] = substitute(diamond->copies, arm->stores[index]->inputs[input]);
            store->inputs[3] = insert_truth(diamond->graph, diamond->end, test);
            insert_before(diamond->end, store);
        }
    }
}

static void join_merge(const Diamond *diamond) {
    Graph *graph = diamond->graph;
    Block *last = diamond->end->block;
    FOR_EACH_PHI(diamond->merge, phi) {
        Instruction **inputs = ARENA_ARRAY(graph->arena, Instruction *, phi->input_count + 1);
        memcpy(inputs, phi->inputs, phi->input_count * sizeof *inputs);
        inputs[phi->input_count++] =
            select_between(diamond, inputs[diamond->arms[0].edge], inputs[diamond->arms[1].edge]);
        phi->inputs = inputs;
    }
    instruction_remove(diamond->end);
    block_jump(graph, last, diamond->merge);
}

static void convert(Diamond *diamond) {
    Graph *graph = diamond->graph;
    Block *block = diamond->branch->block;
    instruction_remove(diamond->branch);
    block_append(block, diamond->end = instruction_new(graph, IR_JUMP, IR_VOID, 0));
    copy_arm(diamond, &diamond->arms[0]);
    copy_arm(diamond, &diamond->arms[1]);
    copy_stores(diamond);
    join_merge(diamond);

    if (diamond->fallback) block_terminate(graph, diamond->fallback, diamond->branch, 2);
    for (uint32_t side = 0; side < 2; side++) {
        Block *arm = diamond->arms[side].block;
        substitution_forget(diamond->copies, arm);
        arm->predecessor_count = 0;
        arm->frequency *= FALLBACK_SHARE;
        if (diamond->fallback)
            block_link(graph, diamond->fallback, side, arm);
        else
            unlink_successors(arm);
    }
}

static bool convert_branches(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    Substitution copies = {.graph = graph};
    bool changed = false, needs_numbering = false;
    // Backwards, so that a converted branch can be an arm of an earlier one.
    for (uint32_t id = graph->block_count; id-- > 0;) {
        Diamond diamond = {.graph = graph, .copies = &copies, .branch = graph->blocks[id]->last};
        if (diamond.branch->operation != IR_BRANCH || !find_arms(&diamond) || !is_worth_converting(&diamond)) continue;
        convert(&diamond);
        changed = true;
        needs_numbering |= !diamond.arms[0].is_plain || !diamond.arms[1].is_plain;
    }
    if (!changed) return false;
    graph_analyze(graph);
    simplify(compilation);
    if (needs_numbering) number_values(compilation);
    return true;
}

// An arm that had a branch of its own may be a single block after the first round.
void convert_branches_to_selections(Compilation *compilation) {
    if (convert_branches(compilation)) convert_branches(compilation);
}
