// encodings.h: the x86-64 instructions that take a register and an operand, by their encodings.
#pragma once

// An Encoding packs the opcode byte, its escape, a mandatory prefix, and for the instructions that use the register
// field as part of the opcode, that digit. Escapes and prefixes are numbered as VEX numbers them.
enum {
    ESCAPE_SHIFT = 8,
    ESCAPE_0F = 1 << ESCAPE_SHIFT,
    ESCAPE_0F38 = 2 << ESCAPE_SHIFT,
    ESCAPE_0F3A = 3 << ESCAPE_SHIFT,
    PREFIX_SHIFT = 10,
    PREFIX_66 = 1 << PREFIX_SHIFT,
    PREFIX_F3 = 2 << PREFIX_SHIFT,
    PREFIX_F2 = 3 << PREFIX_SHIFT,
    DIGIT_SHIFT = 12,
    BYTE_REGISTER = 1 << 15,  // The register is read or written as a byte.
    BYTE_OPERAND = 1 << 16,   // So is the operand.
    HAS_BYTE_FORM = 1 << 17,  // Clearing the opcode's lowest bit makes it work on bytes.
    VEX_256 = 1 << 18,        // On whole 32-byte registers.
    EVEX_512 = 1 << 19,       // On whole 64-byte registers.
    EVEX_ONLY = 1 << 20,      // Has no VEX form at any length.
    EVEX_W = 1 << 21,         // The EVEX form sets W, which mostly stands for 64-bit lanes.
    EVEX_MASKED = 1 << 22,    // Under the control of MASK_REGISTER.
};

#define DIGIT(digit) ((digit) << DIGIT_SHIFT)

