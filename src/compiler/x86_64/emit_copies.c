// emit_copies.c: COPY, as two moves if its size is a small constant, and else as a call of leaves/x86_64/moves.h.
#include "compiler/leaves/x86_64/moves.h"
#include "compiler/x86_64/emit.h"

enum { SOURCE = 0, DESTINATION = 2, COUNT = 4 };  // Each array's index follows it.
enum { VECTOR_SIZE = 16, MAX_SIZE_IN_LINE = 2 * VECTOR_SIZE };

#define ROUTINE_REGISTERS (1u << RSI | 1u << RDI | 1u << RCX | 1u << RAX | 1u << RDX)

static Operand use_first_element(Generator *generator, const Instruction *copy, int array) {
    return use_address(generator, &(Instruction){.inputs = copy->inputs + array, .access = copy->access});
}

static void move_piece(Assembler *code, int size, int reg, Operand operand, bool is_store) {
    if (size == VECTOR_SIZE)
        x86_sse(code, is_store ? X86_MOVUPS_STORE : X86_MOVUPS_LOAD, WIDTH_32, reg, NO_REGISTER, operand);
    else
        x86_op(code, is_store ? X86_STORE : X86_LOAD, (Width)__builtin_ctz((unsigned)size), reg, operand);
}

// The first piece and the last, which may overlap. Both are read before either is written.
static void emit_short_copy(Generator *generator, const Instruction *copy, int size) {
    int piece = MINIMUM(1 << (31 - __builtin_clz((unsigned)size)), VECTOR_SIZE), count = piece == size ? 1 : 2;
    Operand places[] = {use_first_element(generator, copy, SOURCE), use_first_element(generator, copy, DESTINATION)};
    int registers[2];
    for (int index = 0; index < count; index++)
        registers[index] = take_register(generator, piece == VECTOR_SIZE ? FLOAT_REGISTERS : GENERAL_REGISTERS, NULL);
    for (int is_store = false; is_store <= true; is_store++)
        for (int index = 0; index < count; index++, places[is_store].displacement += size - piece)
            move_piece(&generator->assembler, piece, registers[index], places[is_store], is_store);
}

static const void *routine_for(const Instruction *copy) {
    if (copy->flags & IS_TO_BLANK_BYTES) return move_to_blank_bytes;
    return copy->access.scale == WIDTH_64 ? move_wide_elements : move_elements;
}

void emit_copy(Generator *generator, Instruction *copy) {
    Assembler *code = &generator->assembler;
    Instruction *count = copy->inputs[COUNT];
    if (is_constant(count) && count->bits >= 0 && count->bits <= MAX_SIZE_IN_LINE >> copy->access.scale) {
        if (count->bits) emit_short_copy(generator, copy, (int)count->bits << copy->access.scale);
        return;
    }
    reserve_registers(generator, ROUTINE_REGISTERS);
    save_registers(generator, FLOAT_REGISTERS);
    forget_registers(generator, FLOAT_REGISTERS);
    x86_op(code, X86_LEA, WIDTH_64, RSI, use_first_element(generator, copy, SOURCE));
    x86_op(code, X86_LEA, WIDTH_64, RDI, use_first_element(generator, copy, DESTINATION));
    copy_to(generator, RCX, count);
    if (copy->access.scale) x86_shift_immediate(code, SHIFT_LEFT, WIDTH_64, RCX, copy->access.scale);
    call_leaf(generator, routine_for(copy));
}
