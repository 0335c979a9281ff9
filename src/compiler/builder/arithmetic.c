// arithmetic.c: numeric instructions.
#include "compiler/builder/builder.h"

#include "compiler/helpers.h"
#include "compiler/throwers.h"

#include <math.h>

static Instruction *add_integer_division(Builder *builder, Operation operation, Instruction *dividend,
                                         Instruction *divisor) {
    Instruction *zero = graph_constant(builder->graph, divisor->type, 0);
    check(builder, test_of(divisor, IF_NOT_EQUAL, zero), TRAP_DIVISION, throw_hot_division_by_zero, NO_INPUTS);
    return add_binary(builder, operation, dividend, divisor);
}

static Instruction *add_float_division(Builder *builder, Instruction *dividend, Instruction *divisor) {
    Value constant = {.j = is_constant(divisor) ? divisor->bits : 0};
    double value = divisor->type == IR_FLOAT ? constant.f : constant.d;
    int exponent;
    // The reciprocal of a moderate power of two is exact.
    if (frexp(value, &exponent) == 0.5 && exponent > -100 && exponent < 100)
        return add_binary(builder, IR_MULTIPLY, dividend,
                          graph_floating_constant(builder->graph, divisor->type, 1 / value));
    return add_binary(builder, IR_FLOAT_DIVIDE, dividend, divisor);
}

static Instruction *add_operation(Builder *builder, Opcode opcode, Instruction *left, Instruction *right) {
    switch (opcode) {
    case OP_IADD ... OP_DADD: return add_binary(builder, IR_ADD, left, right);
    case OP_ISUB ... OP_DSUB: return add_binary(builder, IR_SUBTRACT, left, right);
    case OP_IMUL ... OP_DMUL: return add_binary(builder, IR_MULTIPLY, left, right);
    case OP_IDIV ... OP_LDIV: return add_integer_division(builder, IR_DIVIDE, left, right);
    case OP_FDIV ... OP_DDIV: return add_float_division(builder, left, right);
    case OP_IREM ... OP_LREM: return add_integer_division(builder, IR_REMAINDER, left, right);
    case OP_FREM: return add_leaf_call(builder, helper_float_remainder, IR_FLOAT, INPUTS(left, right), WRITES_NOTHING);
    case OP_DREM:
        return add_leaf_call(builder, helper_double_remainder, IR_DOUBLE, INPUTS(left, right), WRITES_NOTHING);
    case OP_ISHL ... OP_LSHL: return add_binary(builder, IR_SHIFT_LEFT, left, right);
    case OP_ISHR ... OP_LSHR: return add_binary(builder, IR_SHIFT_RIGHT, left, right);
    case OP_IUSHR ... OP_LUSHR: return add_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, left, right);
    case OP_IAND ... OP_LAND: return add_binary(builder, IR_AND, left, right);
    case OP_IOR ... OP_LOR: return add_binary(builder, IR_OR, left, right);
    default: return add_binary(builder, IR_XOR, left, right);
    }
}

void build_arithmetic(Builder *builder, Opcode opcode) {
    BasicType type = opcode_table[opcode].type;
    Instruction *last = pop(builder);
    if (opcode >= OP_I2B)
        push(builder, narrow(builder, last, type));
    else if (opcode >= OP_I2L)
        push(builder, add_unary(builder, IR_CONVERT, ir_type_of(type), last));
    else if (opcode >= OP_INEG && opcode <= OP_DNEG)
        push(builder, add_unary(builder, IR_NEGATE, last->type, last));
    else
        push(builder, add_operation(builder, opcode, pop(builder), last));
}
