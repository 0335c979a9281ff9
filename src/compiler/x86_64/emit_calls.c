// emit_calls.c: entering and leaving the method, and its calls to Java and to C.
//
// thread/x86_64/calling_convention.h and trampolines.h state the conventions.
#include "compiler/x86_64/emit.h"
#include "model/method.h"

static const Register java_argument_registers[INTEGER_ARGUMENT_COUNT] = INTEGER_ARGUMENT_REGISTERS;
static const Register c_argument_registers[INTEGER_ARGUMENT_COUNT] = {RDI, RSI, RDX, RCX, R8, R9};

#define C_CALLEE_SAVED (1u << RBX | 1u << RBP | 1u << R12 | 1u << R13 | 1u << R14)

// While parameters arrive, these hold no argument: the address of those on the stack, and a spare.
enum { STACK_PARAMETERS = RAX, PARAMETER_SPARE = R10 };

ArgumentCursor java_arguments(void) { return (ArgumentCursor){.integer_registers = java_argument_registers}; }
ArgumentCursor c_arguments(void) { return (ArgumentCursor){.integer_registers = c_argument_registers}; }

ArgumentCursor arguments_of(const Instruction *call) {
    return call->operation == IR_CALL_LEAF ? c_arguments() : java_arguments();
}

Location next_argument(ArgumentCursor *cursor, IrType type) {
    if (is_floating(type) && cursor->floats < FLOAT_ARGUMENT_COUNT) return XMM0 + (Location)cursor->floats++;
    if (!is_floating(type) && cursor->integers < INTEGER_ARGUMENT_COUNT)
        return cursor->integer_registers[cursor->integers++];
    return slot_location(cursor->slots++);
}

Operand trampoline_entry(Trampoline trampoline) {
    return at(THREAD_REGISTER, (int32_t)(offsetof(Thread, trampolines) + trampoline * sizeof(void *)));
}

void call_trampoline(Generator *generator, Trampoline trampoline) {
    x86_unary(&generator->assembler, X86_CALL, WIDTH_32, trampoline_entry(trampoline));
    generator->needs_frame = true;
}

void call_leaf(Generator *generator, const void *function) {
    Assembler *code = &generator->assembler;
    x86_op(code, X86_LOAD, WIDTH_64, RAX, THREAD_FIELD(runtime_functions));
    x86_unary(code, X86_CALL, WIDTH_32, at(RAX, (int32_t)(runtime_function_index(function) * sizeof(void *))));
    generator->needs_frame = true;
}

Flags emit_limit_test(Generator *generator) {
    x86_alu(&generator->assembler, ALU_CMP, WIDTH_64, RSP, THREAD_FIELD(stack_limit));
    return WHEN_BELOW;
}

static bool has_stack_parameters(const Generator *generator) {
    ArgumentCursor cursor = generator->machine.parameters;
    FOR_EACH_INSTRUCTION(generator->graph->blocks[0], instruction) {
        if (instruction->operation == IR_PARAMETER) next_argument(&cursor, instruction->type);
    }
    return cursor.slots > 0;
}

// A method that calls no other cannot recurse, and the stack has room for one such frame beyond its limit.
void emit_prologue(Generator *generator) {
    Assembler *code = &generator->assembler;
    generator->machine.parameters = java_arguments();
    if (generator->calls_java && generator->compilation->osr_bci == NOT_OSR) {
        switch_section(code);
        Label overflow = label_here(code);
        x86_unary(code, X86_JMP, WIDTH_32, trampoline_entry(TRAMPOLINE_STACK_CHECK));
        switch_section(code);
        x86_jump(code, emit_limit_test(generator), overflow);
    }
    if (has_stack_parameters(generator)) x86_op(code, X86_LEA, WIDTH_64, STACK_PARAMETERS, at(RSP, sizeof(void *)));
    x86_push_frame(code);
}

// For a value that other code has made.
static void receive(Generator *generator, Instruction *value, int reg) {
    if (value->type == IR_INT && lifetime_of(generator, value)->is_widened)
        x86_op(&generator->assembler, X86_LOAD, WIDTH_32, reg, in_register(reg));
    define(generator, value, reg);
}

void emit_parameter(Generator *generator, Instruction *parameter) {
    Location location = next_argument(&generator->machine.parameters, parameter->type);
    if (is_register(location)) {
        receive(generator, parameter, location);
    } else if (!is_dying(generator, parameter)) {
        Assembler *code = &generator->assembler;
        Width width = width_of(parameter->type);
        define_in_slot(generator, parameter);
        x86_op(code, X86_LOAD, width, PARAMETER_SPARE, at(STACK_PARAMETERS, location_operand(location).displacement));
        x86_op(code, X86_STORE, width, PARAMETER_SPARE, location_operand(slot_of(generator, parameter)));
    }
}

