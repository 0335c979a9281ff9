#include "interpreter/observer.h"

#include "classfile/bytecode.h"
#include "heap/heap.h"
#include "interpreter/body.h"
#include "interpreter/instructions.h"
#include "interpreter/observation.h"
#include "interpreter/traps.h"
#include "runtime/exceptions.h"
#include "runtime/resolve.h"
#include "thread/frame_edits.h"
#include "thread/safepoint.h"

Observer observer;

void observer_prepare(void) {
    static bool is_prepared;
    if (!__atomic_exchange_n(&is_prepared, true, __ATOMIC_RELAXED)) heap_add_strong_roots(&frame_edit_roots);
}

Observation *observation_of(Thread *thread) {
    if (thread->observation) return thread->observation;
    Observation *observation = checked_calloc(1, sizeof *observation);
    observation->result_root = root_new(&frame_edit_roots, NULL);
    observation->passing = root_new(&frame_edit_roots, NULL);
    return thread->observation = observation;
}

void forget_observation(Thread *thread) {
    if (!thread->observation) return;
    thread_remove_request(thread, REQUEST_OBSERVE);
    root_release(thread->observation->result_root);
    root_release(thread->observation->passing);
    free(thread->observation);
    thread->observation = NULL;
}

void observe_thread(Thread *thread, bool is_observed) {
    if (!is_observed && !thread->observation) return;
    Observation *observation = observation_of(thread);
    observation->is_wanted = is_observed;
    observation->is_linking = false;
    if (!is_observed && !observation->request) {
        thread_remove_request(thread, REQUEST_OBSERVE);
    } else if (!thread_is_observed(thread)) {
        thread_add_request(thread, REQUEST_OBSERVE);
        for (PhysicalFrame frame = physical_frame_top(thread); frame.header; physical_frame_next(&frame))
            if (frame.kind == FRAME_COMPILED) compiled_frame_invalidate(&frame);
    }
}

bool thread_is_linking(const Thread *thread) { return thread->observation && thread->observation->is_linking; }

uint32_t frame_count(Thread *thread) {
    uint32_t count = 0;
    for (JavaFrame frame = java_frame_top(thread); frame.method; java_frame_next(&frame)) count++;
    return count;
}

// ---- Instructions ----

// The frame's map does not cover a native method's result.
static Step observe_native(Thread *thread, Frame *frame) {
    const Method *method = frame_method(frame);
    const Cell *pc = low_pointer(frame->pc);
    if (pc == method->body->cells) {
        thread_obey_suspension(thread);
    } else if (thread_is_observed(thread)) {
        HANDLE_SCOPE(thread);
        Value *result = frame_stack_pointer(frame);
        Handle object = handle_new(thread, method->return_type == TYPE_REFERENCE ? result->ref : NULL);
        TELL_OBSERVER(method_exiting, thread, false, *result);
        if (method->return_type == TYPE_REFERENCE) result->ref = handle_get(object);
    }
    return execute_at(pc, instruction_at(pc));
}

// Each hook may have held the thread while a debugger asked for something.
static bool is_diverted(Thread *thread, Step *step) {
    if (UNLIKELY(LOAD_RELAXED(&thread->requests) & ~REQUEST_OBSERVE) && !safepoint_poll_java(thread))
        *step = unwind(thread);
    else if (frame_request_is_due(thread))
        *step = meet_frame_request(thread);
    else
        return false;
    return true;
}

Step observe_instruction(Thread *thread) {
    Frame *frame = thread->top_frame;
    if (method_is_native(frame_method(frame))) return observe_native(thread, frame);

    const Cell *pc = low_pointer(frame->pc);
    Step step;
    if (is_diverted(thread, &step)) return step;
    if (thread_is_observed(thread)) {
        TELL_OBSERVER(step, thread);
        if (is_diverted(thread, &step)) return step;
    }
    if (instruction_at(pc) == DO_TRAP) {
        TELL_OBSERVER(trap, thread);
        if (is_diverted(thread, &step)) return step;
    }
    Opcode opcode = method_bytecode(frame_method(frame))[frame_bci(frame)];
    if (opcode_has(opcode, OPCODE_RETURNS) && (instruction_at(pc) == DO_TRAP || thread_is_observed(thread))) {
        Value result = *frame_stack_pointer(frame);
        TELL_OBSERVER(method_exiting, thread, false, result);
        if (is_diverted(thread, &step)) return step;
    }
    return execute_at(pc, plain_instruction(frame_method(frame), frame_bci(frame)));
}

// ---- Exceptions ----

// A class that cannot be resolved catches nothing here. Unwinding will come to the error.
const ExceptionHandler *frame_handler_for(Thread *thread, const JavaFrame *frame, Handle exception) {
    const Method *method = frame->method;
    if (frame->bci == NATIVE_BCI) return NULL;
    if (frame->physical.kind == FRAME_INTERPRETED && frame->physical.header->is_entering) return NULL;
    const ClassFile *file = method->holder->file;
    const ExceptionHandler *handler = method_info_handlers(file, method->info);
    for (const ExceptionHandler *end = handler + method->info->handler_count; handler != end; handler++) {
        if (!handler_covers(handler, frame->bci)) continue;
        if (!handler->catch_type) return handler;
        Class *class = resolve_class(thread, class_version(method->holder, file), handler->catch_type);
        thread->pending_exception = NULL;
        if (class && is_instance(handle_get(exception), class)) return handler;
    }
    return NULL;
}

void observe_throw(Thread *thread) {
    Object **passing = observation_of(thread)->passing;
    bool is_reported = *passing == thread->pending_exception;
    root_store(passing, NULL);
    if (is_reported || !java_frame_top(thread).method || native_stack_is_exhausted(thread)) return;

    HANDLE_SCOPE(thread);
    Handle exception = handle_new(thread, take_pending_exception(thread));
    JavaFrame frame = java_frame_top(thread);
    const ExceptionHandler *handler = NULL;
    while (frame.method && !(handler = frame_handler_for(thread, &frame, exception))) java_frame_next(&frame);
    TELL_OBSERVER(exception_thrown, thread, handle_get(exception), frame.method, handler ? handler->handler_bci : -1);
    thread->pending_exception = handle_get(exception);
}

void observe_passing(Thread *thread) { root_store(observation_of(thread)->passing, thread->pending_exception); }

void observe_abandonment(Thread *thread) {
    HANDLE_SCOPE(thread);
    Handle exception = handle_new(thread, take_pending_exception(thread));
    TELL_OBSERVER(method_exiting, thread, true, (Value){0});
    thread->pending_exception = handle_get(exception);
}
