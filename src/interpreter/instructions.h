// instructions.h: the interpreter's own instruction set, into which it translates each method's bytecode.
//
// A bytecode of n bytes becomes an instruction of n 16-bit cells at the same index. The first cell holds the opcode and
// one byte of operand; the next may hold 16 bits, or the next two 32 bits, which is enough for any address of metadata.
// Where bytecodes of different lengths do the same thing, a suffix gives the length.
//
// Whatever needs resolving starts as SLOW, which runs the original bytecode, and is then quickened in place.
//
// Invariants:
//  - Operands are written before the opcode that reads them, and never change afterwards, so threads need no lock.
//  - Fusing changes only the first opcode of a sequence. The rest stay valid, so execution may start at any of them.
#pragma once

#include "thread/frame.h"

// clang-format off
#define INSTRUCTIONS(INSTRUCTION) \
    INSTRUCTION(SLOW) \
    /* handlers/stack.h */ \
    INSTRUCTION(NOP_1) INSTRUCTION(NOP_3) \
    INSTRUCTION(CONST_1) INSTRUCTION(CONST_2) INSTRUCTION(CONST_3) \
    INSTRUCTION(LCONST) INSTRUCTION(FCONST) INSTRUCTION(DCONST) \
    INSTRUCTION(LDC_NUMBER) INSTRUCTION(LDC_WIDE_NUMBER) INSTRUCTION(LDC_OBJECT) INSTRUCTION(LDC_CLASS) \
    INSTRUCTION(LDC_ROOT) \
    INSTRUCTION(LOAD_1) INSTRUCTION(LOAD_2) INSTRUCTION(LLOAD_1) INSTRUCTION(LLOAD_2) \
    INSTRUCTION(STORE_1) INSTRUCTION(STORE_2) INSTRUCTION(LSTORE_1) INSTRUCTION(LSTORE_2) \
    INSTRUCTION(IINC) INSTRUCTION(WIDE) \
    INSTRUCTION(POP) INSTRUCTION(POP2) INSTRUCTION(SWAP) \
    INSTRUCTION(DUP) INSTRUCTION(DUP_X1) INSTRUCTION(DUP_X2) \
    INSTRUCTION(DUP2) INSTRUCTION(DUP2_X1) INSTRUCTION(DUP2_X2) \
    /* handlers/arithmetic.h */ \
    INSTRUCTION(IADD) INSTRUCTION(LADD) INSTRUCTION(FADD) INSTRUCTION(DADD) \
    INSTRUCTION(ISUB) INSTRUCTION(LSUB) INSTRUCTION(FSUB) INSTRUCTION(DSUB) \
    INSTRUCTION(IMUL) INSTRUCTION(LMUL) INSTRUCTION(FMUL) INSTRUCTION(DMUL) \
    INSTRUCTION(IDIV) INSTRUCTION(LDIV) INSTRUCTION(FDIV) INSTRUCTION(DDIV) \
    INSTRUCTION(IREM) INSTRUCTION(LREM) INSTRUCTION(FREM) INSTRUCTION(DREM) \
    INSTRUCTION(INEG) INSTRUCTION(LNEG) INSTRUCTION(FNEG) INSTRUCTION(DNEG) \
    INSTRUCTION(ISHL) INSTRUCTION(LSHL) INSTRUCTION(ISHR) INSTRUCTION(LSHR) INSTRUCTION(IUSHR) INSTRUCTION(LUSHR) \
    INSTRUCTION(IAND) INSTRUCTION(LAND) INSTRUCTION(IOR) INSTRUCTION(LOR) INSTRUCTION(IXOR) INSTRUCTION(LXOR) \
    INSTRUCTION(I2L) INSTRUCTION(I2F) INSTRUCTION(I2D) INSTRUCTION(L2I) INSTRUCTION(L2F) INSTRUCTION(L2D) \
    INSTRUCTION(F2I) INSTRUCTION(F2L) INSTRUCTION(F2D) INSTRUCTION(D2I) INSTRUCTION(D2L) INSTRUCTION(D2F) \
    INSTRUCTION(I2B) INSTRUCTION(I2C) INSTRUCTION(I2S) \
    INSTRUCTION(LCMP) INSTRUCTION(FCMP) INSTRUCTION(DCMP) INSTRUCTION(SQRT) \
    /* handlers/branches.h */ \
    INSTRUCTION(IF) INSTRUCTION(IF_ICMP) INSTRUCTION(IF_NULL) INSTRUCTION(IF_ACMP) INSTRUCTION(GOTO) \
    INSTRUCTION(TABLESWITCH) INSTRUCTION(LOOKUPSWITCH) \
    /* handlers/arrays.h */ \
    INSTRUCTION(BALOAD) INSTRUCTION(CALOAD) INSTRUCTION(SALOAD) INSTRUCTION(IALOAD) INSTRUCTION(LALOAD) \
    INSTRUCTION(AALOAD) \
    INSTRUCTION(BASTORE) INSTRUCTION(CASTORE) INSTRUCTION(IASTORE) INSTRUCTION(LASTORE) INSTRUCTION(AASTORE) \
    INSTRUCTION(ARRAYLENGTH) INSTRUCTION(NEWARRAY) INSTRUCTION(ANEWARRAY) \
    /* handlers/objects.h */ \
    INSTRUCTION(GET_BYTE) INSTRUCTION(GET_CHAR) INSTRUCTION(GET_SHORT) INSTRUCTION(GET_INT) INSTRUCTION(GET_LONG) \
    INSTRUCTION(GET_REFERENCE) INSTRUCTION(GET_REFERENT) \
    INSTRUCTION(PUT_BYTE) INSTRUCTION(PUT_CHAR) INSTRUCTION(PUT_INT) INSTRUCTION(PUT_LONG) \
    INSTRUCTION(PUT_REFERENCE) INSTRUCTION(PUT_ANY) \
    INSTRUCTION(GET_STATIC_INT) INSTRUCTION(GET_STATIC_LONG) INSTRUCTION(GET_STATIC_REFERENCE) \
    INSTRUCTION(GET_STATIC_ANY) INSTRUCTION(PUT_STATIC_ANY) \
    INSTRUCTION(NEW) INSTRUCTION(CHECKCAST) INSTRUCTION(INSTANCEOF) \
    INSTRUCTION(MONITORENTER) INSTRUCTION(MONITOREXIT) \
    INSTRUCTION(OBJECT_INIT) INSTRUCTION(GET_CLASS) INSTRUCTION(CURRENT_THREAD) \
    /* handlers/calls.h */ \
    INSTRUCTION(INVOKE_STATIC) INSTRUCTION(INVOKE_DIRECT) INSTRUCTION(INVOKE_VIRTUAL) INSTRUCTION(INVOKE_INHERITED) \
    INSTRUCTION(INVOKE_INTERFACE) INSTRUCTION(INVOKE_HANDLE) INSTRUCTION(INVOKE_DYNAMIC) INSTRUCTION(INVOKE_LINKER) \
    INSTRUCTION(CALL_NATIVE) \
    INSTRUCTION(RETURN) INSTRUCTION(IRETURN) INSTRUCTION(LRETURN) INSTRUCTION(ZRETURN) INSTRUCTION(RETURN_ANY) \
    INSTRUCTION(RETURN_TO_COMPILED) INSTRUCTION(RETURN_TO_C)

