// bytecode.c: decodes the instructions whose length or stack effect depends on their operands.
#include "classfile/bytecode.h"

static int switch_operands_start(int bci) { return (bci + 4) & ~3; }
static int switch_header_length(Opcode opcode) { return opcode == OP_TABLESWITCH ? 12 : 8; }

static int64_t switch_case_count(Opcode opcode, const uint8_t *operands) {
    if (opcode == OP_LOOKUPSWITCH) return read_s4(operands + 4);
    return (int64_t)read_s4(operands + 8) - read_s4(operands + 4) + 1;
}

static int64_t switch_length(const uint8_t *code, int bci) {
    int start = switch_operands_start(bci);
    int case_length = code[bci] == OP_TABLESWITCH ? 4 : 8;
    return start - bci + switch_header_length(code[bci]) + case_length * switch_case_count(code[bci], code + start);
}

int bytecode_variable_length(const uint8_t *code, int bci) {
    if (code[bci] == OP_WIDE) return code[bci + 1] == OP_IINC ? 6 : 4;
    return (int)switch_length(code, bci);
}

static bool can_be_wide(Opcode opcode) {
    return opcode == OP_RET || (opcode_has(opcode, OPCODE_LOADS | OPCODE_STORES) && opcode_table[opcode].length > 1);
}

int bytecode_checked_length(const uint8_t *code, int code_length, int bci) {
    Opcode opcode = code[bci];
    int64_t length = opcode_table[opcode].length;
    if (opcode == OP_WIDE) {
        if (bci + 1 >= code_length || !can_be_wide(code[bci + 1])) return 0;
        length = bytecode_variable_length(code, bci);
    } else if (opcode_has(opcode, OPCODE_SWITCHES)) {
        int start = switch_operands_start(bci);
        if (start + switch_header_length(opcode) > code_length) return 0;
        if (switch_case_count(opcode, code + start) < (opcode == OP_TABLESWITCH)) return 0;
        length = switch_length(code, bci);
    }
    return length <= code_length - bci ? (int)length : 0;
}

Switch bytecode_switch(const uint8_t *code, int bci) {
    const uint8_t *operands = code + switch_operands_start(bci);
    bool is_table = code[bci] == OP_TABLESWITCH;
    return (Switch){
        .bci = bci,
        .default_target = bytecode_far_target(bci, operands),
        .case_count = (int)switch_case_count(code[bci], operands),
        .is_table = is_table,
        .low = is_table ? read_s4(operands + 4) : 0,
        .cases = operands + switch_header_length(code[bci]),
    };
}

int bytecode_target_count(const uint8_t *code, int bci) {
    if (opcode_has(code[bci], OPCODE_SWITCHES)) return 1 + bytecode_switch(code, bci).case_count;
    return opcode_has(code[bci], OPCODE_BRANCHES);
}

int bytecode_target(const uint8_t *code, int bci, int index) {
    if (opcode_has(code[bci], OPCODE_BRANCHES)) return bytecode_branch_target(code, bci);
    Switch decoded = bytecode_switch(code, bci);
    return index == 0 ? decoded.default_target : switch_target(&decoded, index - 1);
}

static StackEffect field_effect(Opcode opcode, const char *descriptor) {
    BasicType type = basic_type_of(*descriptor);
    int receiver = opcode == OP_GETFIELD || opcode == OP_PUTFIELD;
    if (opcode == OP_GETFIELD || opcode == OP_GETSTATIC) return (StackEffect){receiver, basic_type_slots(type), type};
    return (StackEffect){receiver + basic_type_slots(type), 0, TYPE_VOID};
}

static StackEffect invoke_effect(Opcode opcode, const char *descriptor) {
    int pops = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
    DescriptorIterator iterator = descriptor_iterate(descriptor);
    while (descriptor_next(&iterator)) pops += basic_type_slots(iterator.type);
    return (StackEffect){pops, basic_type_slots(iterator.type), iterator.type};
}

StackEffect bytecode_stack_effect(const ClassFile *file, const uint8_t *code, int bci) {
    Opcode opcode = bytecode_opcode(code, bci);
    const OpcodeInfo *info = &opcode_table[opcode];
    if (info->flags & (OPCODE_ACCESSES | OPCODE_INVOKES)) {
        const char *descriptor = constant_member_descriptor(file, bytecode_constant_index(code, bci));
        return info->flags & OPCODE_INVOKES ? invoke_effect(opcode, descriptor) : field_effect(opcode, descriptor);
    }
    StackEffect effect = {info->pops, info->pushes, info->type};
    if (opcode >= OP_LDC && opcode <= OP_LDC2_W)
        effect.type = constant_loadable_type(file, bytecode_constant_index(code, bci));
    if (opcode == OP_MULTIANEWARRAY) effect.pops = code[bci + 3];
    return effect;
}

int bytecode_shuffle_source(Opcode opcode, int index) {
    if (opcode == OP_SWAP) return 1 - index;
    // Every form of dup pushes copies of the topmost slots, and then all that it popped.
    int popped = opcode_table[opcode].pops;
    int copied = opcode_table[opcode].pushes - popped;
    return index < copied ? popped - copied + index : index - copied;
}
