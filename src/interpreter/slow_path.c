// slow_path.c: executes an instruction in full, from its original bytecode (JVMS 6.5).
//
// This is where handlers end up that would have to resolve, initialize, collect, wait or throw. An instruction that has
// only failures to come here for, such as idiv, just finds out which it was.
//
// Operands stay in the frame, where they are roots, until the instruction can no longer reach a safepoint.
#include "classfile/bytecode.h"
#include "interpreter/body.h"
#include "interpreter/calls.h"
#include "interpreter/field_access.h"
#include "interpreter/observation.h"
#include "interpreter/quicken.h"
#include "runtime/allocation.h"
#include "runtime/exceptions.h"
#include "runtime/linking.h"
#include "runtime/lookup.h"
#include "runtime/monitor.h"

typedef struct Execution {
    Thread *thread;
    Frame *frame;
    const uint8_t *code;
    int bci;
    Opcode opcode;
} Execution;

// Read anew after each safepoint, at which the frame may have been left with an obsolete version.
static Class *current_class(const Execution *execution) { return frame_method(execution->frame)->holder; }

// The operand that has `depth` slots above it.
static Value operand(const Execution *execution, int depth) { return frame_stack_pointer(execution->frame)[depth]; }

static uint16_t constant_index(const Execution *execution) {
    return (uint16_t)bytecode_constant_index(execution->code, execution->bci);
}

static Class *class_operand(const Execution *execution) {
    return resolve_class(execution->thread, current_class(execution), constant_index(execution));
}

static bool finish(const Execution *execution, int popped, BasicType type, Value result) {
    execution->frame->operand_count -= popped;
    push_operand(execution->frame, type, result);
    return true;
}

static bool finish_allocation(const Execution *execution, int popped, Object *object) {
    return object && finish(execution, popped, TYPE_REFERENCE, (Value){.ref = object});
}

static bool execute_ldc(const Execution *execution) {
    uint16_t index = constant_index(execution);
    Value value;
    if (!load_constant(execution->thread, current_class(execution), index, &value)) return false;
    quicken_constant(execution->frame, execution->opcode, index);
    return finish(execution, 0, constant_loadable_type(current_class(execution)->file, index), value);
}

static bool fail_array_access(const Execution *execution) {
    int depth = opcode_table[execution->opcode].pops - 1;
    Object *array = operand(execution, depth).ref;
    int32_t index = operand(execution, depth - 1).i;
    if (!array) return throw_null_pointer(execution->thread);
    if (index < 0 || index >= array_length(array))
        return throw_array_index(execution->thread, index, array_length(array));
    return throw_array_store(execution->thread, class_of(operand(execution, 0).ref));
}

static Field *link_field_access(const Execution *execution) {
    Thread *thread = execution->thread;
    LINKING_SCOPE(thread);
    Field *field = resolve_field(thread, frame_method(execution->frame), constant_index(execution), execution->opcode);
    return field && (!field_is_static(field) || initialize_class(thread, field_holder(field))) ? field : NULL;
}

static bool execute_field_access(const Execution *execution) {
    Opcode opcode = execution->opcode;
    Field *field = link_field_access(execution);
    if (!field) return false;
    bool is_static = field_is_static(field), is_put = opcode == OP_PUTFIELD || opcode == OP_PUTSTATIC;
    quicken_field(execution->frame, opcode, field);

    int value_slots = is_put ? basic_type_slots(field->type) : 0;
    Object *holder = is_static ? class_mirror(field_holder(field)) : operand(execution, value_slots).ref;
    if (!holder) return throw_null_pointer(execution->thread);
    if (is_put) {
        field_put(field, holder, operand(execution, 0));
        return finish(execution, !is_static + value_slots, TYPE_VOID, (Value){0});
    }
    Value value = field_get(field, holder);
    if (field->type == TYPE_REFERENCE) keep_alive(value.ref);  // It may be a referent.
    return finish(execution, !is_static, field->type, value);
}

