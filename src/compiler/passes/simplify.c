// simplify.c: local clean-up of instructions and of the control flow.
#include "compiler/passes/passes.h"

#include "compiler/ir/fold.h"

// The other successor is left for graph_analyze to find unreachable.
static void keep_only_successor(Graph *graph, Block *block, uint32_t index) {
    Block *successor = block->successors[index];
    instruction_remove(block->last);
    block_terminate(graph, block, instruction_new(graph, IR_JUMP, IR_VOID, 0), 1);
    block->successors[0] = successor;
}

// Returns whether an edge went.
static bool simplify_branch(Graph *graph, Block *block) {
    Test test = test_simplified(test_in(block->last));
    set_test(block->last, test);
    Verdict verdict = test_verdict(test);
    if (verdict != SOMETIMES) {
        keep_only_successor(graph, block, verdict == ALWAYS ? 0 : 1);
        return true;
    }
    for (uint32_t index = 0; index < 2; index++) {
        const Instruction *exit = block->successors[index]->first;
        if (exit->operation != IR_DEOPTIMIZE) continue;
        Instruction *guard = instruction_new(graph, IR_GUARD, IR_VOID, 2);
        set_test(guard, index == 0 ? test_negated(test) : test);
        guard->trap = exit->trap;
        guard->state = exit->state;
        insert_before(block->last, guard);
        keep_only_successor(graph, block, 1 - index);
        return true;
    }
    return false;
}

// Returns whether a value was replaced.
static bool fold_instructions(Graph *graph, Block *block) {
    bool changed = false;
    FOR_EACH_INSTRUCTION(block, instruction) {
        for (uint32_t index = 0; index < instruction->input_count; index++)
            instruction->inputs[index] = resolved(instruction->inputs[index]);
        if (instruction->operation == IR_GUARD) {
            set_test(instruction, test_simplified(test_in(instruction)));
            if (test_verdict(test_in(instruction)) == ALWAYS) instruction_remove(instruction);
            continue;
        }
        Instruction *folded = fold(graph, instruction);
        if (folded) instruction_replace(instruction, folded);
        changed |= folded != NULL;
    }
    return changed;
}

static bool can_absorb_successor(const Block *block) {
    return block->last && block->last->operation == IR_JUMP && block->successors[0]->predecessor_count == 1 &&
           block->successors[0]->first->operation != IR_PHI;
}

static void absorb_successor(Block *block) {
    Block *successor = block->successors[0];
    instruction_remove(block->last);
    FOR_EACH_INSTRUCTION(successor, instruction) {
        instruction_remove(instruction);
        block_append(block, instruction);
    }
    block->successor_count = successor->successor_count;
    block->successors = successor->successors;
    for (uint32_t index = 0; index < block->successor_count; index++) {
        Block *next = block->successors[index];
        next->predecessors[block_predecessor_index(next, successor)] = block;
    }
}

void simplify(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    bool has_replaced = false, has_cut = false, has_joined = false;
    remove_redundant_phis(compilation);
    FOR_EACH_BLOCK(graph, block) {
        has_replaced |= fold_instructions(graph, block);
        if (block->last->operation == IR_BRANCH) has_cut |= simplify_branch(graph, block);
    }
    if (has_replaced) graph_apply_replacements(graph);
    if (has_cut) {
        graph_analyze(graph);
        remove_redundant_phis(compilation);
    }
    FOR_EACH_BLOCK(graph, block) {
        for (; can_absorb_successor(block); has_joined = true) absorb_successor(block);
    }
    if (has_joined) graph_analyze(graph);
}
