#include "compiler/working_memory.h"

#include "base/bitset.h"

// What the back end allocates, in bytes, including what its growing vectors leave behind.
enum { PER_INSTRUCTION = 200, PER_BLOCK = 1000, PER_STATE_VALUE = 24, BITSETS_PER_BLOCK = 2 };

typedef struct {
    Bitset is_global;  // Of the values that outlive their block.
    size_t global_count, state_value_count;
} Census;

static void count_use(Census *census, const Block *block, const Instruction *value) {
    if (!value || !value->block || bitset_contains(&census->is_global, value->id)) return;
    if (value->block == block && value->operation != IR_PHI) return;
    bitset_add(&census->is_global, value->id);
    census->global_count++;
}

static void count_state(Census *census, const Block *block, const FrameState *state) {
    for (; state; state = state->caller) {
        for (uint32_t index = 0; index < state_value_count(state); index++) {
            count_use(census, block, state->values[index]);
            census->state_value_count += state->values[index] != NULL;
        }
    }
}

bool has_room_for_back_end(Graph *graph) {
    enum { SURELY_SMALL = 2 * MB };
    if (graph->arena->size < SURELY_SMALL) return true;

    Census census = {.is_global = bitset_new(graph->arena, graph->instruction_count)};
    FOR_EACH_BLOCK(graph, block) {
        FOR_EACH_INSTRUCTION(block, instruction) {
            for (uint32_t index = 0; index < instruction->input_count; index++)
                count_use(&census, instruction->operation == IR_PHI ? block->predecessors[index] : block,
                          instruction->inputs[index]);
            count_state(&census, block, instruction->state);
        }
    }
    size_t per_block = PER_BLOCK + BITSETS_PER_BLOCK * bitset_word_count(census.global_count) * sizeof(uint64_t);
    size_t needed = graph->block_count * per_block + (size_t)graph->instruction_count * PER_INSTRUCTION +
                    census.state_value_count * PER_STATE_VALUE;
    return graph->arena->size + needed <= MAX_WORKING_MEMORY;
}
