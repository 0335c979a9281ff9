#include "compiler/ir/fold.h"

#include "model/object.h"

#include <math.h>

static Range full_range(IrType type) {
    return type == IR_INT ? (Range){INT32_MIN, INT32_MAX} : (Range){INT64_MIN, INT64_MAX};
}

static int width_of(IrType type) { return type == IR_INT ? 32 : 64; }
static uint64_t unsigned_bits(IrType type, int64_t bits) { return type == IR_INT ? (uint32_t)bits : (uint64_t)bits; }

static Range range_of_load(const Instruction *load) {
    switch (load->access.type) {
    case MEMORY_BYTE: return (Range){INT8_MIN, INT8_MAX};
    case MEMORY_UNSIGNED_BYTE: return (Range){0, UINT8_MAX};
    case MEMORY_SHORT: return (Range){INT16_MIN, INT16_MAX};
    case MEMORY_CHAR: return (Range){0, UINT16_MAX};
    default: return is_array_length(load) ? (Range){0, ARRAY_MAX_LENGTH} : full_range(load->type);
    }
}

static Range range_within(const Instruction *value, int depth);

static Range range_of_binary(const Instruction *value, int depth) {
    Range full = full_range(value->type);
    Range left = range_within(value->inputs[0], depth), right = range_within(value->inputs[1], depth), result;
    int distance = right.low == right.high ? (int)(right.low & (width_of(value->type) - 1)) : 0;
    switch (value->operation) {
    case IR_AND:
        if (left.low < 0 && right.low < 0) return full;
        return (Range){0, MINIMUM(left.low < 0 ? full.high : left.high, right.low < 0 ? full.high : right.high)};
    case IR_OR:
    case IR_XOR:
        if (left.low < 0 || right.low < 0) return full;
        return (Range){0, (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)(left.high | right.high | 1)))};
    case IR_ADD:
        if (__builtin_add_overflow(left.low, right.low, &result.low) ||
            __builtin_add_overflow(left.high, right.high, &result.high))
            return full;
        return result.low < full.low || result.high > full.high ? full : result;
    case IR_SHIFT_RIGHT: return distance ? (Range){left.low >> distance, left.high >> distance} : full;
    default:
        if (left.low >= 0) return (Range){0, left.high >> distance};
        return distance ? (Range){0, (int64_t)(unsigned_bits(value->type, -1) >> distance)} : full;
    }
}

static Range range_within(const Instruction *value, int depth) {
    if (is_constant(value)) return (Range){value->bits, value->bits};
    Range full = full_range(value->type);
    if (depth-- == 0) return full;
    switch (value->operation) {
    case IR_LOAD: return range_of_load(value);
    case IR_EXTEND_BYTE: return (Range){INT8_MIN, INT8_MAX};
    case IR_EXTEND_SHORT: return (Range){INT16_MIN, INT16_MAX};
    case IR_ZERO_EXTEND: return (Range){0, UINT32_MAX};
    case IR_IS_SUBTYPE:
    case IR_COMPARE_AND_SET: return (Range){0, 1};
    case IR_COUNT_ONES:
    case IR_COUNT_LEADING_ZEROS:
    case IR_COUNT_TRAILING_ZEROS: return (Range){0, 64};
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_ADD:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED: return range_of_binary(value, depth);
    case IR_CONVERT: {
        if (is_floating(value->inputs[0]->type)) return full;
        Range range = range_within(value->inputs[0], depth);
        return range.low < full.low || range.high > full.high ? full : range;
    }
    case IR_SELECT: {
        Range first = range_within(value->inputs[2], depth), second = range_within(value->inputs[3], depth);
        return (Range){MINIMUM(first.low, second.low), MAXIMUM(first.high, second.high)};
    }
    default: return full;
    }
}

Range range_of(const Instruction *value) { return range_within(value, 3); }

static double floating_value(const Instruction *constant) {
    Value value = {.j = constant->bits};
    return constant->type == IR_FLOAT ? value.f : value.d;
}

Instruction *graph_floating_constant(Graph *graph, IrType type, double value) {
    return graph_constant(graph, type, type == IR_FLOAT ? (Value){.f = (float)value}.i : (Value){.d = value}.j);
}

