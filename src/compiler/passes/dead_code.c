// dead_code.c: removes redundant phis and unused instructions.
#include "compiler/passes/passes.h"

#include "base/vector.h"

// The one value other than itself that a phi merges, or NULL if there are several.
static Instruction *only_input(Instruction *phi) {
    Instruction *only = NULL;
    for (uint32_t index = 0; index < phi->input_count; index++) {
        Instruction *input = resolved(phi->inputs[index]);
        if (input == phi || input == only) continue;
        if (only) return NULL;
        only = input;
    }
    return only;
}

void remove_redundant_phis(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    uint32_t removed = 0, before;
    do {
        before = removed;
        FOR_EACH_BLOCK(graph, block) {
            FOR_EACH_PHI(block, phi) {
                Instruction *input = only_input(phi);
                if (!input) continue;
                instruction_replace(phi, input);
                removed++;
            }
        }
    } while (removed != before);
    if (removed) graph_apply_replacements(graph);
}

typedef struct {
    uint32_t mark;
    VECTOR(Instruction *) pending;  // Found to be needed, with their own uses not yet counted.
} Marker;

// Programs allocate unused arrays in order to provoke a collection, or to see whether memory suffices.
static bool is_removable(const Instruction *instruction) {
    if (instruction->operation == IR_NEW_ARRAY)
        return is_constant(instruction->inputs[1]) && instruction->inputs[1]->bits <= MAX_REMOVED_ARRAY_LENGTH;
    if (instruction->operation == IR_CALL_LEAF) return instruction->flags & WRITES_NOTHING;
    return has_property(instruction, IS_PURE | IS_DROPPABLE);
}

static void count_uses(Marker *marker, Instruction **values, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        Instruction *value = values[index];
        if (!value) continue;
        if (value->operation == IR_VIRTUAL_OBJECT) {
            if (value->use_count != marker->mark) VECTOR_PUSH(&marker->pending, value);
            value->use_count = marker->mark;
        } else if (value->use_count++ == 0 && value->block && is_removable(value)) {
            VECTOR_PUSH(&marker->pending, value);
        }
    }
}

static void count_state_uses(Marker *marker, FrameState *state) {
    for (; state && state->mark != marker->mark; state = state->caller) {
        state->mark = marker->mark;
        count_uses(marker, state->values, state_value_count(state));
    }
}

static void count_uses_by(Marker *marker, Instruction *instruction) {
    count_uses(marker, instruction->inputs, instruction->input_count);
    count_state_uses(marker, instruction->state);
}

void remove_dead_code(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    Marker marker = {.mark = graph_new_mark(graph), .pending.arena = graph->arena};
    FOR_EACH_BLOCK(graph, block) { FOR_EACH_INSTRUCTION(block, instruction) instruction->use_count = 0; }
    FOR_EACH_BLOCK(graph, block) {
        count_state_uses(&marker, block->header_state);
        FOR_EACH_INSTRUCTION(block, instruction) {
            if (!is_removable(instruction)) count_uses_by(&marker, instruction);
        }
        while (marker.pending.count) count_uses_by(&marker, VECTOR_POP(&marker.pending));
    }
    FOR_EACH_BLOCK(graph, block) {
        FOR_EACH_INSTRUCTION(block, instruction) {
            if (!instruction->use_count && is_removable(instruction)) instruction_remove(instruction);
        }
    }
}

void prepare_for_back_end(Compilation *compilation) {
    FOR_EACH_BLOCK(&compilation->graph, block) block->header_state = NULL;
    remove_dead_code(compilation);
}
