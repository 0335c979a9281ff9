// barriers.c: finds the reference stores that the collector need not hear of (see heap/barrier.h).
#include "compiler/passes/passes.h"

#include "heap/access.h"

static bool copies_references(const Instruction *instruction) {
    return instruction->operation == IR_CALL_LEAF && instruction->function == array_copy_references;
}

void remove_barriers(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    // For each block, the allocation that is the last safepoint on every path to its end, if there is one.
    Instruction **youngest_after = ARENA_ARRAY(graph->arena, Instruction *, graph->block_count);
    FOR_EACH_BLOCK(graph, block) {
        Instruction *youngest = block->predecessor_count ? youngest_after[block->predecessors[0]->id] : NULL;
        for (uint32_t index = 1; index < block->predecessor_count; index++)
            if (youngest_after[block->predecessors[index]->id] != youngest) youngest = NULL;

        FOR_EACH_INSTRUCTION(block, instruction) {
            if (has_property(instruction, IS_SAFEPOINT)) youngest = is_allocation(instruction) ? instruction : NULL;
            if (copies_references(instruction) && instruction->inputs[2] == youngest) {
                instruction->operation = IR_COPY;
                instruction->access = youngest->access;
            }
            if (instruction->operation != IR_STORE || instruction->access.type != MEMORY_REFERENCE) continue;
            if (instruction->inputs[0] == youngest) instruction->flags |= NEEDS_NO_BARRIER;
        }
        youngest_after[block->id] = youngest;
    }
}