// ---- Tests ----

static Verdict verdict_of(bool holds) { return holds ? ALWAYS : NEVER; }

// These three take the even relations.
static Verdict verdict_of_floats(Relation relation, double left, double right) {
    return verdict_of(relation == IF_EQUAL ? left == right : relation == IF_LESS ? left < right : left > right);
}

static Verdict verdict_of_references(const Instruction *left, const Instruction *right) {
    if (left == right) return ALWAYS;
    if (is_literal(left) && is_literal(right)) return NEVER;
    if (is_constant(right) && (left->flags & IS_NON_NULL)) return NEVER;
    return are_distinct_objects(left, right) ? NEVER : SOMETIMES;
}

static Verdict verdict_of_integers(Relation relation, const Instruction *left, const Instruction *right) {
    if (relation == IF_NO_BITS)
        return is_constant(left) && is_constant(right) ? verdict_of(!(left->bits & right->bits)) : SOMETIMES;
    if (left == right) return verdict_of(relation == IF_EQUAL);
    if (left->operation == IR_SYMBOL && is_literal(right)) return relation == IF_EQUAL ? NEVER : SOMETIMES;

    bool is_swapped = relation == IF_GREATER || relation == IF_ABOVE;
    Range lower = range_of(is_swapped ? right : left), upper = range_of(is_swapped ? left : right);
    if (relation == IF_EQUAL) {
        if (lower.high < upper.low || upper.high < lower.low) return NEVER;
        return lower.low == lower.high && upper.low == upper.high ? ALWAYS : SOMETIMES;
    }
    if (relation >= IF_BELOW && (lower.low < 0 || upper.low < 0)) {
        if (lower.high < 0 && upper.low >= 0) return NEVER;
        return upper.low == 0 && upper.high == 0 ? NEVER : SOMETIMES;
    }
    return lower.high < upper.low ? ALWAYS : lower.low >= upper.high ? NEVER : SOMETIMES;
}

// A range would not show that a choice between -1 and 1 is never 0.
static bool selects_neither(const Instruction *value, const Instruction *constant) {
    if (value->operation != IR_SELECT || is_floating(value->type) || !is_constant(constant)) return false;
    const Instruction *first = value->inputs[2], *second = value->inputs[3];
    return is_constant(first) && is_constant(second) && first != constant && second != constant;
}

Verdict test_verdict(Test test) {
    Relation even = test.relation & ~1u;
    if (test.relation <= IF_NOT_EQUAL && selects_neither(test.left, test.right))
        return verdict_of(test.relation != even);
    Verdict verdict;
    if (is_floating(test.left->type)) {
        if (!is_constant(test.left) || !is_constant(test.right)) return SOMETIMES;
        double left = floating_value(test.left), right = floating_value(test.right);
        if (isunordered(left, right)) return verdict_of(test.holds_if_unordered);
        verdict = verdict_of_floats(even, left, right);
    } else if (test.left->type == IR_REFERENCE) {
        verdict = verdict_of_references(test.left, test.right);
    } else {
        verdict = verdict_of_integers(even, test.left, test.right);
    }
    return verdict == SOMETIMES || even == test.relation ? verdict : verdict_of(verdict == NEVER);
}

// Whether the value is -1, 0 or 1, as one integer is less than, equal to or greater than another.
static bool is_order(const Instruction *value) {
    if (value->operation != IR_SELECT || value->condition != IF_LESS || is_floating(value->inputs[0]->type))
        return false;
    const Instruction *rest = value->inputs[3];
    return is_constant_of(value->inputs[2], -1) && rest->operation == IR_SELECT && rest->condition == IF_GREATER &&
           rest->inputs[0] == value->inputs[0] && rest->inputs[1] == value->inputs[1] &&
           is_constant_of(rest->inputs[2], 1) && is_constant_of(rest->inputs[3], 0);
}

