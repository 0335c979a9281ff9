// execution_events.c: turns what the interpreter's observer sees into events.
#include "classfile/bytecode.h"
#include "interpreter/body.h"
#include "interpreter/observer.h"
#include "jdk/jvmti/breakpoints.h"
#include "jdk/jvmti/events.h"
#include "model/agents.h"
#include "runtime/resolve.h"

// A value that outlives a callback.
typedef struct {
    BasicType type;
    Value value;
    Handle object;
} KeptValue;

static KeptValue keep_value(Thread *thread, BasicType type, Value value) {
    return (KeptValue){type, value, handle_new(thread, type == TYPE_REFERENCE ? value.ref : NULL)};
}

// A jvalue's members all start at its lowest byte.
static jvalue to_jvalue(Thread *thread, KeptValue kept) {
    if (kept.type == TYPE_REFERENCE) return (jvalue){.l = local_reference(thread, handle_get(kept.object))};
    jvalue result = {.j = 0};
    if (kept.type != TYPE_VOID) memcpy(&result, &kept.value, basic_type_size(kept.type));
    return result;
}

static void step(Thread *thread) {
    AgentThread *agent_thread = thread->agent_thread;
    if (!agent_thread || !agent_thread->is_stepping || thread_is_linking(thread)) return;
    const Frame *frame = thread->top_frame;
    jlocation location = frame_bci(frame);
    bool is_start = agent_thread->step_method == frame_method(frame) && agent_thread->step_bci == location;
    agent_thread->step_method = NULL;
    if (is_start) return;
    FOR_EACH_LISTENER(listener, thread, SINGLE_STEP) {
        EVENT_SCOPE(thread);
        jmethodID method = method_id(frame_method(frame));
        POST(listener, SingleStep, env_of(thread), event.thread, method, location);
    }
}

// ---- Breakpoints and watches ----

static void field_used(Thread *thread, const Field *field, Object *holder, const Value *stored) {
    HANDLE_SCOPE(thread);
    Handle kept_holder = handle_new(thread, field_is_static(field) ? NULL : holder);
    KeptValue kept = keep_value(thread, stored ? field->type : TYPE_VOID, stored ? *stored : (Value){0});
    JavaFrame top = java_frame_top(thread);
    jmethodID method = method_id(top.method);
    jlocation location = MAXIMUM(top.bci, 0);
    EventSet wanted = stored ? EVENT_BIT(FIELD_MODIFICATION) : EVENT_BIT(FIELD_ACCESS);
    FOR_EACH_ENVIRONMENT(listener) {
        if (!method || !is_listening(listener, thread, wanted) || !is_watched(listener, field, stored)) continue;
        EVENT_SCOPE(thread);
        jclass class = local_class(thread, field_holder(field));
        jobject object = local_reference(thread, handle_get(kept_holder));
        jvalue value = to_jvalue(thread, kept);
        char letter = *field_descriptor(field) == '[' ? 'L' : *field_descriptor(field);
        if (stored)
            POST(listener, FieldModification, env_of(thread), event.thread, method, location, class, object,
                 (jfieldID)field, letter, value);
        else
            POST(listener, FieldAccess, env_of(thread), event.thread, method, location, class, object, (jfieldID)field);
    }
}

// If the field cannot be resolved, the instruction itself will throw.
static void trap_field_access(Thread *thread, const Frame *frame, Opcode opcode) {
    Method *method = frame_method(frame);
    int index = bytecode_constant_index(method_bytecode(method), (int)frame_bci(frame));
    const Field *field = resolve_field(thread, method, (uint16_t)index, opcode);
    thread->pending_exception = NULL;
    if (!field) return;
    bool is_put = opcode == OP_PUTFIELD || opcode == OP_PUTSTATIC;
    const Value *top = frame_stack_pointer(frame);
    Object *holder = field_is_static(field) ? NULL : top[is_put ? basic_type_slots(field->type) : 0].ref;
    if (holder || field_is_static(field)) field_used(thread, field, holder, is_put ? top : NULL);
}

