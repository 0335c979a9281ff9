// arithmetic.c: numeric instructions. Division by a constant becomes a multiplication, after Granlund and Montgomery,
// "Division by invariant integers using multiplication", 1994.
#include "compiler/builder/builder.h"

#include "compiler/helpers.h"
#include "runtime/exceptions.h"

#include <math.h>

static Instruction *shift(Builder *builder, Operation operation, Instruction *value, int distance) {
    return emit_binary(builder, operation, value, int_constant(builder, distance));
}

// `magnitude` is at least 1.
static Instruction *divide_by_positive(Builder *builder, Instruction *dividend, uint64_t magnitude) {
    if (magnitude == 1) return dividend;
    int width = dividend->type == IR_INT ? 32 : 64, log = 64 - __builtin_clzll(magnitude - 1);
    Instruction *sign = range_of(dividend).low >= 0 ? graph_constant(builder->graph, dividend->type, 0)
                                                    : shift(builder, IR_SHIFT_RIGHT, dividend, width - 1);
    if ((magnitude & (magnitude - 1)) == 0) {
        Instruction *bias = shift(builder, IR_SHIFT_RIGHT_UNSIGNED, sign, width - log);
        return shift(builder, IR_SHIFT_RIGHT, emit_binary(builder, IR_ADD, dividend, bias), log);
    }
    // The multiplier has `width` bits, so as a long it is negative, and the dividend must be added back.
    Instruction *multiplier = long_constant(builder, (int64_t)(((__uint128_t)1 << (width + log - 1)) / magnitude + 1));
    Instruction *floor;
    if (width == 32) {
        Instruction *product = emit_binary(builder, IR_MULTIPLY, emit_unary(builder, IR_CONVERT, IR_LONG, dividend), multiplier);
        floor = emit_unary(builder, IR_CONVERT, IR_INT, shift(builder, IR_SHIFT_RIGHT, product, width + log - 1));
    } else {
        Instruction *high = emit_binary(builder, IR_MULTIPLY_HIGH, dividend, multiplier);
        floor = shift(builder, IR_SHIFT_RIGHT, emit_binary(builder, IR_ADD, high, dividend), log - 1);
    }
    return emit_binary(builder, IR_SUBTRACT, floor, sign);
}

static Instruction *emit_integer_division(Builder *builder, Operation operation, Instruction *dividend,
                                          Instruction *divisor) {
    IrType type = dividend->type;
    check(builder, test_of(divisor, IF_NOT_EQUAL, graph_constant(builder->graph, type, 0)), TRAP_DIVISION,
          throw_division_by_zero, NO_INPUTS);
    if (!is_constant(divisor) || divisor->bits == 0 || is_constant(dividend))
        return emit_binary(builder, operation, dividend, divisor);

    uint64_t magnitude = divisor->bits < 0 ? -(uint64_t)divisor->bits : (uint64_t)divisor->bits;
    if (operation == IR_REMAINDER && (magnitude & (magnitude - 1)) == 0 && range_of(dividend).low >= 0)
        return emit_binary(builder, IR_AND, dividend, graph_constant(builder->graph, type, (int64_t)(magnitude - 1)));
    Instruction *quotient = divide_by_positive(builder, dividend, magnitude);
    if (operation == IR_DIVIDE) return divisor->bits < 0 ? emit_unary(builder, IR_NEGATE, type, quotient) : quotient;
    Instruction *multiple = emit_binary(builder, IR_MULTIPLY, quotient, graph_constant(builder->graph, type, (int64_t)magnitude));
    return emit_binary(builder, IR_SUBTRACT, dividend, multiple);
}

static Instruction *emit_float_division(Builder *builder, Instruction *dividend, Instruction *divisor) {
    Value constant = {.j = is_constant(divisor) ? divisor->bits : 0};
    double value = divisor->type == IR_FLOAT ? constant.f : constant.d;
    int exponent;
    // The reciprocal of a moderate power of two is exact.
    if (frexp(value, &exponent) == 0.5 && exponent > -100 && exponent < 100)
        return emit_binary(builder, IR_MULTIPLY, dividend, graph_floating_constant(builder->graph, divisor->type, 1 / value));
    return emit_binary(builder, IR_FLOAT_DIVIDE, dividend, divisor);
}

static Instruction *emit_operation(Builder *builder, Opcode opcode, Instruction *left, Instruction *right) {
    switch (opcode) {
    case OP_IADD ... OP_DADD: return emit_binary(builder, IR_ADD, left, right);
    case OP_ISUB ... OP_DSUB: return emit_binary(builder, IR_SUBTRACT, left, right);
    case OP_IMUL ... OP_DMUL: return emit_binary(builder, IR_MULTIPLY, left, right);
    case OP_IDIV ... OP_LDIV: return emit_integer_division(builder, IR_DIVIDE, left, right);
    case OP_FDIV ... OP_DDIV: return emit_float_division(builder, left, right);
    case OP_IREM ... OP_LREM: return emit_integer_division(builder, IR_REMAINDER, left, right);
    case OP_FREM: return emit_leaf_call(builder, helper_float_remainder, IR_FLOAT, INPUTS(left, right), false);
    case OP_DREM: return emit_leaf_call(builder, helper_double_remainder, IR_DOUBLE, INPUTS(left, right), false);
    case OP_ISHL ... OP_LSHL: return emit_binary(builder, IR_SHIFT_LEFT, left, right);
    case OP_ISHR ... OP_LSHR: return emit_binary(builder, IR_SHIFT_RIGHT, left, right);
    case OP_IUSHR ... OP_LUSHR: return emit_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, left, right);
    case OP_IAND ... OP_LAND: return emit_binary(builder, IR_AND, left, right);
    case OP_IOR ... OP_LOR: return emit_binary(builder, IR_OR, left, right);
    default: return emit_binary(builder, IR_XOR, left, right);
    }
}

void build_arithmetic(Builder *builder, Opcode opcode) {
    BasicType type = opcode_table[opcode].type;
    Instruction *last = pop(builder);
    if (opcode >= OP_I2B)
        push(builder, narrow(builder, last, type));
    else if (opcode >= OP_I2L)
        push(builder, emit_unary(builder, IR_CONVERT, ir_type_of(type), last));
    else if (opcode >= OP_INEG && opcode <= OP_DNEG)
        push(builder, emit_unary(builder, IR_NEGATE, last->type, last));
    else
        push(builder, emit_operation(builder, opcode, pop(builder), last));
}
