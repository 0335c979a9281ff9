// emit_profile.c: the updates by which quick code fills its profile. They are built for size, as quick code is
// plentiful.
#include "compiler/x86_64/emit.h"

// The class profiler's arguments, in the registers that the allocator takes last.
enum { PROFILE_REGISTER = R14, CLASS_REGISTER = R13 };

void emit_count_down(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    SlowPath hot = slow_path_new(generator);
    x86_alu_immediate(code, ALU_SUB, WIDTH_32, use_address(generator, instruction),
                      (int32_t)instruction->inputs[2]->bits);
    x86_jump(code, WHEN_SIGN, hot.entry);

    slow_path_begin(generator, hot);
    call_keeping_registers(generator, instruction, instruction->flags & IS_BACK_EDGE ? SLOW_HOT_LOOP : SLOW_HOT_METHOD,
                           0, NO_REGISTER);
    slow_path_end(generator, hot);
}

// type_profile_add, as a subroutine. It steps PROFILE_REGISTER along the rows, and after the last it finds
// other_count where a row would have its class.
static Label emit_class_profiler(Generator *generator) {
    enum { ROW_SIZE = sizeof(((TypeProfile *)NULL)->rows[0]), COUNT_OFFSET = offsetof(TypeProfile, rows[0].count) };
    _Static_assert(offsetof(TypeProfile, other_count) == PROFILED_CLASSES * ROW_SIZE, "it follows the rows");

    Assembler *code = &generator->assembler;
    Operand row = at(PROFILE_REGISTER, 0);
    Label claim = new_label(code), count = new_label(code);
    switch_section(code);
    Label start = label_here(code);
    for (int index = 0; index < PROFILED_CLASSES; index++) {
        x86_alu(code, ALU_CMP, WIDTH_32, CLASS_REGISTER, row);
        x86_jump(code, WHEN_EQUAL, count);
        x86_alu_immediate(code, ALU_CMP, WIDTH_32, row, 0);
        x86_jump(code, WHEN_EQUAL, claim);
        x86_alu_immediate(code, ALU_ADD, WIDTH_32, in_register(PROFILE_REGISTER), ROW_SIZE);
    }
    x86_unary(code, X86_INC, WIDTH_32, row);
    x86_return(code);
    bind_label(code, claim);
    x86_op(code, X86_STORE, WIDTH_32, CLASS_REGISTER, row);
    bind_label(code, count);
    x86_unary(code, X86_INC, WIDTH_32, at(PROFILE_REGISTER, COUNT_OFFSET));
    x86_return(code);
    switch_section(code);
    return start;
}

// Updates an ArgumentProfile. CLASS_REGISTER arrives holding the object, or null.
static Label emit_argument_profiler(Generator *generator) {
    Assembler *code = &generator->assembler;
    Operand cell = at(PROFILE_REGISTER, 0);
    Label store = new_label(code), done = new_label(code);
    switch_section(code);
    Label start = label_here(code);
    x86_alu_immediate(code, ALU_CMP, WIDTH_64, in_register(CLASS_REGISTER), 0);
    x86_jump(code, WHEN_EQUAL, done);
    x86_alu_immediate(code, ALU_CMP, WIDTH_32, cell, MIXED_CLASSES);
    x86_jump(code, WHEN_EQUAL, done);
    x86_op(code, X86_LOAD, WIDTH_32, CLASS_REGISTER, at(CLASS_REGISTER, offsetof(Object, class_address)));
    x86_jump(code, WHEN_BELOW, store);  // The cell is still 0.
    x86_alu(code, ALU_CMP, WIDTH_32, CLASS_REGISTER, cell);
    x86_jump(code, WHEN_EQUAL, done);
    x86_move_immediate(code, CLASS_REGISTER, MIXED_CLASSES);
    bind_label(code, store);
    x86_op(code, X86_STORE, WIDTH_32, CLASS_REGISTER, cell);
    bind_label(code, done);
    x86_return(code);
    switch_section(code);
    return start;
}

void emit_class_profile(Generator *generator, Instruction *instruction) {
    bool is_argument = instruction->inputs[2]->type == IR_REFERENCE;
    Label *profiler = is_argument ? &generator->machine.argument_profiler : &generator->machine.class_profiler;
    if (!*profiler) *profiler = is_argument ? emit_argument_profiler(generator) : emit_class_profiler(generator);
    reserve_registers(generator, register_bit(PROFILE_REGISTER) | register_bit(CLASS_REGISTER));
    copy_to(generator, CLASS_REGISTER, instruction->inputs[2]);
    x86_move_address(&generator->assembler, PROFILE_REGISTER, use_address(generator, instruction));
    x86_call_label(&generator->assembler, *profiler);
}
