#include "compiler/passes/duplication.h"

#include "compiler/passes/metadata.h"

typedef struct Definition {
    struct Definition *next;
    Block *block;
    Instruction *value;
} Definition;

typedef struct Variable {
    Definition *twins;   // The original among them.
    Definition *merged;  // What stands for it where several twins arrive.
} Variable;

void duplication_initialize(Duplication *duplication, Graph *graph) {
    *duplication = (Duplication){.graph = graph,
                                 .substitution.graph = graph,
                                 .variables = ARENA_ARRAY(graph->arena, Variable *, graph->instruction_count),
                                 .value_count = graph->instruction_count};
}

static void define(Graph *graph, Definition **list, Instruction *value, Block *block) {
    Definition *definition = ARENA_NEW(graph->arena, Definition);
    *definition = (Definition){*list, block, value};
    *list = definition;
}

void add_twin(Duplication *duplication, Instruction *original, Instruction *twin, Block *block) {
    // What the pass itself has made is not used beyond the place that it was made for.
    if (original->type == IR_VOID || original->id >= duplication->value_count) return;
    Variable **variable = &duplication->variables[original->id];
    if (!*variable) {
        *variable = ARENA_NEW(duplication->graph->arena, Variable);
        define(duplication->graph, &(*variable)->twins, original, original->block);
    }
    define(duplication->graph, &(*variable)->twins, twin, block);
}

Instruction *append_twin(Duplication *duplication, Block *block, Instruction *original) {
    Instruction *twin = substituted_copy(&duplication->substitution, original);
    block_append(block, twin);
    add_twin(duplication, original, twin, block);
    return twin;
}

void prepare_for_merging(Graph *graph, Block *successor) {
    Block *from = successor->predecessors[0];
    if (from->successor_count == 1) return;
    Block *between = block_new(graph, successor->frequency);
    successor->predecessor_count = 0;
    block_link(graph, from, successor_index(from, successor), between);
    block_jump(graph, between, successor);
}

Block *copy_exit_edge(Graph *graph, Block *copy, uint32_t index, Block *exit) {
    Block *between = block_new(graph, exit->frequency);
    block_link(graph, copy, index, between);
    // An earlier copy has put a block on the original edge, too new to have a dominator.
    if (exit->dominator)
        prepare_for_merging(graph, exit);
    else
        exit = exit->successors[0];
    block_jump(graph, between, exit);
    return between;
}

// ---- Repair ----

static Variable *variable_of(const Duplication *duplication, const Instruction *value) {
    return value && value->id < duplication->value_count ? duplication->variables[value->id] : NULL;
}

static bool is_reachable(const Graph *graph, const Block *block) {
    return block->id < graph->block_count && graph->blocks[block->id] == block;
}

static bool dominates_a_twin(const Graph *graph, const Block *block, const Variable *variable) {
    for (const Definition *twin = variable->twins; twin; twin = twin->next)
        if (is_reachable(graph, twin->block) && block_dominates(block, twin->block)) return true;
    return false;
}

// What stands for `value` at the end of `block`.
static Instruction *reaching_value(Duplication *duplication, Instruction *value, Block *block);

static Instruction *merge_by_phi(Duplication *duplication, Instruction *value, Block *block) {
    Instruction *phi = insert_phi(duplication->graph, block, value->type);
    phi->class = value->class;
    phi->flags = value->flags & (IS_NON_NULL | IS_EXACT);
    define(duplication->graph, &variable_of(duplication, value)->merged, phi, block);
    for (uint32_t index = 0; index < phi->input_count; index++)
        phi->inputs[index] = reaching_value(duplication, value, block->predecessors[index]);
    return phi;
}

// A phi would hide which object a later test is about, and so which loads that test protects.
static bool describes_class(const Instruction *value) {
    return value->operation == IR_IS_SUBTYPE || (is_metadata_load(value) && value->type == IR_LONG);
}

static Instruction *compute_again(Duplication *duplication, Instruction *value, Block *block) {
    Instruction *copy = instruction_copy(duplication->graph, value);
    for (uint32_t index = 0; index < copy->input_count; index++)
        copy->inputs[index] = reaching_value(duplication, copy->inputs[index], block);
    Instruction *position = block->first;
    while (position->operation == IR_PHI || position->id >= duplication->first_repair_id) position = position->next;
    insert_before(position, copy);
    define(duplication->graph, &variable_of(duplication, value)->merged, copy, block);
    return copy;
}

static Instruction *reaching_value(Duplication *duplication, Instruction *value, Block *block) {
    Variable *variable = variable_of(duplication, value);
    if (!variable) return value;
    Graph *graph = duplication->graph;
    // The twin of a phi is one of its inputs, which may have twins of its own.
    for (const Definition *twin = variable->twins; twin; twin = twin->next)
        if (is_reachable(graph, twin->block) && block_dominates(twin->block, block))
            return twin->value == value ? value : reaching_value(duplication, twin->value, twin->block);

    while (block->predecessor_count == 1 || !dominates_a_twin(graph, block->dominator, variable))
        block = block->dominator;
    for (const Definition *merged = variable->merged; merged; merged = merged->next)
        if (merged->block == block) return merged->value;
    return (describes_class(value) ? compute_again : merge_by_phi)(duplication, value, block);
}

typedef struct {
    Duplication *duplication;
    Block *block;
} Use;

static Instruction *value_for_use(void *context, Instruction *value) {
    const Use *use = context;
    return reaching_value(use->duplication, value, use->block);
}

static bool may_be_affected(const Duplication *duplication, FrameState *state) {
    if (!state || state->mark == duplication->unaffected_mark) return false;
    for (uint32_t slot = 0; slot < state_value_count(state); slot++) {
        const Instruction *value = state->values[slot];
        if (variable_of(duplication, value) || (value && value->operation == IR_VIRTUAL_OBJECT)) return true;
    }
    if (may_be_affected(duplication, state->caller)) return true;
    state->mark = duplication->unaffected_mark;
    return false;
}

static FrameState *repair_state(Duplication *duplication, FrameState *state, Block *block) {
    if (!may_be_affected(duplication, state)) return state;
    return map_state(duplication->graph, state, value_for_use, &(Use){duplication, block});
}

void finish_duplication(Duplication *duplication) {
    Graph *graph = duplication->graph;
    graph_analyze(graph);
    duplication->unaffected_mark = graph_new_mark(graph);
    duplication->first_repair_id = graph->instruction_count;
    FOR_EACH_BLOCK(graph, block) {
        block->header_state = repair_state(duplication, block->header_state, block);
        FOR_EACH_INSTRUCTION(block, user) {
            for (uint32_t index = 0; index < user->input_count; index++)
                user->inputs[index] = reaching_value(duplication, user->inputs[index],
                                                     user->operation == IR_PHI ? block->predecessors[index] : block);
            user->state = repair_state(duplication, user->state, block);
        }
    }
}