Test test_simplified(Test test) {
    if (is_literal(test.left) && !is_literal(test.right))
        test = (Test){condition_swapped(test.relation), test.right, test.left, test.holds_if_unordered};
    Instruction *left = test.left;
    if (!is_constant(test.right) || is_floating(left->type)) return test;

    if (left->operation == IR_AND && test.right->bits == 0 && test.relation <= IF_NOT_EQUAL) {
        if (is_constant_of(left->inputs[1], 1) && left->inputs[0]->operation == IR_SELECT) return test;
        return test_of(left->inputs[0], test.relation == IF_EQUAL ? IF_NO_BITS : IF_ANY_BITS, left->inputs[1]);
    }
    bool asks_for_bit = left->operation == IR_AND && left->inputs[1] == test.right && test.relation <= IF_NOT_EQUAL &&
                        __builtin_popcountll((uint64_t)test.right->bits) == 1;
    if (asks_for_bit) return test_of(left->inputs[0], test.relation == IF_EQUAL ? IF_ANY_BITS : IF_NO_BITS, test.right);
    if (is_order(left) && test.right->bits == 0 && test.relation < IF_BELOW)
        return test_of(left->inputs[0], test.relation, left->inputs[1]);
    // A test of an object must go on naming it: that is how passes know which loads may depend on the test.
    if (left->operation == IR_SELECT && left->type != IR_REFERENCE) {
        Verdict first = test_verdict(test_of(left->inputs[2], test.relation, test.right));
        Verdict second = test_verdict(test_of(left->inputs[3], test.relation, test.right));
        if (first == ALWAYS && second == NEVER) return test_in(left);
        if (first == NEVER && second == ALWAYS) return test_negated(test_in(left));
    }
    return test;
}

// ---- Arithmetic ----

static Instruction *evaluate_integers(Graph *graph, Operation operation, IrType type, int64_t left, int64_t right) {
    int width = width_of(type), distance = (int)(right & (width - 1));
    uint64_t a = unsigned_bits(type, left), b = (uint64_t)right, result;
    switch (operation) {
    case IR_ADD: result = a + b; break;
    case IR_SUBTRACT: result = a - b; break;
    case IR_MULTIPLY: result = a * b; break;
    case IR_MULTIPLY_HIGH: result = (uint64_t)((__int128)left * right >> 64); break;
    case IR_AND: result = a & b; break;
    case IR_OR: result = a | b; break;
    case IR_XOR: result = a ^ b; break;
    case IR_SHIFT_LEFT: result = a << distance; break;
    case IR_SHIFT_RIGHT: result = (uint64_t)(left >> distance); break;
    case IR_SHIFT_RIGHT_UNSIGNED: result = a >> distance; break;
    case IR_ROTATE_LEFT: result = a << distance | a >> (-distance & (width - 1)); break;
    case IR_DIVIDE:
    case IR_REMAINDER:
        if (right == 0) return NULL;
        if (operation == IR_DIVIDE)
            result = right == -1 ? -a : (uint64_t)(left / right);
        else
            result = right == -1 ? 0 : (uint64_t)(left % right);
        break;
    default: return NULL;
    }
    return graph_constant(graph, type, (int64_t)result);
}

// A double has more than twice a float's precision, so rounding twice gives the float that rounding once would.
static Instruction *evaluate_floats(Graph *graph, Operation operation, IrType type, double left, double right) {
    switch (operation) {
    case IR_ADD: return graph_floating_constant(graph, type, left + right);
    case IR_SUBTRACT: return graph_floating_constant(graph, type, left - right);
    case IR_MULTIPLY: return graph_floating_constant(graph, type, left * right);
    case IR_FLOAT_DIVIDE: return graph_floating_constant(graph, type, left / right);
    default: return NULL;
    }
}

static Instruction *rewrite(Graph *graph, Instruction *instruction, Operation operation, Instruction *left,
                            Instruction *right) {
    instruction->operation = operation;
    instruction->inputs[0] = left;
    instruction->inputs[1] = right;
    return fold(graph, instruction);
}

static bool has_constant_operand(const Instruction *value, Operation operation) {
    return value->operation == operation && is_constant(value->inputs[1]);
}

