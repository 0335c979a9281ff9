// frame_requests.c: pops a frame, or makes it return early, for a debugger.
#include "classfile/bytecode.h"
#include "interpreter/body.h"
#include "interpreter/calls.h"
#include "interpreter/instructions.h"
#include "interpreter/observation.h"
#include "runtime/monitor.h"
#include "thread/handle.h"

static StackEffect effect_of(const JavaFrame *frame) {
    return bytecode_stack_effect(frame->method->holder->file, method_bytecode(frame->method), frame->bci);
}

static void make_request(Thread *thread, FrameRequest request) {
    Observation *observation = observation_of(thread);
    observation->request = request;
    observation->request_height = frame_count(thread);
    observe_thread(thread, observation->is_wanted);
}

static void withdraw_request(Thread *thread) {
    thread->observation->request = NO_FRAME_REQUEST;
    root_store(thread->observation->result_root, NULL);
    observe_thread(thread, thread->observation->is_wanted);
}

static bool was_called_from_c(const JavaFrame *frame) {
    if (frame->physical.kind == FRAME_COMPILED && frame->scope.caller != NO_SCOPE) return false;
    PhysicalFrame caller = frame->physical;
    physical_frame_next(&caller);
    return caller.kind == FRAME_ENTRY;
}

bool request_frame_pop(Thread *thread) {
    JavaFrame frame = java_frame_top(thread), caller = frame;
    if (method_is_native(frame.method) || was_called_from_c(&frame)) return false;
    java_frame_next(&caller);
    if (method_is_native(caller.method) || effect_of(&caller).pops > frame.method->argument_slots) return false;
    make_request(thread, POP_FRAME);
    return true;
}

void request_early_return(Thread *thread, Value result) {
    make_request(thread, RETURN_EARLY);
    thread->observation->result = result;
    if (java_frame_top(thread).method->return_type == TYPE_REFERENCE)
        root_store(thread->observation->result_root, result.ref);
}

bool has_frame_request(const Thread *thread) { return thread->observation && thread->observation->request; }

// The debugger may have the thread call other methods first.
bool frame_request_is_due(Thread *thread) {
    if (LIKELY(!has_frame_request(thread))) return false;
    uint32_t height = frame_count(thread);
    if (height >= thread->observation->request_height) return height == thread->observation->request_height;
    withdraw_request(thread);
    return false;
}

static void release_frame_locks(Thread *thread, Frame *frame) {
    for (; frame->lock_count > 0; frame->lock_count--) monitor_exit_top(thread);
}

static Step return_early(Thread *thread) {
    static const Cell returns[] = {DO_RETURN, DO_IRETURN, DO_LRETURN};
    Frame *frame = thread->top_frame;
    BasicType type = frame_method(frame)->return_type;
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, *thread->observation->result_root);
    Value result = type == TYPE_REFERENCE ? (Value){.ref = handle_get(object)} : thread->observation->result;
    result = narrow_result(type, result);
    withdraw_request(thread);

    frame->operand_count = 0;
    TELL_OBSERVER(method_exiting, thread, false, result);
    release_frame_locks(thread, frame);
    push_operand(frame, type, type == TYPE_REFERENCE ? (Value){.ref = handle_get(object)} : result);
    return execute_at(low_pointer(frame->pc), returns[basic_type_slots(type)]);
}

// Deoptimization takes a call to have returned. Its result, which nothing will read, is zero.
static void deoptimize_caller(Thread *thread, StackEffect call) {
    static SavedRegisters no_result;
    thread->saved_registers = &no_result;
    deoptimize_top_frame(thread);
    if (!has_pending_exception(thread)) thread->top_frame->operand_count -= call.pushes;
}

// The arguments are what the method has left in their slots.
static Step pop_and_call_again(Thread *thread) {
    withdraw_request(thread);
    HANDLE_SCOPE(thread);
    JavaFrame frame = java_frame_top(thread);
    Value arguments[MAX_ARGUMENT_SLOTS];
    Handle objects[MAX_ARGUMENT_SLOTS] = {0};
    int slot = -1;
    for (const BasicType *type = method_argument_types(frame.method); *type; type++) {
        Slot local = java_frame_local(&frame, (uint32_t)(slot += basic_type_slots(*type)));
        arguments[slot] = local.value;
        if (*type == TYPE_REFERENCE)
            objects[slot] = handle_new(thread, local.kind == SLOT_REFERENCE ? local.value.ref : NULL);
    }
    release_frame_locks(thread, thread->top_frame);
    pop_frame(thread);

    JavaFrame call = java_frame_top(thread);
    StackEffect effect = effect_of(&call);
    if (call.physical.kind == FRAME_COMPILED) deoptimize_caller(thread, effect);
    thread->compiled_top = NULL;
    if (has_pending_exception(thread)) return unwind(thread);

    Frame *caller = thread->top_frame;
    for (slot = 0; slot < effect.pops; slot++)
        push_operand(caller, TYPE_INT,
                     objects[slot].slot ? (Value){.ref = handle_get(objects[slot])} : arguments[slot]);
    return resume_at(frame_method(caller)->body->cells + call.bci);
}

Step meet_frame_request(Thread *thread) {
    return thread->observation->request == POP_FRAME ? pop_and_call_again(thread) : return_early(thread);
}
