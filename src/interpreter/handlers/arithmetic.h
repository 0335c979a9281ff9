// arithmetic.h: handlers for arithmetic, conversions and comparisons (JVMS 2.11.3 and 2.11.4).
#pragma once

#include <math.h>

#include "interpreter/machine.h"

enum { SLOTS_int = 1, SLOTS_float = 1, SLOTS_long = 2, SLOTS_double = 2 };

// Each defines a handler by an expression in `value`, or in `left` and `right`.

#define UNARY(name, type, result_type, expression)                                           \
    HANDLER(name) {                                                                          \
        __auto_type value = as_##type(machine->top);                                         \
        replace(machine, SLOTS_##type, SLOTS_##result_type, from_##result_type(expression)); \
        return advance(machine, 1);                                                          \
    }

#define GUARDED_BINARY(name, left_type, right_type, result_type, guard, expression)                                    \
    HANDLER(name) {                                                                                                    \
        __auto_type left = as_##left_type(peek(machine, SLOTS_##right_type));                                          \
        __auto_type right = as_##right_type(machine->top);                                                             \
        if (UNLIKELY(!(guard))) return SLOW_PATH;                                                                      \
        replace(machine, SLOTS_##left_type + SLOTS_##right_type, SLOTS_##result_type, from_##result_type(expression)); \
        return advance(machine, 1);                                                                                    \
    }

#define BINARY(name, type, expression) GUARDED_BINARY(name, type, type, type, true, expression)
#define DIVISION(name, type, expression) GUARDED_BINARY(name, type, type, type, right != 0, expression)
#define SHIFT(name, type, expression) GUARDED_BINARY(name, type, int, type, true, expression)
#define COMPARISON(name, type, expression) GUARDED_BINARY(name, type, type, int, true, expression)

// C leaves NaN and values out of range undefined; Java gives zero and the nearest bound.
#define SATURATE(value, integer, minimum, maximum)               \
    (LIKELY(fabs(value) < -(double)(minimum)) ? (integer)(value) \
     : (value) != (value)                     ? 0                \
     : (value) < 0                            ? (minimum)        \
                                              : (maximum))

// The byte is the result if either is NaN.
#define COMPARE_FLOATING(left, right) \
    (UNLIKELY(isunordered(left, right)) ? signed_byte_operand(machine->pc) : ((left) > (right)) - ((left) < (right)))

// clang-format off
BINARY(IADD, int, left + right)
BINARY(LADD, long, left + right)
BINARY(FADD, float, left + right)
BINARY(DADD, double, left + right)
BINARY(ISUB, int, left - right)
BINARY(LSUB, long, left - right)
BINARY(FSUB, float, left - right)
BINARY(DSUB, double, left - right)
BINARY(IMUL, int, left * right)
BINARY(LMUL, long, left * right)
BINARY(FMUL, float, left * right)
BINARY(DMUL, double, left * right)

// The processor traps when the most negative value is divided by -1.
DIVISION(IDIV, int, UNLIKELY(right == -1) ? -left : left / right)
DIVISION(LDIV, long, UNLIKELY(right == -1) ? -left : left / right)
DIVISION(IREM, int, UNLIKELY(right == -1) ? 0 : left % right)
DIVISION(LREM, long, UNLIKELY(right == -1) ? 0 : left % right)
BINARY(FDIV, float, left / right)
BINARY(DDIV, double, left / right)
BINARY(FREM, float, fmodf(left, right))
BINARY(DREM, double, fmod(left, right))

UNARY(INEG, int, int, -value)
UNARY(LNEG, long, long, -value)
UNARY(FNEG, float, float, -value)
UNARY(DNEG, double, double, -value)

SHIFT(ISHL, int, (int32_t)((uint32_t)left << (right & 31)))
SHIFT(LSHL, long, (int64_t)((uint64_t)left << (right & 63)))
SHIFT(ISHR, int, left >> (right & 31))
SHIFT(LSHR, long, left >> (right & 63))
SHIFT(IUSHR, int, (int32_t)((uint32_t)left >> (right & 31)))
SHIFT(LUSHR, long, (int64_t)((uint64_t)left >> (right & 63)))

BINARY(IAND, int, left & right)
BINARY(LAND, long, left & right)
BINARY(IOR, int, left | right)
BINARY(LOR, long, left | right)
BINARY(IXOR, int, left ^ right)
BINARY(LXOR, long, left ^ right)

UNARY(I2L, int, long, value)
UNARY(I2F, int, float, (float)value)
UNARY(I2D, int, double, value)
UNARY(L2I, long, int, (int32_t)value)
UNARY(L2F, long, float, (float)value)
UNARY(L2D, long, double, (double)value)
UNARY(F2I, float, int, SATURATE((double)value, int32_t, INT32_MIN, INT32_MAX))
UNARY(F2L, float, long, SATURATE((double)value, int64_t, INT64_MIN, INT64_MAX))
UNARY(F2D, float, double, value)
UNARY(D2I, double, int, SATURATE(value, int32_t, INT32_MIN, INT32_MAX))
UNARY(D2L, double, long, SATURATE(value, int64_t, INT64_MIN, INT64_MAX))
UNARY(D2F, double, float, (float)value)
UNARY(I2B, int, int, (int8_t)value)
UNARY(I2C, int, int, (uint16_t)value)
UNARY(I2S, int, int, (int16_t)value)

COMPARISON(LCMP, long, (left > right) - (left < right))
COMPARISON(FCMP, float, COMPARE_FLOATING(left, right))
COMPARISON(DCMP, double, COMPARE_FLOATING(left, right))
// clang-format on

// In place of calls to Math.

static ALWAYS_INLINE Outcome finish_call(Machine *machine, int popped, int pushed, uint64_t result) {
    replace(machine, popped, pushed, result);
    return advance(machine, 3);
}

HANDLER(SQRT) { return finish_call(machine, 2, 2, from_double(sqrt(as_double(machine->top)))); }
HANDLER(DABS) { return finish_call(machine, 2, 2, from_double(fabs(as_double(machine->top)))); }
HANDLER(IMIN) { return finish_call(machine, 2, 1, from_int(MINIMUM(as_int(peek(machine, 1)), as_int(machine->top)))); }
HANDLER(IMAX) { return finish_call(machine, 2, 1, from_int(MAXIMUM(as_int(peek(machine, 1)), as_int(machine->top)))); }