static Instruction *fold_with_constant(Graph *graph, Instruction *instruction, Instruction *left, Instruction *right) {
    Operation operation = instruction->operation;
    IrType type = instruction->type;
    int64_t bits = right->bits;
    if (has_property(instruction, IS_COMMUTATIVE) && operation != IR_MULTIPLY_HIGH &&
        has_constant_operand(left, operation))
        return rewrite(graph, instruction, operation, left->inputs[0],
                       evaluate_integers(graph, operation, type, left->inputs[1]->bits, bits));

    switch (operation) {
    case IR_ADD:
    case IR_XOR: return bits == 0 ? left : NULL;
    case IR_OR: return bits == 0 ? left : bits == -1 ? right : NULL;
    case IR_SUBTRACT:
        return rewrite(graph, instruction, IR_ADD, left, evaluate_integers(graph, IR_SUBTRACT, type, 0, bits));
    case IR_MULTIPLY:
        if (bits == 0) return right;
        if (bits < 0 || (bits & (bits - 1))) return NULL;
        return rewrite(graph, instruction, IR_SHIFT_LEFT, left,
                       graph_constant(graph, IR_INT, __builtin_ctzll((uint64_t)bits)));
    case IR_DIVIDE:
    case IR_REMAINDER:
        if (bits <= 0 || (bits & (bits - 1)) || (bits > 1 && range_of(left).low < 0)) return NULL;
        if (operation == IR_REMAINDER)
            return rewrite(graph, instruction, IR_AND, left, graph_constant(graph, type, bits - 1));
        return rewrite(graph, instruction, IR_SHIFT_RIGHT, left,
                       graph_constant(graph, IR_INT, __builtin_ctzll((uint64_t)bits)));
    case IR_AND: {
        if (bits == 0) return right;
        if (left->operation == IR_EXTEND_BYTE && bits == (uint8_t)bits)
            return rewrite(graph, instruction, IR_AND, left->inputs[0], right);
        Range range = range_of(left);
        bool is_low_mask = ((uint64_t)bits & ((uint64_t)bits + 1)) == 0;
        return bits == -1 || (is_low_mask && range.low >= 0 && range.high <= bits) ? left : NULL;
    }
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED:
    case IR_ROTATE_LEFT:
        instruction->inputs[1] = graph_constant(graph, IR_INT, bits & (width_of(type) - 1));
        return instruction->inputs[1]->bits == 0 ? left : NULL;
    default: return NULL;
    }
}

static bool is_rotation(const Instruction *up, const Instruction *down) {
    return has_constant_operand(up, IR_SHIFT_LEFT) && has_constant_operand(down, IR_SHIFT_RIGHT_UNSIGNED) &&
           up->inputs[0] == down->inputs[0] && up->inputs[1]->bits + down->inputs[1]->bits == width_of(up->type);
}

static Instruction *fold_binary(Graph *graph, Instruction *instruction) {
    Operation operation = instruction->operation;
    IrType type = instruction->type;
    Instruction *left = instruction->inputs[0], *right = instruction->inputs[1];
    if (is_constant(left) && is_constant(right))
        return is_floating(type) ? evaluate_floats(graph, operation, type, floating_value(left), floating_value(right))
                                 : evaluate_integers(graph, operation, type, left->bits, right->bits);
    if (is_constant(left) && has_property(instruction, IS_COMMUTATIVE))
        return rewrite(graph, instruction, operation, right, left);
    if (is_floating(type)) return NULL;
    if (is_constant(right)) return fold_with_constant(graph, instruction, left, right);

    switch (operation) {
    case IR_AND: return left == right ? left : NULL;
    case IR_OR:
        if (is_rotation(left, right))
            return rewrite(graph, instruction, IR_ROTATE_LEFT, left->inputs[0], left->inputs[1]);
        if (is_rotation(right, left))
            return rewrite(graph, instruction, IR_ROTATE_LEFT, right->inputs[0], right->inputs[1]);
        return left == right ? left : NULL;
    case IR_SUBTRACT:
        if (left->operation == IR_ADD && left->inputs[0] == right) return left->inputs[1];
        if (left->operation == IR_ADD && left->inputs[1] == right) return left->inputs[0];
        return left == right ? graph_constant(graph, type, 0) : NULL;
    case IR_XOR: return left == right ? graph_constant(graph, type, 0) : NULL;
    default: return NULL;
    }
}

