// emit_arithmetic.c: arithmetic on ints and longs, but for division.
#include "compiler/x86_64/emit.h"

AluOperation alu_operation(Operation operation) {
    switch (operation) {
    case IR_ADD: return ALU_ADD;
    case IR_SUBTRACT: return ALU_SUB;
    case IR_AND: return ALU_AND;
    case IR_OR: return ALU_OR;
    default: return ALU_XOR;
    }
}

static bool is_in_dying_register(const Generator *generator, const Instruction *value) {
    return is_dying(generator, value) && register_of(generator, value) != NO_REGISTER;
}

// Whether the result should simply take over the value's register.
static bool is_reusable(const Generator *generator, const Instruction *value, const Instruction *result) {
    if (!is_in_dying_register(generator, value)) return false;
    RegisterSet wanted = wanted_register(generator, result) & GENERAL_REGISTERS;
    return wanted == register_bit(register_of(generator, value)) || !(wanted & ~generator->occupied);
}

static void emit_to_any_register(Generator *generator, Instruction *instruction, Encoding encoding, Width width,
                                 Operand operand) {
    x86_op(&generator->assembler, encoding, width, define_anywhere(generator, instruction), operand);
}

// lea adds without overwriting an input.
static bool try_emit_lea(Generator *generator, Instruction *add, Instruction *left, Instruction *right) {
    Operand sum;
    if (is_folded(generator, right)) {
        if (right->operation != IR_SHIFT_LEFT) return false;
        int base = use_register(generator, left);
        sum = at_index(base, use_register(generator, right->inputs[0]), (int)right->inputs[1]->bits, 0);
    } else if (is_reusable(generator, left, add) || register_of(generator, left) == NO_REGISTER) {
        return false;
    } else if (is_immediate(right)) {
        sum = at(use_register(generator, left), (int32_t)right->bits);
    } else {
        int base = use_register(generator, left);
        sum = at_index(base, use_register(generator, right), 0, 0);
    }
    emit_to_any_register(generator, add, X86_LEA, width_of(add->type), sum);
    return true;
}

static bool try_emit_zero_extension(Generator *generator, Instruction *and, Instruction *value, int64_t mask) {
    if (mask != UINT8_MAX && mask != UINT16_MAX && mask != UINT32_MAX) return false;
    Encoding encoding = mask == UINT8_MAX ? X86_MOVZX8 : mask == UINT16_MAX ? X86_MOVZX16 : X86_LOAD;
    emit_to_any_register(generator, and, encoding, WIDTH_32, use_operand(generator, value));
    return true;
}

// Puts first the input whose register the result should take.
static void order_inputs(const Generator *generator, const Instruction *instruction, Instruction **left,
                         Instruction **right) {
    *left = instruction->inputs[0];
    *right = instruction->inputs[1];
    if (!has_property(instruction, IS_COMMUTATIVE) || !is_in_dying_register(generator, *right)) return;
    if (is_in_dying_register(generator, *left) &&
        wanted_register(generator, instruction) != register_bit(register_of(generator, *right)))
        return;
    *left = instruction->inputs[1];
    *right = instruction->inputs[0];
}

void emit_alu(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    Instruction *left, *right;
    order_inputs(generator, instruction, &left, &right);
    AluOperation operation = alu_operation(instruction->operation);
    if (operation == ALU_ADD && try_emit_lea(generator, instruction, left, right)) return;
    if (operation == ALU_AND && is_constant(right) &&
        try_emit_zero_extension(generator, instruction, left, right->bits))
        return;

    Width width = width_of(instruction->type);
    int result;
    if (is_immediate(right)) {
        result = use_changeable(generator, left, instruction);
        x86_alu_immediate(code, operation, width, in_register(result), (int32_t)right->bits);
    } else {
        Operand operand = use_operand(generator, right);
        result = use_changeable(generator, left, instruction);
        x86_alu(code, operation, width, result, operand);
    }
    define(generator, instruction, result);
}

