// emit_float.c: arithmetic, conversions and comparisons of floats and doubles, with AVX or with SSE2 alone.
#include "compiler/x86_64/emit.h"

enum { ROUND_WITHOUT_EXCEPTIONS = 8 };

static void emit_binary(Generator *generator, Instruction *instruction, Encoding encoding, Instruction *left,
                        Operand right) {
    int source, result;
    if (generator->assembler.has_avx) {
        source = use_register(generator, left);
        result = define_anywhere(generator, instruction);
    } else {
        source = result = use_changeable(generator, left, instruction);
        define(generator, instruction, result);
    }
    x86_sse(&generator->assembler, encoding, WIDTH_32, result, source, right);
}

// These instructions merge their result into a register. Naming the input for that adds no dependence.
static void emit_unary(Generator *generator, Instruction *instruction, Encoding encoding) {
    Instruction *value = instruction->inputs[0];
    emit_binary(generator, instruction, encoding, value, in_register(use_register(generator, value)));
}

static void emit_fused_multiply_add(Generator *generator, Instruction *instruction) {
    int left = use_register(generator, instruction->inputs[0]);
    Operand right = use_operand(generator, instruction->inputs[1]);
    int sum = use_changeable(generator, instruction->inputs[2], instruction);
    x86_vex(&generator->assembler, X86_FMADD231, width_of(instruction->type), sum, left, right);
    define(generator, instruction, sum);
}

void emit_float_arithmetic(Generator *generator, Instruction *instruction) {
    IrType type = instruction->type;
    Instruction *left = instruction->inputs[0];
    uint64_t sign = UINT64_C(1) << (type == IR_FLOAT ? 31 : 63);
    Encoding encoding;
    switch (instruction->operation) {
    case IR_ADD: encoding = X86_FADD; break;
    case IR_SUBTRACT: encoding = X86_FSUB; break;
    case IR_MULTIPLY: encoding = X86_FMUL; break;
    case IR_FLOAT_DIVIDE: encoding = X86_FDIV; break;
    case IR_NEGATE:
        emit_binary(generator, instruction, X86_XORPS, left, pooled_constant(generator, sign, true));
        return;
    case IR_ABSOLUTE:
        emit_binary(generator, instruction, X86_ANDPS, left, pooled_constant(generator, sign - 1, true));
        return;
    case IR_SQUARE_ROOT: emit_unary(generator, instruction, scalar(X86_SQRT, type)); return;
    case IR_ROUND:
        emit_unary(generator, instruction, type == IR_FLOAT ? X86_ROUNDSS : X86_ROUNDSD);
        _Static_assert(ROUND_TO_EVEN == 0 && ROUND_DOWN == 1 && ROUND_UP == 2, "as the processor numbers them");
        x86_immediate8(&generator->assembler, (int)instruction->index | ROUND_WITHOUT_EXCEPTIONS);
        return;
    default: emit_fused_multiply_add(generator, instruction); return;
    }
    emit_binary(generator, instruction, scalar(encoding, type), left, use_operand(generator, instruction->inputs[1]));
}

// The processor gives its second operand if both are zero or either is a NaN, so it is asked both ways round. Or-ing
// the answers keeps a NaN and prefers the negative zero; for a maximum they are and-ed, and NaN is put back by a mask.
void emit_extrema(Assembler *code, bool is_maximum, IrType type, unsigned length, ExtremumRegisters registers) {
    enum { IS_UNORDERED = 3 };
    unsigned form = length | (type == IR_DOUBLE ? PREFIX_66 : 0), choose = (is_maximum ? X86_FMAX : X86_FMIN) | form;
    int one = registers.spare, other = SCRATCH_FLOAT_REGISTER;
    x86_packed(code, choose, one, registers.left, in_register(registers.right));
    x86_packed(code, choose, other, registers.right, in_register(registers.left));
    if (is_maximum) {
        x86_packed(code, X86_ANDPS | form, one, one, in_register(other));
        x86_packed(code, X86_FCOMPARE | form, other, registers.left, in_register(registers.right));
        x86_immediate8(code, IS_UNORDERED);
    }
    x86_packed(code, X86_ORPS | form, registers.result, one, in_register(other));
}

void emit_float_extremum(Generator *generator, Instruction *instruction) {
    ExtremumRegisters registers = {.left = use_register(generator, instruction->inputs[0])};
    registers.right = use_register(generator, instruction->inputs[1]);
    registers.spare = take_register(generator, FLOAT_REGISTERS, instruction);
    registers.result = define_anywhere(generator, instruction);
    emit_extrema(&generator->assembler, instruction->operation == IR_FLOAT_MAXIMUM, instruction->type, 0, registers);
}

