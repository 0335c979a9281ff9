// bytecode.h: decodes instructions. `code` is always a method's first instruction, and `bci` an index into it.
//
// Only bytecode_checked_length is safe on code that has not been verified.
#pragma once

#include "classfile/class_file.h"
#include "classfile/opcodes.h"

// Class files are big-endian, and align nothing.
static inline uint16_t read_u2(const uint8_t *bytes) {
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return __builtin_bswap16(value);
}

static inline uint32_t read_u4(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return __builtin_bswap32(value);
}

static inline int16_t read_s2(const uint8_t *bytes) { return (int16_t)read_u2(bytes); }
static inline int32_t read_s4(const uint8_t *bytes) { return (int32_t)read_u4(bytes); }

int bytecode_variable_length(const uint8_t *code, int bci);

static inline int bytecode_length(const uint8_t *code, int bci) {
    int length = opcode_table[code[bci]].length;
    return LIKELY(length) ? length : bytecode_variable_length(code, bci);
}

// Returns 0 if the instruction is undefined, malformed, or runs past the end of the code.
int bytecode_checked_length(const uint8_t *code, int code_length, int bci);

// The opcode, or the one that `wide` modifies.
static inline Opcode bytecode_opcode(const uint8_t *code, int bci) { return code[bci + (code[bci] == OP_WIDE)]; }

// The local variable of a load, store, iinc or ret, in any form.
static inline int bytecode_local(const uint8_t *code, int bci) {
    Opcode opcode = code[bci];
    if (opcode >= OP_ILOAD_0 && opcode <= OP_ALOAD_3) return (int)(opcode - OP_ILOAD_0) % 4;
    if (opcode >= OP_ISTORE_0 && opcode <= OP_ASTORE_3) return (int)(opcode - OP_ISTORE_0) % 4;
    return opcode == OP_WIDE ? read_u2(code + bci + 2) : code[bci + 1];
}

// What an iinc, wide or not, adds.
static inline int bytecode_increment(const uint8_t *code, int bci) {
    return code[bci] == OP_WIDE ? read_s2(code + bci + 4) : (int8_t)code[bci + 2];
}

static inline bool opcode_has_constant(Opcode opcode) {
    return opcode_has(opcode, OPCODE_ACCESSES | OPCODE_INVOKES) || (opcode >= OP_LDC && opcode <= OP_LDC2_W) ||
           opcode == OP_NEW || opcode == OP_ANEWARRAY || opcode == OP_MULTIANEWARRAY || opcode == OP_CHECKCAST ||
           opcode == OP_INSTANCEOF;
}

// The constant-pool index of any instruction that has one.
static inline int bytecode_constant_index(const uint8_t *code, int bci) {
    return code[bci] == OP_LDC ? code[bci + 1] : read_u2(code + bci + 1);
}

// An offset of 32 bits wraps rather than overflows, and so yields a target outside the code.
static inline int bytecode_far_target(int bci, const uint8_t *offset) { return (int)((uint32_t)bci + read_u4(offset)); }

// The target of an OPCODE_BRANCHES instruction.
static inline int bytecode_branch_target(const uint8_t *code, int bci) {
    if (code[bci] == OP_GOTO_W || code[bci] == OP_JSR_W) return bytecode_far_target(bci, code + bci + 1);
    return bci + read_s2(code + bci + 1);
}

// Either kind of switch, as cases 0 to case_count - 1 in ascending order of key.
typedef struct {
    int bci;
    int default_target;
    int case_count;
    bool is_table;
    int32_t low;  // Of a tableswitch.
    const uint8_t *cases;
} Switch;

Switch bytecode_switch(const uint8_t *code, int bci);

static inline int32_t switch_key(const Switch *decoded, int index) {
    return decoded->is_table ? decoded->low + index : read_s4(decoded->cases + 8 * (size_t)index);
}

static inline int switch_target(const Switch *decoded, int index) {
    size_t offset = decoded->is_table ? 4 * (size_t)index : 8 * (size_t)index + 4;
    return bytecode_far_target(decoded->bci, decoded->cases + offset);
}

// The targets of any instruction: none, a branch's one, or a switch's default and then its cases.
int bytecode_target_count(const uint8_t *code, int bci);
int bytecode_target(const uint8_t *code, int bci, int index);

// In slots, receiver included. `type` is that of what is pushed, if anything is and OPCODE_SHUFFLES does not apply.
typedef struct {
    int pops;
    int pushes;
    BasicType type;
} StackEffect;

StackEffect bytecode_stack_effect(const ClassFile *file, const uint8_t *code, int bci);

// For an OPCODE_SHUFFLES opcode: which of the popped slots the pushed slot `index` copies, both counted from the
// deepest.
int bytecode_shuffle_source(Opcode opcode, int index);
