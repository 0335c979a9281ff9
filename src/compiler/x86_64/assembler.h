// assembler.h: encodes x86-64 instructions.
//
// No instruction but those that say so changes the flags behind the caller's back: in particular, moves do not.
#pragma once

#include "compiler/x86_64/code_buffer.h"
#include "thread/x86_64/calling_convention.h"

// The vector registers follow the general ones.
enum { XMM0 = REGISTER_COUNT, NO_REGISTER = -1 };

// k1, for the instructions that take a mask register in place of a vector register.
enum { MASK_REGISTER = 1 };

static inline bool is_vector_register(int reg) { return reg >= XMM0; }

typedef enum { WIDTH_8, WIDTH_16, WIDTH_32, WIDTH_64 } Width;  // The logarithm of the size.

typedef enum {
    OPERAND_REGISTER,
    OPERAND_MEMORY,     // base + (index << shift) + displacement; either register may be missing.
    OPERAND_RELOCATED,  // The same, plus the address of `target`.
    OPERAND_LABEL,      // The data at a label, perhaps indexed. Not for instructions that end in an immediate.
} OperandKind;

typedef struct {
    uint8_t kind : 2;  // An OperandKind.
    uint8_t shift : 2;
    bool may_fault : 1;   // The first instruction to use such an operand sets Assembler.faulting.
    uint8_t target_kind;  // A RelocationTarget.
    int8_t base, index;
    int32_t displacement;  // Or the label.
    const void *target;
} Operand;

static inline Operand in_register(int reg) { return (Operand){.kind = OPERAND_REGISTER, .base = (int8_t)reg}; }

static inline Operand at_index(int base, int index, int shift, int32_t displacement) {
    return (Operand){.kind = OPERAND_MEMORY,
                     .base = (int8_t)base,
                     .index = (int8_t)index,
                     .shift = (uint8_t)shift,
                     .displacement = displacement};
}

static inline Operand at(int base, int32_t displacement) { return at_index(base, NO_REGISTER, 0, displacement); }

static inline Operand at_target(RelocationTarget kind, const void *target, int32_t addend) {
    Operand operand = at(NO_REGISTER, addend);
    operand.kind = OPERAND_RELOCATED;
    operand.target_kind = (uint8_t)kind;
    operand.target = target;
    return operand;
}

static inline Operand at_label(Label label) {
    Operand operand = at(NO_REGISTER, (int32_t)label);
    operand.kind = OPERAND_LABEL;
    return operand;
}

void x86_call_label(Assembler *assembler, Label target);

void x86_bytes(Assembler *assembler, const void *bytes, size_t size);
void x86_label_address(Assembler *assembler, Label label);  // Four bytes of data.

void x86_op(Assembler *assembler, Encoding encoding, Width width, int reg, Operand operand);
void x86_unary(Assembler *assembler, Encoding encoding, Width width, Operand operand);

// The VEX form, with `source` as the extra register, or NO_REGISTER.
void x86_vex(Assembler *assembler, Encoding encoding, Width width, int reg, int source, Operand operand);

// An instruction on whole vectors, in the EVEX form if the encoding calls for that and else in the VEX form. An operand
// in memory has no displacement, which EVEX would scale.
void x86_packed(Assembler *assembler, Encoding encoding, int reg, int source, Operand operand);

// A vector-register instruction: in the VEX form if there is AVX, and else `source` must be `reg` or NO_REGISTER.
void x86_sse(Assembler *assembler, Encoding encoding, Width width, int reg, int source, Operand operand);

// The trailing byte of the instruction just written.
void x86_immediate8(Assembler *assembler, int value);

void x86_alu(Assembler *assembler, AluOperation operation, Width width, int reg, Operand operand);
void x86_alu_to(Assembler *assembler, AluOperation operation, Width width, Operand operand, int reg);
void x86_alu_immediate(Assembler *assembler, AluOperation operation, Width width, Operand operand, int32_t value);
void x86_test_immediate(Assembler *assembler, Width width, Operand operand, int32_t value);
void x86_multiply_immediate(Assembler *assembler, Width width, int reg, Operand operand, int32_t value);
void x86_shift_immediate(Assembler *assembler, ShiftOperation operation, Width width, int reg, int count);
void x86_shift_by_cl(Assembler *assembler, ShiftOperation operation, Width width, int reg);
void x86_byte_swap(Assembler *assembler, Width width, int reg);

// Copies between registers of the same kind; nothing if they are the same.
void x86_move(Assembler *assembler, Width width, int to, int from);
void x86_move_immediate(Assembler *assembler, int reg, int64_t value);
void x86_store_immediate(Assembler *assembler, Width width, Operand operand, int32_t value);
void x86_zero(Assembler *assembler, int reg);  // Changes the flags.

void x86_move_far_address(Assembler *assembler, int reg, Operand address);

// These take `address`, an at_target, as a 32-bit immediate.
void x86_move_address(Assembler *assembler, int reg, Operand address);
void x86_store_address(Assembler *assembler, Width width, Operand operand, Operand address);
void x86_compare_address(Assembler *assembler, Operand operand, Operand address);

void x86_sign_extend_accumulator(Assembler *assembler, Width width);  // Into rdx.
void x86_lock(Assembler *assembler);                                  // Prefixes the next encoding.
void x86_inline_byte(Assembler *assembler, unsigned byte);  // Data within an instruction that only changes the flags.
void x86_zero_upper_halves(Assembler *assembler);           // Or C code without AVX would be slowed.
void x86_pause(Assembler *assembler);
void x86_return(Assembler *assembler);
void x86_trap(Assembler *assembler);