void emit_float_blend(Generator *generator, Instruction *select) {
    // AVX's predicates, by relation: one that fails for NaN, and one that holds.
    static const uint8_t predicates[][2] = {
        [IF_EQUAL] = {0x00, 0x08},   [IF_NOT_EQUAL] = {0x0c, 0x04},     [IF_LESS] = {0x01, 0x09},
        [IF_GREATER] = {0x0e, 0x06}, [IF_LESS_OR_EQUAL] = {0x02, 0x0a}, [IF_GREATER_OR_EQUAL] = {0x0d, 0x05}};
    Assembler *code = &generator->assembler;
    int inputs[4], mask = SCRATCH_FLOAT_REGISTER;
    for (size_t index = 0; index < COUNT_OF(inputs); index++)
        inputs[index] = use_register(generator, select->inputs[index]);
    int result = define_anywhere(generator, select);
    x86_sse(code, scalar(X86_FCOMPARE, select->type), WIDTH_32, mask, inputs[0], in_register(inputs[1]));
    x86_immediate8(code, predicates[select->condition][(select->flags & HOLDS_IF_UNORDERED) != 0]);
    x86_sse(code, select->type == IR_FLOAT ? X86_BLENDVPS : X86_BLENDVPD, WIDTH_32, result, inputs[3],
            in_register(inputs[2]));
    x86_immediate8(code, (mask - XMM0) << 4);
}

static void compare(Assembler *code, IrType type, int left, Operand right) {
    x86_sse(code, type == IR_FLOAT ? X86_UCOMISS : X86_UCOMISD, WIDTH_32, left, NO_REGISTER, right);
}

// The processor gives MIN_VALUE for everything out of range, where Java wants 0 for NaN and MAX_VALUE above.
static void emit_truncation(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    IrType type = instruction->inputs[0]->type;
    Width width = width_of(instruction->type);
    int value = use_register(generator, instruction->inputs[0]), result = define_anywhere(generator, instruction);
    SlowPath saturate = slow_path_new(generator);
    x86_sse(code, scalar(X86_TRUNCATE, type), width, result, NO_REGISTER, in_register(value));
    x86_alu_immediate(code, ALU_CMP, width, in_register(result), 1);
    x86_jump(code, WHEN_OVERFLOW, saturate.entry);

    slow_path_begin(generator, saturate);
    Label not_a_number = new_label(code);
    compare(code, type, value, pooled_constant(generator, 0, false));
    x86_jump(code, WHEN_PARITY, not_a_number);
    x86_jump(code, WHEN_BELOW, saturate.done);
    x86_unary(code, X86_NOT, width, in_register(result));
    x86_jump(code, ALWAYS, saturate.done);
    bind_label(code, not_a_number);
    x86_zero(code, result);
    slow_path_end(generator, saturate);
}

void emit_float_conversion(Generator *generator, Instruction *instruction) {
    Instruction *value = instruction->inputs[0];
    if (!is_floating(instruction->type)) {
        emit_truncation(generator, instruction);
    } else if (is_floating(value->type)) {
        emit_unary(generator, instruction, scalar(X86_TO_OTHER_PRECISION, value->type));
    } else {
        Operand operand = use_operand(generator, value);
        int result = define_anywhere(generator, instruction);
        x86_zero(&generator->assembler, result);  // Or the conversion would wait for the register's last value.
        x86_sse(&generator->assembler, scalar(X86_FROM_INTEGER, instruction->type), width_of(value->type), result,
                result, operand);
    }
}

void emit_reinterpret(Generator *generator, Instruction *instruction) {
    int value = use_register(generator, instruction->inputs[0]);
    machine_move(generator, define_anywhere(generator, instruction), value, instruction);
}

// An unordered comparison sets the flags of both "below" and "equal". So "above" excludes NaN and "below" includes it,
// and the operands are swapped to whichever is wanted.
Flags emit_float_comparison(Generator *generator, const Instruction *comparison) {
    Assembler *code = &generator->assembler;
    Relation relation = comparison->condition;
    bool if_unordered = comparison->flags & HOLDS_IF_UNORDERED, is_equality = relation <= IF_NOT_EQUAL;
    bool swaps = !is_equality && (relation == IF_LESS || relation == IF_LESS_OR_EQUAL) != if_unordered;
    int left = use_register(generator, comparison->inputs[swaps]);
    compare(code, comparison->inputs[0]->type, left, use_operand(generator, comparison->inputs[!swaps]));
    if (relation == IF_LESS || relation == IF_GREATER) return if_unordered ? WHEN_BELOW : WHEN_ABOVE;
    if (!is_equality) return if_unordered ? WHEN_BELOW_OR_EQUAL : WHEN_ABOVE_OR_EQUAL;

    if ((relation == IF_EQUAL) != if_unordered) {
        SlowPath make_unequal = slow_path_new(generator);
        x86_jump(code, WHEN_PARITY, make_unequal.entry);
        slow_path_begin(generator, make_unequal);
        x86_op(code, X86_TEST, WIDTH_64, RSP, in_register(RSP));
        slow_path_end(generator, make_unequal);
    }
    return relation == IF_EQUAL ? WHEN_EQUAL : WHEN_NOT_EQUAL;
}
