// append.c: appends instructions to the current block, folding and sharing them where it can.
#include "compiler/builder/builder.h"

Instruction *make(Builder *builder, Operation operation, IrType type, Inputs inputs) {
    Instruction *instruction = instruction_new(builder->graph, operation, type, inputs.count);
    for (uint32_t index = 0; index < inputs.count; index++) instruction->inputs[index] = inputs.values[index];
    return instruction;
}

Instruction *append(Builder *builder, Instruction *instruction) {
    if (is_reachable(builder)) block_append(builder->path.block, instruction);
    if (has_property(instruction, KILLS_MEMORY)) builder->path.memory = NULL;
    return instruction;
}

Instruction *append_shared(Builder *builder, Instruction *instruction) {
    Instruction *equal = fold(builder->graph, instruction);
    if (equal || !is_reachable(builder)) return equal ? equal : instruction;
    equal = value_table_find(&builder->values, instruction, builder->path.block);
    if (equal) return equal;
    value_table_add(&builder->values, instruction, instruction, builder->path.block);
    return append(builder, instruction);
}

Instruction *add(Builder *builder, Operation operation, IrType type, Inputs inputs) {
    return append(builder, make(builder, operation, type, inputs));
}

Instruction *add_unary(Builder *builder, Operation operation, IrType type, Instruction *value) {
    return append_shared(builder, make(builder, operation, type, INPUTS(value)));
}

Instruction *add_binary(Builder *builder, Operation operation, Instruction *left, Instruction *right) {
    return append_shared(builder, make(builder, operation, left->type, INPUTS(left, right)));
}

Instruction *add_select(Builder *builder, Test test, Instruction *if_true, Instruction *if_false) {
    Verdict verdict = decide(builder, &test);
    if (verdict != SOMETIMES) return verdict == ALWAYS ? if_true : if_false;
    Instruction *select = make(builder, IR_SELECT, if_true->type, INPUTS(NULL, NULL, if_true, if_false));
    set_test(select, test);
    return append_shared(builder, select);
}

Instruction *add_truth(Builder *builder, Test test) {
    return add_select(builder, test, int_constant(builder, 1), int_constant(builder, 0));
}

Instruction *add_safepoint(Builder *builder, Operation operation, IrType type, Inputs inputs) {
    Instruction *safepoint = make(builder, operation, type, inputs);
    safepoint->state = state_before(builder);
    if (has_handler(builder)) safepoint->flags |= HAS_HANDLER;
    return append(builder, safepoint);
}

Instruction *add_leaf_call(Builder *builder, const void *function, IrType type, Inputs inputs, InstructionFlag effect) {
    Instruction *call = add(builder, IR_CALL_LEAF, type, inputs);
    call->function = function;
    call->flags = effect;
    if (effect != WRITES_NOTHING) builder->path.memory = NULL;
    return call;
}

void add_fence(Builder *builder, Fence fence) { add(builder, IR_FENCE, IR_VOID, NO_INPUTS)->index = fence; }

Instruction *narrow(Builder *builder, Instruction *value, BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return add_binary(builder, IR_AND, value, int_constant(builder, 1));
    case TYPE_CHAR: return add_binary(builder, IR_AND, value, int_constant(builder, UINT16_MAX));
    case TYPE_BYTE: return add_unary(builder, IR_EXTEND_BYTE, IR_INT, value);
    case TYPE_SHORT: return add_unary(builder, IR_EXTEND_SHORT, IR_INT, value);
    default: return value;
    }
}