static void trap(Thread *thread) {
    const Frame *frame = thread->top_frame;
    uint32_t bci = frame_bci(frame);
    FOR_EACH_LISTENER(listener, thread, BREAKPOINT) {
        Method *method = method_identity(frame_method(frame));
        if (!has_breakpoint(listener, method, bci)) continue;
        EVENT_SCOPE(thread);
        POST(listener, Breakpoint, env_of(thread), event.thread, (jmethodID)method, bci);
    }
    Opcode opcode = method_bytecode(frame_method(frame))[bci];
    if (opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD && has_watches() && !has_frame_request(thread))
        trap_field_access(thread, frame, opcode);
}

// ---- Methods ----

static void method_entered(Thread *thread) {
    FOR_EACH_LISTENER(listener, thread, METHOD_ENTRY) {
        EVENT_SCOPE(thread);
        jmethodID method = method_id(frame_method(thread->top_frame));
        POST(listener, MethodEntry, env_of(thread), event.thread, method);
    }
}

static void method_exiting(Thread *thread, bool by_exception, Value result) {
    HANDLE_SCOPE(thread);
    const Method *exiting = frame_method(thread->top_frame);
    KeptValue kept = keep_value(thread, by_exception ? TYPE_VOID : exiting->return_type, result);
    jmethodID method = method_id(exiting);
    FOR_EACH_LISTENER(listener, thread, METHOD_EXIT) {
        EVENT_SCOPE(thread);
        jvalue value = to_jvalue(thread, kept);
        POST(listener, MethodExit, env_of(thread), event.thread, method, by_exception, value);
    }
    FOR_EACH_ENVIRONMENT(listener) {
        if (!take_frame_pop(thread, listener) || !is_listening(listener, thread, EVENT_BIT(FRAME_POP))) continue;
        EVENT_SCOPE(thread);
        POST(listener, FramePop, env_of(thread), event.thread, method, by_exception);
    }
}

// ---- Exceptions ----

static void exception_thrown(Thread *thread, Object *exception, Method *catcher, int32_t handler_bci) {
    HANDLE_SCOPE(thread);
    Handle kept = handle_new(thread, exception);
    FOR_EACH_LISTENER(listener, thread, EXCEPTION) {
        EVENT_SCOPE(thread);
        JavaFrame top = java_frame_top(thread);
        jmethodID method = method_id(top.method), catch_method = method_id(catcher);
        jobject thrown = local_reference(thread, handle_get(kept));
        POST(listener, Exception, env_of(thread), event.thread, method, top.bci, thrown, catch_method,
             catcher ? handler_bci : 0);
    }
}

// The exception is the frame's one operand.
static void exception_caught(Thread *thread) {
    const Frame *frame = thread->top_frame;
    FOR_EACH_LISTENER(listener, thread, EXCEPTION_CATCH) {
        EVENT_SCOPE(thread);
        jmethodID method = method_id(frame_method(frame));
        jlocation location = frame_bci(frame);
        jobject caught = local_reference(thread, frame_stack_pointer(frame)->ref);
        POST(listener, ExceptionCatch, env_of(thread), event.thread, method, location, caught);
    }
}

// A debugger enables catches for the thread that it steps, whose frames are interpreted by then. That is no reason to
// change how all others throw.
void update_execution_hooks(EventSet enabled, EventSet enabled_everywhere) {
    bool sees_throws = (enabled & EVENT_BIT(EXCEPTION)) || (enabled_everywhere & EVENT_BIT(EXCEPTION_CATCH));
    observer.exception_thrown = sees_throws ? exception_thrown : NULL;
    observer.exception_caught = enabled & EVENT_BIT(EXCEPTION_CATCH) ? exception_caught : NULL;
    observer.step = step;
    observer.trap = trap;
    observer.method_entered = method_entered;
    observer.method_exiting = method_exiting;
    agent_hooks.field_used = enabled & (EVENT_BIT(FIELD_ACCESS) | EVENT_BIT(FIELD_MODIFICATION)) ? field_used : NULL;
}