static bool execute_new(const Execution *execution) {
    Class *class = class_operand(execution);
    if (!class || !prepare_instantiation(execution->thread, class)) return false;
    quicken_with_class(execution->frame, DO_NEW, class);
    return finish_allocation(execution, 0, new_object(execution->thread, class));
}

static bool execute_newarray(const Execution *execution) {
    BasicType type = execution->code[execution->bci + 1];
    return finish_allocation(execution, 1, new_primitive_array(execution->thread, type, operand(execution, 0).i));
}

static bool execute_anewarray(const Execution *execution) {
    Class *component_type = class_operand(execution);
    Object *array =
        component_type ? new_object_array(execution->thread, component_type, operand(execution, 0).i) : NULL;
    if (array) quicken_with_class(execution->frame, DO_ANEWARRAY, class_of(array));
    return finish_allocation(execution, 1, array);
}

static bool execute_multianewarray(const Execution *execution) {
    Class *class = class_operand(execution);
    if (!class) return false;
    int dimensions = execution->code[execution->bci + 3];
    int32_t counts[MAX_ARRAY_DIMENSIONS];
    for (int index = 0; index < dimensions; index++) counts[index] = operand(execution, dimensions - 1 - index).i;
    return finish_allocation(execution, dimensions, new_multiarray(execution->thread, class, counts, dimensions));
}

// Null passes a cast and is an instance of nothing, so the class is not resolved for it.
static bool execute_type_test(const Execution *execution) {
    bool is_cast = execution->opcode == OP_CHECKCAST;
    Class *class = resolved_entry(current_class(execution), constant_index(execution));
    if (!class && operand(execution, 0).ref && !(class = class_operand(execution))) return false;
    if (class) quicken_with_class(execution->frame, is_cast ? DO_CHECKCAST : DO_INSTANCEOF, class);

    Object *object = operand(execution, 0).ref;
    if (!is_cast) return finish(execution, 1, TYPE_INT, (Value){.j = object && is_instance(object, class)});
    return !object || is_instance(object, class) || throw_class_cast(execution->thread, class_of(object), class);
}

static bool execute_monitor_instruction(const Execution *execution) {
    Thread *thread = execution->thread;
    Frame *frame = execution->frame;
    Object *object = operand(execution, 0).ref;
    if (!object) return throw_null_pointer(thread);
    if (execution->opcode == OP_MONITORENTER) {
        monitor_enter(thread, object);
        frame->lock_count++;
    } else if (monitor_exit(thread, object, frame->lock_count)) {
        frame->lock_count--;
    } else {
        return throw_new(thread, ILLEGAL_MONITOR_STATE_EXCEPTION, "current thread is not owner");
    }
    return finish(execution, 1, TYPE_VOID, (Value){0});
}

static bool execute_athrow(const Execution *execution) {
    Object *exception = operand(execution, 0).ref;
    return exception ? throw_object(execution->thread, exception) : throw_null_pointer(execution->thread);
}

// Returns as MAY_THROW does. On success, the frame's operands are those of the next instruction.
static bool execute(const Execution *execution) {
    switch (execution->opcode) {
    case OP_LDC ... OP_LDC2_W: return execute_ldc(execution);
    case OP_IALOAD ... OP_SALOAD:
    case OP_IASTORE ... OP_SASTORE: return fail_array_access(execution);
    case OP_IDIV:
    case OP_LDIV:
    case OP_IREM:
    case OP_LREM: return throw_division_by_zero(execution->thread);
    case OP_IRETURN ... OP_RETURN: return throw_without_message(execution->thread, ILLEGAL_MONITOR_STATE_EXCEPTION);
    case OP_GETSTATIC ... OP_PUTFIELD: return execute_field_access(execution);
    case OP_NEW: return execute_new(execution);
    case OP_NEWARRAY: return execute_newarray(execution);
    case OP_ANEWARRAY: return execute_anewarray(execution);
    case OP_MULTIANEWARRAY: return execute_multianewarray(execution);
    case OP_ARRAYLENGTH: return throw_null_pointer(execution->thread);
    case OP_ATHROW: return execute_athrow(execution);
    case OP_CHECKCAST:
    case OP_INSTANCEOF: return execute_type_test(execution);
    case OP_MONITORENTER:
    case OP_MONITOREXIT: return execute_monitor_instruction(execution);
    default: FATAL("%s has no slow path", opcode_name(execution->opcode));
    }
}

