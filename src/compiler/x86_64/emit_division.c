// emit_division.c: quotients and remainders of ints and longs.
//
// A constant divisor becomes a multiplication, after Granlund and Montgomery, "Division by invariant integers using
// multiplication" (1994). Dividing by its magnitude suffices, since Java's quotients round towards zero.
#include "compiler/x86_64/emit.h"

typedef struct {
    Assembler *code;
    Width width;
    int bits;
    int dividend, quotient, scratch;
    uint64_t divisor;  // At least 2.
} Division;

static int ceiling_log2(uint64_t value) { return 64 - __builtin_clzll(value - 1); }

// Shifting rounds down, so a negative dividend gets divisor - 1 added first.
static void divide_by_power_of_two(const Division *division) {
    Assembler *code = division->code;
    int shift = ceiling_log2(division->divisor);
    x86_move(code, division->width, division->quotient, division->dividend);
    if (shift > 1)
        x86_shift_immediate(code, SHIFT_RIGHT_SIGNED, division->width, division->quotient, division->bits - 1);
    x86_shift_immediate(code, SHIFT_RIGHT, division->width, division->quotient, division->bits - shift);
    x86_alu(code, ALU_ADD, division->width, division->quotient, in_register(division->dividend));
    x86_shift_immediate(code, SHIFT_RIGHT_SIGNED, division->width, division->quotient, shift);
}

static uint64_t reciprocal_of(const Division *division, int log) {
    return (uint64_t)(((__uint128_t)1 << (division->bits - 1 + log)) / division->divisor + 1);
}

// For a long, the scratch register is rax and the quotient's is rdx.
static void divide_by_reciprocal(const Division *division) {
    Assembler *code = division->code;
    int quotient = division->quotient, scratch = division->scratch, log = ceiling_log2(division->divisor);
    uint64_t reciprocal = reciprocal_of(division, log), shorter = reciprocal_of(division, log - 1);
    // One bit less is often precise enough, and then the reciprocal is positive as a long.
    __uint128_t error = (__uint128_t)shorter * division->divisor - ((__uint128_t)1 << (division->bits - 2 + log));
    if (division->width == WIDTH_64 && error <= (uint64_t)1 << (log - 1) && shorter <= INT64_MAX)
        reciprocal = shorter, log--;
    x86_move_immediate(code, scratch, (int64_t)reciprocal);
    if (division->width == WIDTH_32) {
        x86_op(code, X86_MOVSX32, WIDTH_64, quotient, in_register(division->dividend));
        x86_op(code, X86_IMUL, WIDTH_64, quotient, in_register(scratch));
        x86_shift_immediate(code, SHIFT_RIGHT_SIGNED, WIDTH_64, quotient, 31 + log);
    } else {
        x86_unary(code, X86_IMUL_WIDE, WIDTH_64, in_register(division->dividend));
        if (reciprocal > INT64_MAX) x86_alu(code, ALU_ADD, WIDTH_64, quotient, in_register(division->dividend));
        x86_shift_immediate(code, SHIFT_RIGHT_SIGNED, WIDTH_64, quotient, log - 1);
    }
    x86_move(code, division->width, scratch, division->dividend);
    x86_shift_immediate(code, SHIFT_RIGHT_SIGNED, division->width, scratch, division->bits - 1);
    x86_alu(code, ALU_SUB, division->width, quotient, in_register(scratch));
}

// Leaves dividend - quotient * divisor in the quotient's register.
static void turn_into_remainder(const Division *division) {
    Assembler *code = division->code;
    int64_t factor = (int64_t)-division->divisor;
    if (fits_int32(factor)) {
        x86_multiply_immediate(code, division->width, division->quotient, in_register(division->quotient),
                               (int32_t)factor);
    } else {
        x86_move_immediate(code, division->scratch, factor);
        x86_op(code, X86_IMUL, WIDTH_64, division->quotient, in_register(division->scratch));
    }
    x86_alu(code, ALU_ADD, division->width, division->quotient, in_register(division->dividend));
}

static void divide_by_constant(Generator *generator, Instruction *instruction, int64_t divisor) {
    Width width = width_of(instruction->type);
    Division division = {.code = &generator->assembler,
                         .width = width,
                         .bits = 8 << width,
                         .divisor = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor};
    bool is_power_of_two = __builtin_popcountll(division.divisor) == 1;
    bool needs_wide_product = width == WIDTH_64 && !is_power_of_two;
    if (needs_wide_product) reserve_registers(generator, register_bit(RAX) | register_bit(RDX));
    division.dividend = use_register(generator, instruction->inputs[0]);
    division.quotient = needs_wide_product ? RDX : take_register(generator, GENERAL_REGISTERS, instruction);
    if (!is_power_of_two || division.divisor > INT32_MAX)
        division.scratch = needs_wide_product ? RAX : take_scratch(generator);

    (is_power_of_two ? divide_by_power_of_two : divide_by_reciprocal)(&division);
    if (instruction->operation == IR_REMAINDER)
        turn_into_remainder(&division);
    else if (divisor < 0)
        x86_unary(division.code, X86_NEG, width, in_register(division.quotient));
    define(generator, instruction, division.quotient);
}

void emit_division(Generator *generator, Instruction *instruction) {
    Instruction *divisor = instruction->inputs[1];
    if (is_constant(divisor) && (divisor->bits < -1 || divisor->bits > 1)) {
        divide_by_constant(generator, instruction, divisor->bits);
        return;
    }

    Assembler *code = &generator->assembler;
    Width width = width_of(instruction->type);
    reserve_registers(generator, register_bit(RAX) | register_bit(RDX));
    Operand operand = use_operand(generator, divisor);
    copy_to(generator, RAX, instruction->inputs[0]);

    // The processor faults on MIN_VALUE / -1.
    SlowPath by_minus_one = slow_path_new(generator);
    x86_alu_immediate(code, ALU_CMP, width, operand, -1);
    x86_jump(code, WHEN_EQUAL, by_minus_one.entry);
    x86_sign_extend_accumulator(code, width);
    x86_unary(code, X86_IDIV, width, operand);

    slow_path_begin(generator, by_minus_one);
    x86_unary(code, X86_NEG, width, in_register(RAX));
    x86_zero(code, RDX);
    slow_path_end(generator, by_minus_one);
    define(generator, instruction, instruction->operation == IR_DIVIDE ? RAX : RDX);
}