static int result_register(IrType type) { return is_floating(type) ? XMM0 : RESULT_REGISTER; }

void emit_return(Generator *generator, Instruction *instruction) {
    Instruction *result = instruction->input_count ? instruction->inputs[0] : NULL;
    if (result) copy_to(generator, result_register(result->type), result);
    x86_pop_frame(&generator->assembler);
    x86_return(&generator->assembler);
}

SlowPath slow_path_new(Generator *generator) {
    Label entry = new_label(&generator->assembler);
    return (SlowPath){entry, new_label(&generator->assembler)};
}

void slow_path_begin(Generator *generator, SlowPath path) {
    bind_label(&generator->assembler, path.done);
    switch_section(&generator->assembler);
    bind_label(&generator->assembler, path.entry);
}

void slow_path_end(Generator *generator, SlowPath path) {
    x86_jump(&generator->assembler, ALWAYS, path.done);
    switch_section(&generator->assembler);
}

void call_keeping_registers(Generator *generator, const Instruction *instruction, uint32_t function, uint32_t count,
                            int result) {
    Assembler *code = &generator->assembler;
    Operand argument = THREAD_FIELD(slow_path.arguments);
    for (uint32_t index = 0; index < count; index++, argument.displacement += sizeof(Value)) {
        const Instruction *value = instruction->inputs[index];
        store_value(generator, argument, location_of(generator, value), value,
                    result == NO_REGISTER ? 0 : register_bit(result));
    }
    call_trampoline(generator, TRAMPOLINE_SLOW_PATH);
    if (instruction->state) add_site(generator, describe_site(generator, instruction));
    x86_inline_byte(code, function);
    if (result != NO_REGISTER)
        x86_op(code, X86_LOAD, width_of(instruction->type), result, THREAD_FIELD(slow_path.result));
}

void emit_poll(Generator *generator, Instruction *poll) {
    Assembler *code = &generator->assembler;
    LoopTop *top = plan_of(generator, poll->block)->top;
    bool begins_loop = top && end_stretch(code, &top->test) && top->test.size == 0;

    SlowPath stop = slow_path_new(generator);
    x86_jump(code, emit_limit_test(generator), stop.entry);
    slow_path_begin(generator, stop);
    call_keeping_registers(generator, poll, SLOW_POLL, 0, NO_REGISTER);
    slow_path_end(generator, stop);
    if (begins_loop) *top = (LoopTop){stop.done, begin_stretch(code), ALWAYS};
}

static void emit_cold_runtime_call(Generator *generator, Instruction *call) {
    int result = call->type == IR_VOID ? NO_REGISTER : take_register(generator, GENERAL_REGISTERS, call);
    call_keeping_registers(generator, call, runtime_function_index(call->function), call->input_count, result);
    if (result != NO_REGISTER) define(generator, call, result);
}

static void pass_arguments(Generator *generator, const Instruction *call) {
    RegisterSet destroyed = call->operation == IR_CALL_LEAF ? ALL_REGISTERS & ~C_CALLEE_SAVED : ALL_REGISTERS;
    save_registers(generator, destroyed);
    bool is_java = call->operation == IR_CALL;
    if (is_java) add_move(generator, METHOD_REGISTER, call->inputs[0]);
    ArgumentCursor cursor = arguments_of(call);
    for (uint32_t index = is_java; index < call->input_count; index++)
        add_move(generator, next_argument(&cursor, call->inputs[index]->type), call->inputs[index]);
    emit_moves(generator, ~destroyed);
    forget_registers(generator, destroyed);
    generator->pinned = 0;
}

void emit_call(Generator *generator, Instruction *call) {
    if (!machine_destroys_registers(generator, call)) {
        emit_cold_runtime_call(generator, call);
        return;
    }

    Assembler *code = &generator->assembler;
    pass_arguments(generator, call);
    if (call->operation == IR_CALL) {
        x86_unary(code, X86_CALL, WIDTH_32, at(METHOD_REGISTER, offsetof(Method, entry)));
    } else if (call->operation == IR_CALL_RUNTIME) {
        x86_move_immediate(code, RAX, runtime_function_index(call->function));
        call_trampoline(generator, TRAMPOLINE_RUNTIME_CALL);
    } else {
        call_leaf(generator, call->function);
    }
    generator->needs_frame = true;
    if (call->operation != IR_CALL_LEAF) add_site(generator, describe_site(generator, call));
    if (call->type != IR_VOID) receive(generator, call, result_register(call->type));

    if (has_landing_pad(call)) {
        leave_for(generator, call->block->successors[1]);
        emit_jump(generator, call->block->successors[0]);
    }
}
