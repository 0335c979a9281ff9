#include "compiler/ir/verify.h"

typedef struct {
    const Graph *graph;
    bool *is_seen;  // By id. Blocks are visited in order, so a definition that dominates a use is seen before it.
} Verifier;

static bool contains(Block *const *blocks, uint32_t count, const Block *block) {
    for (uint32_t index = 0; index < count; index++)
        if (blocks[index] == block) return true;
    return false;
}

static bool is_in_graph(const Graph *graph, const Block *block) {
    return block && block->id < graph->block_count && graph->blocks[block->id] == block;
}

static const char *check_edges(const Graph *graph, const Block *block) {
    if (!block->last || !(has_property(block->last, IS_TERMINATOR) || block->successor_count == 2))
        return "the block has no terminator";
    for (uint32_t index = 0; index < block->successor_count; index++) {
        const Block *successor = block->successors[index];
        if (!is_in_graph(graph, successor) || !contains(successor->predecessors, successor->predecessor_count, block))
            return "a successor does not know of the block";
        if (block->successor_count > 1 && successor->predecessor_count > 1) return "an edge is critical";
    }
    for (uint32_t index = 0; index < block->predecessor_count; index++) {
        const Block *predecessor = block->predecessors[index];
        if (!is_in_graph(graph, predecessor) || !contains(predecessor->successors, predecessor->successor_count, block))
            return "a predecessor does not know of the block";
    }
    return NULL;
}

static const char *check_use(const Verifier *verifier, const Instruction *value, const Block *block, bool is_at_end) {
    if (!value || is_literal(value)) return NULL;
    if (value->replacement) return "a replaced value is used";
    if (value->type == IR_VOID) return "an instruction without a value is used";
    if (!is_in_graph(verifier->graph, value->block)) return "a value that is in no block is used";
    if (!block_dominates(value->block, block) || !(is_at_end || verifier->is_seen[value->id]))
        return "a definition does not dominate its use";
    return NULL;
}

// Virtual objects may form cycles, so only their own fields are checked.
static const char *check_state(const Verifier *verifier, const FrameState *state, const Block *block) {
    const char *problem = NULL;
    for (; state; state = state->caller) {
        for (uint32_t index = 0; index < state_value_count(state) && !problem; index++) {
            const Instruction *value = state->values[index];
            if (!value || value->operation != IR_VIRTUAL_OBJECT) {
                problem = check_use(verifier, value, block, false);
                continue;
            }
            for (uint32_t field = 0; field < value->input_count && !problem; field++)
                if (value->inputs[field] && value->inputs[field]->operation != IR_VIRTUAL_OBJECT)
                    problem = check_use(verifier, value->inputs[field], block, false);
        }
    }
    return problem;
}

static const char *check_types(const Instruction *instruction) {
    Instruction *const *inputs = instruction->inputs;
    if (has_property(instruction, IS_COMPARISON) && inputs[0]->type != inputs[1]->type)
        return "values of different types are compared";
    if (has_property(instruction, IS_COMMUTATIVE) || instruction->operation == IR_SUBTRACT ||
        instruction->operation == IR_PHI)
        for (uint32_t index = 0; index < instruction->input_count; index++)
            if (inputs[index]->type != instruction->type) return "an input has the wrong type";
    if (has_property(instruction, IS_ACCESS) && inputs[0]->type != IR_REFERENCE && inputs[0]->type != IR_LONG)
        return "the base of an access is no address";
    return NULL;
}

static const char *check_instruction(const Verifier *verifier, const Instruction *instruction, const Block *block) {
    bool is_phi = instruction->operation == IR_PHI;
    if (instruction->block != block) return "the instruction names another block";
    if (has_property(instruction, IS_TERMINATOR) && instruction->next) return "a terminator is not last";
    if (has_property(instruction, IS_SAFEPOINT) && !instruction->state) return "a safepoint has no state";
    if (is_phi && instruction->previous && instruction->previous->operation != IR_PHI) return "a phi does not lead";
    if (is_phi && instruction->input_count != block->predecessor_count) return "a phi does not match the predecessors";
    for (uint32_t index = 0; index < instruction->input_count; index++) {
        const Instruction *input = instruction->inputs[index];
        if (!input && !(index == 1 && has_property(instruction, IS_ACCESS))) return "an input is missing";
        const char *problem = check_use(verifier, input, is_phi ? block->predecessors[index] : block, is_phi);
        if (problem) return problem;
    }
    const char *problem = check_types(instruction);
    return problem ? problem : check_state(verifier, instruction->state, block);
}

Defect verify_graph(Graph *graph) {
    Verifier verifier = {graph, ARENA_ARRAY(graph->arena, bool, graph->instruction_count)};
    FOR_EACH_BLOCK(graph, block) {
        const char *problem = is_in_graph(graph, block) ? check_edges(graph, block) : "the id is not the position";
        if (problem) return (Defect){problem, block, NULL};
        FOR_EACH_INSTRUCTION(block, instruction) {
            problem = check_instruction(&verifier, instruction, block);
            if (problem) return (Defect){problem, block, instruction};
            verifier.is_seen[instruction->id] = true;
        }
    }
    return (Defect){0};
}
