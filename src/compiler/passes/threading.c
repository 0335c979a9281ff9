// threading.c: lets a path bypass a branch just after a merge, if the way that it came decides that branch.
//
// Inlining leaves many such: a result that is null on one path and new on another, or a flag that is tested twice.
#include "compiler/passes/optimizations.h"

#include "base/vector.h"
#include "compiler/passes/duplication.h"
#include "compiler/passes/metadata.h"
#include "compiler/passes/premises.h"

// In instructions: of a block that is copied for each path, and of all copies.
enum { MAX_BLOCK_SIZE = 10, MAX_GROWTH = 400, MAX_EDGES = 8, MAX_DEPTH = 3 };

typedef struct {
    Block *from, *merge, *to;
} Shortcut;

// What `value` will be on arrival along an edge, in terms of what exists by then. NULL if that cannot be said.
static Instruction *value_on_edge(Graph *graph, Instruction *value, const Block *merge, uint32_t edge, int depth) {
    if (value->block != merge) return value;
    if (value->operation == IR_PHI) return value->inputs[edge];
    Instruction *inputs[2] = {0}, copy = *value;
    if (depth == 0 || value->input_count > COUNT_OF(inputs)) return NULL;
    for (uint32_t index = 0; index < value->input_count; index++)
        if (value->inputs[index] &&
            !(inputs[index] = value_on_edge(graph, value->inputs[index], merge, edge, depth - 1)))
            return NULL;
    copy.inputs = inputs;
    Instruction *folded = fold_metadata(graph, &copy);
    return folded ? folded : fold(graph, &copy);
}

static Verdict verdict_on_edge(Graph *graph, const Premises *premises, const Block *merge, uint32_t edge) {
    Test test = test_in(merge->last);
    test.left = value_on_edge(graph, test.left, merge, edge, MAX_DEPTH);
    test.right = value_on_edge(graph, test.right, merge, edge, MAX_DEPTH);
    if (!test.left || !test.right) return SOMETIMES;
    return premises_decide(premises, test_simplified(test), merge->predecessors[edge]);
}

// The number of instructions that a copy takes, or 0 if the block is not to be copied.
static uint32_t cost_of_copy(const Block *block) {
    if (block->predecessor_count < 2 || block->predecessor_count > MAX_EDGES || is_loop_header(block) ||
        block->last->operation != IR_BRANCH)
        return 0;
    uint32_t size = 0;
    FOR_EACH_INSTRUCTION(block, instruction) {
        size += instruction->operation != IR_PHI;
        if (size > MAX_BLOCK_SIZE || has_property(instruction, IS_SAFEPOINT)) return 0;
    }
    return size;
}

static void take_shortcut(Duplication *duplication, Shortcut shortcut) {
    Graph *graph = duplication->graph;
    Block *merge = shortcut.merge, *copy = block_new(graph, shortcut.from->frequency);
    uint32_t edge = block_predecessor_index(merge, shortcut.from);
    substitution_follow_edge(&duplication->substitution, merge, edge);
    for (Instruction *instruction = merge->first; instruction != merge->last; instruction = instruction->next) {
        if (instruction->operation == IR_PHI)
            add_twin(duplication, instruction, instruction->inputs[edge], copy);
        else
            append_twin(duplication, copy, instruction);
    }
    substitution_forget(&duplication->substitution, merge);
    block_remove_predecessor(merge, edge);
    block_link(graph, shortcut.from, 0, copy);
    prepare_for_merging(graph, shortcut.to);
    block_jump(graph, copy, shortcut.to);

    // Estimates do not add up exactly, and a path must not come to look cold by that.
    Block *relieved[] = {merge, shortcut.to->predecessors[0]};
    for (size_t index = 0; index < COUNT_OF(relieved); index++)
        relieved[index]->frequency =
            MAXIMUM(relieved[index]->frequency - copy->frequency, relieved[index]->frequency / 8);
}

void thread_jumps(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    if (!has_regular_loops(graph)) return;
    Premises premises;
    premises_initialize(&premises, graph);
    VECTOR(Shortcut) shortcuts = {.arena = graph->arena};
    uint32_t growth = 0;
    FOR_EACH_BLOCK(graph, block) {
        uint32_t cost = cost_of_copy(block);
        for (uint32_t edge = 0; cost && edge < block->predecessor_count && growth < MAX_GROWTH; edge++) {
            Verdict verdict = verdict_on_edge(graph, &premises, block, edge);
            if (verdict == SOMETIMES) continue;
            VECTOR_PUSH(&shortcuts, (Shortcut){block->predecessors[edge], block, block->successors[verdict == NEVER]});
            growth += cost;
        }
        premises_add_edge_into(&premises, block);
        FOR_EACH_INSTRUCTION(block, instruction) {
            if (instruction->operation == IR_GUARD) premises_add(&premises, test_in(instruction), block);
        }
    }
    if (!shortcuts.count) return;
    Duplication duplication;
    duplication_initialize(&duplication, graph);
    VECTOR_FOR_EACH(&shortcuts, shortcut) take_shortcut(&duplication, *shortcut);
    finish_duplication(&duplication);
    simplify(compilation);
    number_values(compilation);
}
