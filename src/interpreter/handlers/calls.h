// calls.h: handlers for calls and returns. The byte of an invoke is the callee's argument_slots.
#pragma once

#include "interpreter/calls.h"
#include "interpreter/linkers.h"
#include "interpreter/machine.h"
#include "interpreter/native_call.h"
#include "interpreter/observation.h"
#include "runtime/monitor.h"
#include "runtime/resolve.h"

// Spills the top operand, so that all arguments are in memory, and returns the first.
static ALWAYS_INLINE Value *arguments_of_call(Machine *machine) {
    spill_top(machine);
    return machine->sp + byte_operand(machine->pc) - 1;
}

static ALWAYS_INLINE Outcome invoke(Machine *machine, int length, Method *callee, Value *arguments) {
    Thread *thread = machine->thread;
    InterpretedBody *body = LOAD_ACQUIRE(&callee->body);
    if (UNLIKELY(!body) || UNLIKELY(callee->code) || UNLIKELY(method_is_synchronized(callee)) ||
        UNLIKELY((uintptr_t)arguments - body->frame_size < LOAD_RELAXED(&thread->stack_limit)) ||
        UNLIKELY(--callee->hotness < 0)) {
        machine->callee = callee;
        machine->continuation = machine->pc + length;
        return SLOW_CALL;
    }
    Frame *caller = thread->top_frame;
    caller->pc = low_address(machine->pc);
    caller->operand_count = (uint16_t)((Value *)caller - 1 - arguments);
    machine->sp = &push_frame(thread, callee, body, arguments, machine->pc + length)->spill;
    machine->locals = arguments;
    machine->pc = body->cells;
    return NEXT;
}

HANDLER(INVOKE_STATIC) { return invoke(machine, 3, address_operand(machine->pc, 0), arguments_of_call(machine)); }

HANDLER(INVOKE_DIRECT) {
    Value *arguments = arguments_of_call(machine);
    if (UNLIKELY(!arguments->ref)) return SLOW_PATH;
    return invoke(machine, 3, address_operand(machine->pc, 0), arguments);
}

// An invokespecial in an interface.
HANDLER(INVOKE_FROM_INTERFACE) {
    Value *arguments = arguments_of_call(machine);
    if (UNLIKELY(!arguments->ref || !is_instance(arguments->ref, frame_method(running_frame(machine))->holder)))
        return SLOW_PATH;
    return invoke(machine, 3, address_operand(machine->pc, 0), arguments);
}

HANDLER(INVOKE_VIRTUAL) {
    Value *arguments = arguments_of_call(machine);
    if (UNLIKELY(!arguments->ref)) return SLOW_PATH;
    return invoke(machine, 3, low_pointer(class_of(arguments->ref)->vtable[word_operand(machine->pc, 0)]), arguments);
}

// An invokevirtual of a method that the class has from an interface.
HANDLER(INVOKE_INHERITED) {
    Value *arguments = arguments_of_call(machine);
    if (UNLIKELY(!arguments->ref)) return SLOW_PATH;
    const Method *method = address_operand(machine->pc, 0);
    Method *selected = interface_table_find(class_of(arguments->ref), method, method->hash);
    return LIKELY(selected) ? invoke(machine, 3, selected, arguments) : SLOW_PATH;
}

// The second word is the interface that the receiver must implement, or 0 if selecting the method proves that.
HANDLER(INVOKE_INTERFACE) {
    Value *arguments = arguments_of_call(machine);
    if (UNLIKELY(!arguments->ref)) return SLOW_PATH;
    const Class *class = class_of(arguments->ref), *interface = address_operand(machine->pc, 1);
    if (UNLIKELY(interface) && !is_subtype(class, interface)) return SLOW_PATH;
    Method *selected = try_select_method(class, address_operand(machine->pc, 0));
    return LIKELY(selected) ? invoke(machine, 5, selected, arguments) : SLOW_PATH;
}

// Here the byte is for the arguments without the appendix.
static ALWAYS_INLINE Outcome invoke_with_appendix(Machine *machine, int length, Method *invoker, Object **appendix) {
    Value *arguments = arguments_of_call(machine);
    if (appendix) {
        push(machine, 1, from_object(*appendix));
        spill_top(machine);
    }
    return invoke(machine, length, invoker, arguments);
}

HANDLER(INVOKE_HANDLE) {
    if (UNLIKELY(!arguments_of_call(machine)->ref)) return SLOW_PATH;
    const LinkedCall *call = address_operand(machine->pc, 0);
    return invoke_with_appendix(machine, 3, call->method, call->appendix);
}

HANDLER(INVOKE_DYNAMIC) {
    return invoke_with_appendix(machine, 5, address_operand(machine->pc, 0), address_operand(machine->pc, 1));
}

HANDLER(INVOKE_LINKER) {
    Value *arguments = arguments_of_call(machine);
    const Method *linker = address_operand(machine->pc, 0);
    Method *target = try_linker_target(linker, arguments);
    if (UNLIKELY(!target || target->linker)) return SLOW_PATH;
    if (linker->linker != LINKER_INVOKE_BASIC) pop(machine, 1);
    return invoke(machine, 3, target, arguments);
}

// The first of the two instructions of a native method's body. The byte is the result's size in slots.
HANDLER(CALL_NATIVE) {
    machine_save(machine);
    const Method *method = frame_method(running_frame(machine));
    Value result;
    VmNative function = (VmNative)LOAD_ACQUIRE(&method->native_function);
    if (!function || !method->is_vm_native) function = call_native_method;
    if (UNLIKELY(!function(machine->thread, machine->locals, &result))) return THROWN;
    push(machine, byte_operand(machine->pc), result.bits);
    advance(machine, 1);
    return UNLIKELY(LOAD_RELAXED(&machine->thread->requests) & ATTENTION_REQUESTS) ? ATTENTION : NEXT;
}

// The result stays in `top`, and takes the place of the arguments.
static ALWAYS_INLINE Outcome return_result(Machine *machine, int slots) {
    Frame *frame = running_frame(machine), *caller = (Frame *)((char *)frame + frame->previous);
    machine->thread->top_frame = caller;
    machine->pc = frame->continuation;
    machine->sp = machine->locals + 1 - slots;
    machine->locals = frame_locals(caller);
    if (slots == 0) machine->top = machine->sp->bits;
    return NEXT;
}

HANDLER(RETURN) { return return_result(machine, 0); }
HANDLER(IRETURN) { return return_result(machine, 1); }
HANDLER(LRETURN) { return return_result(machine, 2); }

// For a boolean or a char. The byte is the number of bits to keep.
HANDLER(MASKED_RETURN) {
    machine->top &= (1u << byte_operand(machine->pc)) - 1;
    return return_result(machine, 1);
}

// For methods that take locks, and for bytes and shorts.
HANDLER(RETURN_ANY) {
    Thread *thread = machine->thread;
    bool is_synchronized = byte_operand(machine->pc) & RETURNS_FROM_SYNCHRONIZED;
    BasicType type = byte_operand(machine->pc) & ~RETURNS_FROM_SYNCHRONIZED;
    if (UNLIKELY(running_frame(machine)->lock_count != is_synchronized)) return SLOW_PATH;
    if (is_synchronized) monitor_exit_top(thread);
    machine->top = narrow_result(type, (Value){.bits = machine->top}).bits;
    return return_result(machine, basic_type_slots(type));
}

// These two are only ever continuations. The byte is the result's size in slots.

HANDLER(RETURN_TO_COMPILED) {
    machine->sp += byte_operand(machine->pc);
    return TO_COMPILED;
}

HANDLER(RETURN_TO_C) { return TO_C; }