// Sequences that run as one instruction. Only the last of each may branch or call. Longer ones come first.
#define FUSIONS(TRIPLE, PAIR) \
    TRIPLE(LOAD_1, LOAD_1, IF_ICMP) TRIPLE(LOAD_2, LOAD_1, IF_ICMP) TRIPLE(LOAD_2, LOAD_2, IF_ICMP) \
    PAIR(LOAD_1, LOAD_1) PAIR(LOAD_1, LOAD_2) PAIR(LOAD_2, LOAD_1) PAIR(LOAD_2, LOAD_2) \
    PAIR(LOAD_1, GET_INT) PAIR(LOAD_1, GET_LONG) PAIR(LOAD_1, GET_REFERENCE) \
    PAIR(IINC, GOTO) PAIR(LCMP, IF) PAIR(DCMP, IF)

typedef enum Instruction {
#define AS_ENUMERATOR(name) DO_##name,
#define AS_PAIR(first, second) DO_##first##__##second,
#define AS_TRIPLE(first, second, third) DO_##first##__##second##__##third,
    INSTRUCTIONS(AS_ENUMERATOR)
    FUSIONS(AS_TRIPLE, AS_PAIR)
    INSTRUCTION_COUNT
#undef AS_ENUMERATOR
#undef AS_PAIR
#undef AS_TRIPLE
} Instruction;
// clang-format on

_Static_assert(INSTRUCTION_COUNT <= 256, "an opcode is one byte");

// A conditional branch's byte says for which results of the comparison it is taken. References are never LESS.
enum { WHEN_LESS = 1, WHEN_EQUAL = 2, WHEN_GREATER = 4 };

// The words of a switch. Its cases are targets in a table, and sorted pairs of a key and a target otherwise.
enum { SWITCH_DEFAULT, SWITCH_COUNT, SWITCH_LOW, SWITCH_CASES };

// RETURN_ANY's byte is the result's BasicType, and maybe this.
enum { RETURNS_FROM_SYNCHRONIZED = 0x80 };

// GET_STATIC_INT and its kin have the mirror's root in their word, and the offset, in these units, in their byte.
enum { STATIC_OFFSET_UNIT = 4 };

#define FIRST_CELL(instruction, byte) ((Cell)((instruction) | (uint8_t)(byte) << 8))

static ALWAYS_INLINE Instruction instruction_at(const Cell *pc) { return LOAD_ACQUIRE((const uint8_t *)pc); }
static ALWAYS_INLINE uint8_t byte_operand(const Cell *pc) { return ((const uint8_t *)pc)[1]; }
static ALWAYS_INLINE int8_t signed_byte_operand(const Cell *pc) { return (int8_t)byte_operand(pc); }
static ALWAYS_INLINE int16_t short_operand(const Cell *pc) { return (int16_t)pc[1]; }

// The 32-bit operands that follow the first cell.
static ALWAYS_INLINE uint32_t word_operand(const Cell *pc, size_t index) {
    uint32_t word;
    memcpy(&word, pc + 1 + 2 * index, sizeof word);
    return word;
}

static ALWAYS_INLINE void *address_operand(const Cell *pc, size_t index) { return low_pointer(word_operand(pc, index)); }

static inline void set_word_operand(Cell *pc, size_t index, uint32_t word) {
    memcpy(pc + 1 + 2 * index, &word, sizeof word);
}

// Last, since it publishes the other operands.
static inline void set_instruction(Cell *pc, Instruction instruction, int byte) {
    STORE_RELEASE(pc, FIRST_CELL(instruction, byte));
}
