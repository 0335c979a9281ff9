// selections.c: if-conversion. A selection costs a cycle or two on every execution and a branch some fifteen on each
// misprediction, so only branches that go both ways often are converted.
#include "compiler/passes/passes.h"

#include "compiler/ir/fold.h"
#include "compiler/passes/metadata.h"

enum { MAX_SPECULATED_INSTRUCTIONS = 2, MAX_SELECTIONS = 3 };
#define MIN_PROBABILITY 0.15f

static bool may_tell_type(const Instruction *value) {
    return value->type == IR_REFERENCE || value->operation == IR_IS_SUBTYPE || value->operation == IR_SYMBOL ||
           is_metadata_load(value);
}

// A field can be read wherever its object's type is known, which a comparison of plain numbers does not change. So a
// search that goes to the left or the right child takes no branch.
static bool can_load_before(const Instruction *load, const Instruction *branch) {
    return load->operation == IR_LOAD && load->access.alias == ALIAS_FIELD && !is_constant(load->inputs[0]) &&
           load->inputs[0]->block != load->block && !may_tell_type(branch->inputs[0]) &&
           !may_tell_type(branch->inputs[1]);
}

static bool is_cheap_arm(const Block *arm) {
    int count = 0;
    for (const Instruction *instruction = arm->first; instruction != arm->last; instruction = instruction->next) {
        bool is_safe = has_property(instruction, IS_PURE) || can_load_before(instruction, arm->predecessors[0]->last);
        bool is_cheap = is_safe && !is_floating(instruction->type) && instruction->operation != IR_IS_SUBTYPE;
        if (!is_cheap || ++count > MAX_SPECULATED_INSTRUCTIONS) return false;
    }
    return arm->last->operation == IR_JUMP;
}

static bool is_convertible(const Block *block) {
    if (block->last->operation != IR_BRANCH) return false;
    const Block *first = block->successors[0], *second = block->successors[1];
    if (!is_cheap_arm(first) || !is_cheap_arm(second) || first->successors[0] != second->successors[0]) return false;

    const Block *merge = first->successors[0];
    uint32_t left = block_predecessor_index(merge, first), right = block_predecessor_index(merge, second), count = 0;
    bool are_constants = first->first == first->last && second->first == second->last;
    FOR_EACH_PHI(merge, phi) {
        if (phi->inputs[left] == phi->inputs[right]) continue;
        if (is_floating(phi->type) || ++count > MAX_SELECTIONS) return false;
        are_constants &= is_constant(phi->inputs[left]) && is_constant(phi->inputs[right]);
    }
    return (are_constants && count <= 1) ||
           MINIMUM(first->frequency, second->frequency) >= MIN_PROBABILITY * block->frequency;
}

static void convert(Graph *graph, Block *block) {
    Instruction *branch = block->last;
    Block *merge = block->successors[0]->successors[0];
    uint32_t edges[2];
    for (int side = 0; side < 2; side++) {
        Block *arm = block->successors[side];
        edges[side] = block_predecessor_index(merge, arm);
        while (arm->first != arm->last) {
            Instruction *instruction = arm->first;
            instruction_remove(instruction);
            insert_before(branch, instruction);
        }
    }
    FOR_EACH_PHI(merge, phi) {
        if (phi->inputs[edges[0]] == phi->inputs[edges[1]]) continue;
        Instruction *select = instruction_new(graph, IR_SELECT, phi->type, 4);
        set_test(select, test_in(branch));
        select->inputs[2] = phi->inputs[edges[0]];
        select->inputs[3] = phi->inputs[edges[1]];
        insert_before(branch, select);
        phi->inputs[edges[0]] = select;
    }
    merge->predecessors[edges[0]] = block;
    block_remove_predecessor(merge, edges[1]);
    instruction_remove(branch);
    block_terminate(graph, block, instruction_new(graph, IR_JUMP, IR_VOID, 0), 1);
    block->successors[0] = merge;
}

void convert_branches_to_selections(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    bool changed = false;
    // Backwards, so that a converted branch can be an arm of an earlier one.
    for (uint32_t id = graph->block_count; id-- > 0;) {
        if (!is_convertible(graph->blocks[id])) continue;
        convert(graph, graph->blocks[id]);
        changed = true;
    }
    if (!changed) return;
    graph_analyze(graph);
    simplify(compilation);
}
