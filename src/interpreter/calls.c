#include "interpreter/calls.h"

#include "interpreter/body.h"
#include "interpreter/fusion.h"
#include "interpreter/instructions.h"
#include "interpreter/interpreter.h"
#include "interpreter/linkers.h"
#include "interpreter/observer.h"
#include "interpreter/x86_64/arguments.h"
#include "runtime/allocation.h"
#include "runtime/exceptions.h"
#include "runtime/lookup.h"
#include "runtime/monitor.h"
#include "runtime/reserved_stack.h"
#include "thread/safepoint.h"

// A call whose arguments lie on the stack, and are no longer the caller's. They are roots only once there is a frame.
typedef struct Call {
    Method *method;
    Value *locals;
    const Cell *continuation;  // NULL if the caller is compiled.
} Call;

// What an interpreted caller of compiled code needs afterwards. It lies just beyond the caller's operands.
typedef struct CompiledCall {
    const Cell *continuation;
    BasicType result_type;
} CompiledCall;

static CompiledCall *compiled_call_of(const Frame *caller) { return (CompiledCall *)frame_stack_pointer(caller) - 1; }

Frame *push_frame_over_compiled(Thread *thread, Method *method, Value *locals) {
    static const Cell continuations[] = {FIRST_CELL(DO_RETURN_TO_COMPILED, 0), FIRST_CELL(DO_RETURN_TO_COMPILED, 1),
                                         FIRST_CELL(DO_RETURN_TO_COMPILED, 2)};
    const Cell *continuation = &continuations[basic_type_slots(method->return_type)];
    Frame *frame = push_frame(thread, method, method_body(method), locals, continuation);
    frame->caller_is_compiled = true;
    thread->compiled_top = NULL;
    thread->saved_registers = NULL;
    return frame;
}

void pop_frame(Thread *thread) {
    Frame *frame = thread->top_frame;
    thread->top_frame = frame_previous(frame);
    if (frame->caller_is_compiled) thread->compiled_top = frame_locals(frame) + 1;
}

// ---- Entering compiled code ----

// Where the arguments that fit no register go: in a compiled caller's own area, or beyond everything else.
static ALWAYS_INLINE Value *stack_arguments(const Call *call) {
    if (!call->continuation) return call->locals + 2;
    Value *end = call->locals - call->method->argument_slots - sizeof(CompiledCall) / sizeof(Value);
    return (Value *)align_down((uintptr_t)(end - call->method->argument_slots), STACK_ALIGNMENT);
}

// The arguments have been moved to where `entry` expects them.
static ALWAYS_INLINE Step enter_compiled(Thread *thread, const Call *call, const void *entry) {
    if (!call->continuation) {
        thread->compiled_top = NULL;
        return (Step){STEP_JUMP_COMPILED, entry, call->locals + 1, call->method, {0}};
    }
    *compiled_call_of(thread->top_frame) = (CompiledCall){call->continuation, call->method->return_type};
    return (Step){STEP_CALL_COMPILED, entry, stack_arguments(call), call->method, {0}};
}

static ALWAYS_INLINE Step call_compiled(Thread *thread, const Call *call, const void *entry) {
    // A method that began in compiled code has no body to keep its types in.
    BasicType types[MAX_ARGUMENT_SLOTS + 1];
    if (LIKELY(code_of_entry(entry)->has_plain_arguments && call->method->argument_slots <= INTEGER_ARGUMENT_COUNT))
        plain_arguments_to_compiled(call->locals, &thread->argument_registers);
    else
        arguments_to_compiled(argument_types(call->method, types), call->locals, &thread->argument_registers,
                              stack_arguments(call));
    return enter_compiled(thread, call, entry);
}

static ALWAYS_INLINE Step finish_compiled_call(Thread *thread, const Exit *exit) {
    Frame *caller = thread->top_frame;
    CompiledCall call = *compiled_call_of(caller);
    push_operand(caller, call.result_type,
                 basic_type_is_floating(call.result_type) ? exit->float_result : exit->result);
    return resume_at(call.continuation);
}

// ---- Entering an interpreted method ----

// NULL if there is none that this thread may enter.
static const void *compiled_entry(const Thread *thread, const Method *method) {
    const void *entry = LOAD_ACQUIRE(&method->entry);
    return entry == interpreter_entry || thread_is_observed(thread) ? NULL : entry;
}

static bool must_interpret(const Thread *thread, const Method *method) {
    return method->is_debugged || thread_is_observed(thread);
}

static void warm_up(Thread *thread, Method *method) {
    bool may_compile = interpreter_hooks.hot_method && !must_interpret(thread, method);
    if (!may_compile) method->hotness = FUSION_INTERVAL;
    if (!may_compile || interpreter_hooks.hot_method(thread, method)) fuse_instructions(method);
}

static bool has_stack_to(Thread *thread, uintptr_t end) {
    return LIKELY(end >= thread->stack_floor) || may_use_reserved_stack(thread, end);
}

static Step overflow(Thread *thread) {
    throw_stack_overflow(thread);
    return unwind(thread);
}

// JLS 12.6.1. The interpreter's own invocations of Object's constructor do this without a call, and never come here.
static bool makes_finalizable(const Call *call) {
    return call->method->intrinsic == INTRINSIC_OBJECT_INIT && class_of(call->locals->ref)->has_finalizer;
}

// NULL unless the method has never run, and begins with compiled code.
static const void *first_entry(Thread *thread, Method *method) {
    if (LOAD_RELAXED(&method->body) || method_is_native(method) || !interpreter_hooks.first_call) return NULL;
    return method->code || interpreter_hooks.first_call(thread, method) ? compiled_entry(thread, method) : NULL;
}

