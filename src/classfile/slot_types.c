#include "classfile/slot_types.h"

#include "base/memory.h"
#include "classfile/bytecode.h"

enum { MAX_SHUFFLED = 4 };

struct SlotTypes {
    Flow *flow;
    BasicType **stacks;  // On entry to each block.
};

// Runs the block up to `end_bci`. Returns the depth there.
static int run_block(const SlotTypes *types, int index, int end_bci, BasicType *stack) {
    const Flow *flow = types->flow;
    const uint8_t *code = method_info_code(flow->file, flow->method);
    int depth = flow->blocks[index].stack_depth;
    memcpy(stack, types->stacks[index], (size_t)depth);
    for (int bci = flow->blocks[index].start_bci; bci < end_bci; bci += bytecode_length(code, bci)) {
        StackEffect effect = bytecode_stack_effect(flow->file, code, bci);
        bool shuffles = opcode_has(code[bci], OPCODE_SHUFFLES);
        BasicType popped[MAX_SHUFFLED];
        depth -= effect.pops;
        if (shuffles) memcpy(popped, stack + depth, (size_t)effect.pops);
        for (int slot = 0; slot < effect.pushes; slot++)
            stack[depth++] = shuffles ? popped[bytecode_shuffle_source(code[bci], slot)]
                             : slot   ? TYPE_NONE
                                      : basic_type_computational(effect.type);
    }
    return depth;
}

// Verified code has the same types on every way into a block, so the first will do.
static void enter(SlotTypes *types, int block, const BasicType *stack) {
    size_t depth = (size_t)types->flow->blocks[block].stack_depth;
    if (!types->stacks[block]) types->stacks[block] = memcpy(checked_malloc(depth + 1), stack, depth);
}

SlotTypes *slot_types_of(const ClassFile *file, const MethodInfo *method) {
    SlotTypes *types = checked_malloc(sizeof *types);
    Flow *flow = types->flow = flow_analyze(file, method);
    flow_keep_first_locals(flow, method->max_locals);
    types->stacks = checked_calloc((size_t)flow->block_count, sizeof *types->stacks);
    AUTO_FREE BasicType *stack = checked_calloc(method->max_stack + 1U, sizeof *stack);
    enter(types, 0, stack);
    for (int position = 0; position < flow->reachable_count; position++) {
        int index = flow->reverse_postorder[position];
        const FlowBlock *block = &flow->blocks[index];
        run_block(types, index, block->end_bci, stack);
        for (int edge = 0; edge < flow_edge_count(block); edge++)
            enter(types, flow_edge_target(flow, block, edge),
                  edge < block->successor_count ? stack : &(BasicType){TYPE_REFERENCE});
    }
    return types;
}

void slot_types_at(const SlotTypes *types, int bci, BasicType *slots) {
    flow_kept_types_at(types->flow, bci, slots);
    run_block(types, flow_block_index_at(types->flow, bci), bci, slots + types->flow->method->max_locals);
}