static Instruction *evaluate_conversion(Graph *graph, IrType type, const Instruction *value) {
    if (!is_floating(value->type)) {
        if (!is_floating(type)) return graph_constant(graph, type, value->bits);
        return graph_floating_constant(graph, type, type == IR_FLOAT ? (float)value->bits : (double)value->bits);
    }
    double number = floating_value(value);
    if (is_floating(type)) return graph_floating_constant(graph, type, number);
    Range range = full_range(type);
    if (isnan(number)) return graph_constant(graph, type, 0);
    if (number >= (double)range.high) return graph_constant(graph, type, range.high);
    return graph_constant(graph, type, number <= (double)range.low ? range.low : (int64_t)number);
}

static Instruction *evaluate_unary(Graph *graph, Operation operation, IrType type, const Instruction *value) {
    uint64_t bits = unsigned_bits(value->type, value->bits), sign = UINT64_C(1) << (type == IR_FLOAT ? 31 : 63);
    int width = width_of(value->type);
    switch (operation) {
    case IR_NEGATE: return graph_constant(graph, type, (int64_t)(is_floating(type) ? bits ^ sign : -bits));
    case IR_ABSOLUTE: return graph_constant(graph, type, (int64_t)(bits & ~sign));
    case IR_CONVERT: return evaluate_conversion(graph, type, value);
    case IR_REINTERPRET:
    case IR_ZERO_EXTEND: return graph_constant(graph, type, (int64_t)bits);
    case IR_EXTEND_BYTE: return graph_constant(graph, type, (int8_t)bits);
    case IR_EXTEND_SHORT: return graph_constant(graph, type, (int16_t)bits);
    case IR_COUNT_ONES: return graph_constant(graph, type, __builtin_popcountll(bits));
    case IR_COUNT_LEADING_ZEROS: return graph_constant(graph, type, bits ? __builtin_clzll(bits) + width - 64 : width);
    case IR_COUNT_TRAILING_ZEROS: return graph_constant(graph, type, bits ? __builtin_ctzll(bits) : width);
    default: return NULL;
    }
}

static bool lies_within(const Instruction *value, int64_t low, int64_t high) {
    Range range = range_of(value);
    return range.low >= low && range.high <= high;
}

static Instruction *fold_unary(Graph *graph, Instruction *instruction) {
    Instruction *value = instruction->inputs[0];
    if (is_constant(value)) return evaluate_unary(graph, instruction->operation, instruction->type, value);
    switch (instruction->operation) {
    case IR_EXTEND_BYTE: return lies_within(value, INT8_MIN, INT8_MAX) ? value : NULL;
    case IR_EXTEND_SHORT: return lies_within(value, INT16_MIN, INT16_MAX) ? value : NULL;
    case IR_NEGATE:
    case IR_REINTERPRET: return value->operation == instruction->operation ? value->inputs[0] : NULL;
    case IR_CONVERT: {
        bool is_widened = value->operation == IR_CONVERT || value->operation == IR_ZERO_EXTEND;
        bool is_round_trip =
            is_widened && instruction->type == IR_INT && value->type == IR_LONG && value->inputs[0]->type == IR_INT;
        return is_round_trip ? value->inputs[0] : NULL;
    }
    default: return NULL;
    }
}

static Instruction *fold_select(Instruction *select) {
    set_test(select, test_simplified(test_in(select)));
    Verdict verdict = test_verdict(test_in(select));
    if (verdict == ALWAYS || select->inputs[2] == select->inputs[3]) return select->inputs[2];
    return verdict == NEVER ? select->inputs[3] : NULL;
}

Instruction *fold(Graph *graph, Instruction *instruction) {
    Operation operation = instruction->operation;
    if (operation == IR_SELECT) return fold_select(instruction);
    if (operation < IR_ADD || operation > IR_SELECT || operation == IR_FUSED_MULTIPLY_ADD) return NULL;
    return instruction->input_count == 1 ? fold_unary(graph, instruction) : fold_binary(graph, instruction);
}