typedef enum {
    // register <- operand
    X86_LOAD = 0x8b | HAS_BYTE_FORM,
    X86_LEA = 0x8d,
    X86_MOVSX8 = ESCAPE_0F | 0xbe | BYTE_OPERAND,
    X86_MOVSX16 = ESCAPE_0F | 0xbf,
    X86_MOVSX32 = 0x63,
    X86_MOVZX8 = ESCAPE_0F | 0xb6 | BYTE_OPERAND,
    X86_MOVZX16 = ESCAPE_0F | 0xb7,
    X86_IMUL = ESCAPE_0F | 0xaf,
    X86_CMOV = ESCAPE_0F | 0x40,  // Plus the condition.
    X86_TZCNT = PREFIX_F3 | ESCAPE_0F | 0xbc,
    X86_LZCNT = PREFIX_F3 | ESCAPE_0F | 0xbd,
    X86_POPCNT = PREFIX_F3 | ESCAPE_0F | 0xb8,

    // operand <- register
    X86_STORE = 0x89 | HAS_BYTE_FORM,
    X86_TEST = 0x85 | HAS_BYTE_FORM,
    X86_XCHG = 0x87 | HAS_BYTE_FORM,
    X86_XADD = ESCAPE_0F | 0xc1 | HAS_BYTE_FORM,
    X86_CMPXCHG = ESCAPE_0F | 0xb1 | HAS_BYTE_FORM,

    // An operand alone.
    X86_NOT = 0xf7 | DIGIT(2) | HAS_BYTE_FORM,
    X86_NEG = 0xf7 | DIGIT(3) | HAS_BYTE_FORM,
    X86_IMUL_WIDE = 0xf7 | DIGIT(5),
    X86_IDIV = 0xf7 | DIGIT(7),
    X86_INC = 0xff | DIGIT(0) | HAS_BYTE_FORM,
    X86_CALL = 0xff | DIGIT(2),
    X86_JMP = 0xff | DIGIT(4),
    X86_PUSH = 0xff | DIGIT(6),
    X86_POP = 0x8f | DIGIT(0),
    X86_SET = ESCAPE_0F | 0x90 | BYTE_OPERAND,  // Plus the condition.
    X86_PREFETCH_SECOND_LEVEL = ESCAPE_0F | 0x18 | DIGIT(2),

    // Only with VEX, on general registers.
    X86_SHLX = PREFIX_66 | ESCAPE_0F38 | 0xf7,
    X86_SARX = PREFIX_F3 | ESCAPE_0F38 | 0xf7,
    X86_SHRX = PREFIX_F2 | ESCAPE_0F38 | 0xf7,

    // Scalar floating point: add PREFIX_F3 for a float, PREFIX_F2 for a double.
    X86_LOAD_SCALAR = ESCAPE_0F | 0x10,
    X86_STORE_SCALAR = ESCAPE_0F | 0x11,
    X86_FROM_INTEGER = ESCAPE_0F | 0x2a,
    X86_TRUNCATE = ESCAPE_0F | 0x2c,
    X86_SQRT = ESCAPE_0F | 0x51,
    X86_FADD = ESCAPE_0F | 0x58,
    X86_FMUL = ESCAPE_0F | 0x59,
    X86_TO_OTHER_PRECISION = ESCAPE_0F | 0x5a,
    X86_FSUB = ESCAPE_0F | 0x5c,
    X86_FMIN = ESCAPE_0F | 0x5d,
    X86_FDIV = ESCAPE_0F | 0x5e,
    X86_FMAX = ESCAPE_0F | 0x5f,
    X86_FCOMPARE = ESCAPE_0F | 0xc2,

    // Other vector-register instructions.
    X86_UCOMISS = ESCAPE_0F | 0x2e,
    X86_UCOMISD = PREFIX_66 | ESCAPE_0F | 0x2e,
    X86_MOVUPS_LOAD = ESCAPE_0F | 0x10,
    X86_MOVUPS_STORE = ESCAPE_0F | 0x11,
    X86_MOVAPS = ESCAPE_0F | 0x28,
    X86_ANDPS = ESCAPE_0F | 0x54,
    X86_ORPS = ESCAPE_0F | 0x56,
    X86_XORPS = ESCAPE_0F | 0x57,
    X86_MOVD_TO_VECTOR = PREFIX_66 | ESCAPE_0F | 0x6e,
    X86_MOVD_FROM_VECTOR = PREFIX_66 | ESCAPE_0F | 0x7e,
    X86_ROUNDSS = PREFIX_66 | ESCAPE_0F3A | 0x0a,
    X86_ROUNDSD = PREFIX_66 | ESCAPE_0F3A | 0x0b,
    X86_BLENDVPS = PREFIX_66 | ESCAPE_0F3A | 0x4a,  // Only with VEX; a trailing byte names the mask.
    X86_BLENDVPD = PREFIX_66 | ESCAPE_0F3A | 0x4b,
    X86_FMADD231 = PREFIX_66 | ESCAPE_0F38 | 0xb9,  // Only with VEX; the width selects the precision.
} Encoding;

// Two-operand arithmetic, by opcode digit.
typedef enum { ALU_ADD, ALU_OR, ALU_ADC, ALU_SBB, ALU_AND, ALU_SUB, ALU_XOR, ALU_CMP } AluOperation;

// Shifts, by opcode digit.
typedef enum { SHIFT_ROL, SHIFT_ROR, SHIFT_LEFT = 4, SHIFT_RIGHT, SHIFT_RIGHT_SIGNED = 7 } ShiftOperation;

// Flipping the lowest bit negates a condition.
typedef enum {
    WHEN_OVERFLOW,
    WHEN_NO_OVERFLOW,
    WHEN_BELOW,
    WHEN_ABOVE_OR_EQUAL,
    WHEN_EQUAL,
    WHEN_NOT_EQUAL,
    WHEN_BELOW_OR_EQUAL,
    WHEN_ABOVE,
    WHEN_SIGN,
    WHEN_NO_SIGN,
    WHEN_PARITY,
    WHEN_NO_PARITY,
    WHEN_LESS,
    WHEN_GREATER_OR_EQUAL,
    WHEN_LESS_OR_EQUAL,
    WHEN_GREATER,
    ALWAYS,
} Flags;

static inline Flags flags_negated(Flags flags) { return flags ^ 1; }