// ---- Invocations ----

static bool link_call(const Execution *execution, LinkedCall *call, Class **interface) {
    Thread *thread = execution->thread;
    LINKING_SCOPE(thread);
    uint16_t index = constant_index(execution);
    if (execution->opcode == OP_INVOKEDYNAMIC)
        return resolve_dynamic_call(thread, frame_method(execution->frame), (uint32_t)execution->bci, index, call);
    if (!resolve_call(thread, current_class(execution), index, execution->opcode, call)) return false;
    Class *current = current_class(execution);
    if (execution->opcode == OP_INVOKEINTERFACE)
        return (*interface =
                    resolve_class(thread, current, (uint16_t)constant_member_class_index(current->file, index)));
    return execution->opcode != OP_INVOKESTATIC || call->method->linker ||
           initialize_class(thread, call->method->holder);
}

// Returns the method to run, with all its arguments pushed.
static Method *prepare_call(const Execution *execution) {
    Thread *thread = execution->thread;
    Opcode opcode = execution->opcode;
    LinkedCall call;
    Class *interface = NULL;
    if (!link_call(execution, &call, &interface)) return NULL;
    quicken_call(execution->frame, opcode, constant_index(execution), &call, interface);

    Method *method = call.method;
    if (opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC) {
        Object *receiver = operand(execution, method->argument_slots - 1 - (call.appendix != NULL)).ref;
        if (!receiver) return throw_null_pointer(thread);
        if (interface && !is_instance(receiver, interface))
            return throw_not_implementing(thread, class_of(receiver), interface);
        const Class *current = current_class(execution);
        if (checks_special_receiver(current, opcode, method) && !is_instance(receiver, class_identity(current)))
            return throw_foreign_receiver(thread, class_of(receiver), current);
        if (opcode != OP_INVOKESPECIAL && !method_is_static(method) && !method->linker)
            return select_method(thread, class_of(receiver), method);
    }
    if (call.appendix) push_operand(execution->frame, TYPE_REFERENCE, (Value){.ref = *call.appendix});
    return method;
}

static Step execute_invocation(const Execution *execution, const Cell *next) {
    Method *method = prepare_call(execution);
    if (!method) return unwind(execution->thread);
    if (method->intrinsic != INTRINSIC_OBJECT_INIT || !method_may_be_bypassed(method) ||
        thread_is_observed(execution->thread))
        return call_slowly(execution->thread, method, next);

    // JLS 12.6.1: an object becomes finalizable when Object's constructor has completed.
    Object *object = operand(execution, 0).ref;
    if (class_of(object)->has_finalizer && !register_finalizer(execution->thread, object))
        return unwind(execution->thread);
    finish(execution, 1, TYPE_VOID, (Value){0});
    return resume_at(next);
}

Step execute_slowly(Thread *thread) {
    Frame *frame = thread->top_frame;
    Method *method = frame_method(frame);
    const uint8_t *code = method_bytecode(method);
    int bci = (int)frame_bci(frame);
    Execution execution = {thread, frame, code, bci, code[bci]};
    const Cell *next = method->body->cells + bci + bytecode_length(code, bci);
    if (opcode_has(execution.opcode, OPCODE_INVOKES)) return execute_invocation(&execution, next);
    return execute(&execution) ? resume_at(next) : unwind(thread);
}
