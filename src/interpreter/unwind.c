// unwind.c: carries an exception down the stack, through frames of every kind (JVMS 2.10).
#include "interpreter/calls.h"
#include "interpreter/observation.h"
#include "runtime/exceptions.h"
#include "runtime/monitor.h"
#include "runtime/resolve.h"
#include "thread/frame_iterator.h"

enum { NO_HANDLER = -1 };

// A class that cannot be resolved catches nothing, and the error takes the place of the pending exception.
static bool catches(Thread *thread, Class *current, uint16_t catch_type) {
    if (catch_type == 0) return true;
    Class *class = resolved_entry(current, catch_type);
    if (!class) {
        HANDLE_SCOPE(thread);
        Handle exception = handle_new(thread, take_pending_exception(thread));
        if (!(class = resolve_class(thread, current, catch_type))) return false;
        thread->pending_exception = handle_get(exception);
    }
    return is_instance(thread->pending_exception, class);
}

static int find_handler(Thread *thread, const Frame *frame) {
    const Method *method = frame_method(frame);
    if (frame->is_entering || method->info->handler_count == 0) return NO_HANDLER;
    uint32_t bci = frame_bci(frame);
    const ExceptionHandler *handler = method_info_handlers(method->holder->file, method->info);
    for (const ExceptionHandler *end = handler + method->info->handler_count; handler != end; handler++)
        if (handler_covers(handler, bci) && catches(thread, frame_method(frame)->holder, handler->catch_type))
            return handler->handler_bci;
    return NO_HANDLER;
}

static void release_locks(Thread *thread, uint32_t count) {
    while (count-- > 0) monitor_exit_top(thread);
}

// A method may not end with more locks or fewer than it began with (JVMS 2.11.10).
static void abandon_frame(Thread *thread, Frame *frame) {
    bool is_balanced = frame->is_entering || frame->lock_count == method_is_synchronized(frame_method(frame));
    release_locks(thread, frame->lock_count);
    frame->lock_count = 0;
    if (!is_balanced) {
        thread->pending_exception = NULL;
        throw_without_message(thread, ILLEGAL_MONITOR_STATE_EXCEPTION);
    }
    pop_frame(thread);
}

// These two return whether `step` is set; otherwise the top frame has been popped or replaced.

static bool unwind_interpreted(Thread *thread, Frame *frame, Step *step) {
    frame->operand_count = 0;
    int handler_bci = find_handler(thread, frame);
    bool is_seen = !frame->is_entering && (thread_is_observed(thread) || frame_method(frame)->is_debugged);
    if (UNLIKELY(is_seen) && handler_bci == NO_HANDLER && !frame_request_is_due(thread)) observe_abandonment(thread);
    if (UNLIKELY(is_seen) && frame_request_is_due(thread)) {
        thread->pending_exception = NULL;
        *step = meet_frame_request(thread);
        return true;
    }
    if (handler_bci == NO_HANDLER) {
        abandon_frame(thread, frame);
        return false;
    }
    push_operand(frame, TYPE_REFERENCE, (Value){.ref = take_pending_exception(thread)});
    *step = resume_at(frame_method(frame)->body->cells + handler_bci);
    frame->pc = low_address(step->target);
    TELL_OBSERVER(exception_caught, thread);
    return true;
}

static bool unwind_compiled(Thread *thread, const PhysicalFrame *frame, Step *step) {
    Site site = compiled_frame_site(frame);
    bool hides_catch = site.on_exception == ON_EXCEPTION_LAND && observer.exception_thrown;
    if (site.on_exception == ON_EXCEPTION_DEOPTIMIZE || hides_catch || compiled_frame_is_invalidated(frame)) {
        deoptimize_top_frame(thread);
        return false;
    }
    thread->saved_registers = NULL;
    if (site.on_exception == ON_EXCEPTION_UNWIND) {
        release_locks(thread, site.lock_count);
        thread->compiled_top = compiled_frame_end(frame);
        return false;
    }
    thread->compiled_top = NULL;
    *step = (Step){STEP_JUMP_COMPILED, site.landing_pad, frame->slots, NULL, {.ref = take_pending_exception(thread)}};
    return true;
}

Step unwind(Thread *thread) {
    if (UNLIKELY(observer.exception_thrown)) observe_throw(thread);
    for (Step step;;) {
        ASSERT(has_pending_exception(thread));
        PhysicalFrame frame = physical_frame_top(thread);
        if (frame.kind == FRAME_COMPILED) {
            if (unwind_compiled(thread, &frame, &step)) return step;
            continue;
        }
        thread->compiled_top = NULL;
        if (frame.kind == FRAME_ENTRY) {
            if (UNLIKELY(observer.exception_thrown) && frame_previous(frame.header)) observe_passing(thread);
            return (Step){.kind = STEP_FAIL};
        }
        if (unwind_interpreted(thread, frame.header, &step)) return step;
    }
}