// With `may_compile`, the call still goes to compiled code if the method has some after polling.
static Step call_interpreted(Thread *thread, const Call *call, bool may_compile) {
    Method *method = call->method;
    if (method_is_abstract(method)) {
        throw_abstract_method(thread, class_of(call->locals->ref), method);
        return unwind(thread);
    }
    const void *starter = may_compile ? NULL : first_entry(thread, method);
    if (starter) return call_compiled(thread, call, starter);
    const InterpretedBody *body = method_body(method);
    uintptr_t end = (uintptr_t)call->locals - body->frame_size;
    if (!has_stack_to(thread, end)) return overflow(thread);

    Frame *frame = call->continuation ? push_frame(thread, method, body, call->locals, call->continuation)
                                      : push_frame_over_compiled(thread, method, call->locals);
    frame->pc = low_address(body->cells);
    frame->is_entering = true;
    if (LOAD_RELAXED(&thread->requests) && !safepoint_poll_java(thread)) return unwind(thread);
    if (--method->hotness < 0) {
        warm_up(thread, frame_method(frame));  // Not `method`, if that has just been redefined.
        may_compile = true;
    }
    const void *entry = may_compile && end >= thread->stack_floor ? compiled_entry(thread, method) : NULL;
    if (entry) {
        pop_frame(thread);
        return call_compiled(thread, call, entry);
    }
    if (UNLIKELY(makes_finalizable(call)) && !register_finalizer(thread, call->locals->ref)) return unwind(thread);
    if (method_is_synchronized(method)) {
        monitor_enter(thread, method_is_static(method) ? class_mirror(method->holder) : call->locals->ref);
        frame->lock_count = 1;
    }
    frame->is_entering = false;
    if (UNLIKELY(thread_is_observed(thread))) TELL_OBSERVER(method_entered, thread);
    return resume_at(body->cells);
}

static ALWAYS_INLINE Step call_any(Thread *thread, Call *call) {
    while (call->method->linker)
        if (!(call->method = linker_target(thread, call->method, call->locals))) return unwind(thread);
    const void *entry = compiled_entry(thread, call->method);
    return entry ? call_compiled(thread, call, entry) : call_interpreted(thread, call, false);
}

Step call_slowly(Thread *thread, Method *method, const Cell *continuation) {
    Frame *caller = thread->top_frame;
    caller->operand_count -= method->argument_slots;
    return call_any(thread, &(Call){method, frame_stack_pointer(caller) - 1, continuation});
}

static ALWAYS_INLINE Step call_from_compiled(Thread *thread, Method *method, bool failed_stack_check) {
    Value *return_slot = thread->compiled_top;
    if (!has_stack_to(thread, (uintptr_t)return_slot)) return overflow(thread);

    BasicType linker_types[MAX_ARGUMENT_SLOTS + 1];
    Call call = {method, return_slot - 1, NULL};
    arguments_from_compiled(argument_types(method, linker_types), call.locals, &thread->argument_registers,
                            return_slot + 1);
    return method->linker ? call_any(thread, &call) : call_interpreted(thread, &call, failed_stack_check);
}

// ---- Entering compiled code in a loop ----

// The code takes over the frame's place, as if the frame's caller had called it.
static Step replace_on_stack(Thread *thread, const void *entry) {
    Frame *frame = thread->top_frame;
    Call call = {frame_method(frame), frame_locals(frame), frame->caller_is_compiled ? NULL : frame->continuation};
    uint32_t local_count = call.method->info->max_locals;
    VECTOR_RESERVE(&thread->osr_buffer, local_count);
    for (uint32_t index = 0; index < local_count; index++) thread->osr_buffer.items[index] = *(call.locals - index);
    thread->argument_registers.integers[0].bits = (uintptr_t)thread->osr_buffer.items;
    pop_frame(thread);
    return enter_compiled(thread, &call, entry);
}

Step loop_slowly(Thread *thread) {
    if (!safepoint_poll_java(thread)) return unwind(thread);
    Frame *frame = thread->top_frame;
    Method *method = frame_method(frame);
    if (method->hotness < 0 && interpreter_hooks.hot_loop && frame->operand_count == 0 &&
        !must_interpret(thread, method)) {
        fuse_instructions(method);
        const void *entry = interpreter_hooks.hot_loop(thread, method, frame_bci(frame));
        if (entry && !must_interpret(thread, frame_method(frame))) return replace_on_stack(thread, entry);
    } else if (method->hotness < 0) {
        warm_up(thread, method);
    }
    return resume_at(low_pointer(frame->pc));
}

// ---- Coming back from compiled code ----

static NOINLINE Step deoptimize(Thread *thread) {
    const void *entry = deoptimize_top_frame(thread);
    if (has_pending_exception(thread)) return unwind(thread);
    if (entry && !must_interpret(thread, frame_method(thread->top_frame))) return replace_on_stack(thread, entry);
    return resume_at(low_pointer(thread->top_frame->pc));
}

Step handle_exit(Thread *thread, const Exit *exit) {
    switch (exit->reason) {
    case EXIT_RETURN: return finish_compiled_call(thread, exit);
    case EXIT_CALL:
    case EXIT_STACK_CHECK: return call_from_compiled(thread, exit->method, exit->reason == EXIT_STACK_CHECK);
    case EXIT_DEOPTIMIZE: return deoptimize(thread);
    default: return unwind(thread);
    }
}