void emit_multiply(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    Instruction *left, *right;
    order_inputs(generator, instruction, &left, &right);
    Width width = width_of(instruction->type);
    if (is_constant_of(right, 3) || is_constant_of(right, 5) || is_constant_of(right, 9)) {
        int factor = use_register(generator, left);
        Operand product = at_index(factor, factor, __builtin_ctzll((uint64_t)right->bits - 1), 0);
        emit_to_any_register(generator, instruction, X86_LEA, width, product);
    } else if (is_immediate(right)) {
        Operand factor = use_operand(generator, left);
        x86_multiply_immediate(code, width, define_anywhere(generator, instruction), factor, (int32_t)right->bits);
    } else {
        Operand factor = use_operand(generator, right);
        int result = use_changeable(generator, left, instruction);
        x86_op(code, X86_IMUL, width, result, factor);
        define(generator, instruction, result);
    }
}

void emit_multiply_high(Generator *generator, Instruction *instruction) {
    reserve_registers(generator, register_bit(RAX) | register_bit(RDX));
    Operand factor = use_operand(generator, instruction->inputs[0]);
    copy_to(generator, RAX, instruction->inputs[1]);
    x86_unary(&generator->assembler, X86_IMUL_WIDE, WIDTH_64, factor);
    define(generator, instruction, RDX);
}

void emit_shift(Generator *generator, Instruction *instruction) {
    static const struct {
        ShiftOperation operation;
        Encoding with_bmi;
    } shifts[] = {{SHIFT_LEFT, X86_SHLX}, {SHIFT_RIGHT_SIGNED, X86_SARX}, {SHIFT_RIGHT, X86_SHRX}, {SHIFT_ROL, 0}};
    _Static_assert(IR_ROTATE_LEFT - IR_SHIFT_LEFT == COUNT_OF(shifts) - 1, "the shifts are listed in this order");

    Assembler *code = &generator->assembler;
    Instruction *value = instruction->inputs[0], *distance = instruction->inputs[1];
    Width width = width_of(instruction->type);
    int kind = instruction->operation - IR_SHIFT_LEFT;
    if (is_constant(distance)) {
        int result = use_changeable(generator, value, instruction);
        x86_shift_immediate(code, shifts[kind].operation, width, result, (int)distance->bits & ((8 << width) - 1));
        define(generator, instruction, result);
    } else if (shifts[kind].with_bmi && has_feature(generator, CPU_BMI2)) {
        int count = use_register(generator, distance);
        Operand operand = use_operand(generator, value);
        x86_vex(code, shifts[kind].with_bmi, width, define_anywhere(generator, instruction), count, operand);
    } else {
        reserve_registers(generator, register_bit(RCX));
        copy_to(generator, RCX, distance);
        int result = use_changeable(generator, value, instruction);
        x86_shift_by_cl(code, shifts[kind].operation, width, result);
        define(generator, instruction, result);
    }
}

void emit_integer_unary(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    Instruction *value = instruction->inputs[0];
    Width width = width_of(value->type);
    if (instruction->operation == IR_NEGATE || instruction->operation == IR_REVERSE_BYTES) {
        int result = use_changeable(generator, value, instruction);
        if (instruction->operation == IR_NEGATE)
            x86_unary(code, X86_NEG, width, in_register(result));
        else
            x86_byte_swap(code, width, result);
        define(generator, instruction, result);
        return;
    }

    Encoding encoding;
    switch (instruction->operation) {
    case IR_COUNT_ONES: encoding = X86_POPCNT; break;
    case IR_COUNT_LEADING_ZEROS: encoding = X86_LZCNT; break;
    case IR_COUNT_TRAILING_ZEROS: encoding = X86_TZCNT; break;
    case IR_EXTEND_BYTE: encoding = X86_MOVSX8; break;
    case IR_EXTEND_SHORT: encoding = X86_MOVSX16; break;
    default: {
        bool extends_sign = instruction->operation == IR_CONVERT && instruction->type == IR_LONG;
        encoding = extends_sign ? X86_MOVSX32 : X86_LOAD;
        width = extends_sign ? WIDTH_64 : WIDTH_32;
    }
    }
    emit_to_any_register(generator, instruction, encoding, width, use_operand(generator, value));
}
