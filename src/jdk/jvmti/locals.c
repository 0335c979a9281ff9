// locals.c: reads and writes the local variables of frames.
//
// A compiled frame is read where it is. One that is written, or asked for an object that it never allocated, gets
// FrameEdits, and is deoptimized when it next runs.
#include "classfile/flow.h"
#include "compiler/deoptimize.h"
#include "jdk/jvmti/interface.h"
#include "thread/frame_edits.h"

typedef struct {
    JavaFrame frame;
    uint32_t slot;           // That holds the value: for a long or a double, the second.
    uint32_t inlined_depth;  // Within its physical frame.
    const char *descriptor;  // NULL if the method does not name its variables.
} Local;

static bool is_compiled(const Local *local) { return local->frame.physical.kind == FRAME_COMPILED; }

// A debugger must not hide a reference from the collector, nor give it a number for one.
static bool holds_reference(const Local *local, uint32_t slot) {
    if (!is_compiled(local)) return java_frame_local(&local->frame, slot).kind == SLOT_REFERENCE;
    const Method *method = local->frame.method;
    AUTO_FREE uint64_t *references =
        checked_calloc((size_t)slot_set_words(method->info->max_locals + method->info->max_stack), sizeof *references);
    Flow *flow = flow_analyze(method->holder->file, method->info);
    flow_reference_map(flow, local->frame.bci, references);
    flow_free(flow);
    return slot_set_has(references, (int)slot);
}

static jvmtiError find_descriptor(Local *local, jint index) {
    const ClassFile *file = local->frame.method->holder->file;
    Attribute table = attribute_find(file, local->frame.method->info->attributes, ATTRIBUTE_LOCAL_VARIABLES);
    const LocalVariable *variable = table.data;
    for (int rest = ATTRIBUTE_COUNT(table, LocalVariable), bci = local->frame.bci; rest > 0; rest--, variable++) {
        if (variable->local != index || bci < variable->start_bci || bci > variable->start_bci + variable->length)
            continue;
        local->descriptor = constant_utf8(file, variable->descriptor_index);
        if (bci < variable->start_bci + variable->length) break;
    }
    return local->descriptor || !table.data ? JVMTI_ERROR_NONE : JVMTI_ERROR_INVALID_SLOT;
}

static uint32_t inlined_depth(const JavaFrame *frame) {
    uint32_t depth = 0;
    const Code *code = frame->physical.code;
    for (Scope scope = code_scope(code, compiled_frame_site(&frame->physical).scope);
         scope.caller != frame->scope.caller; depth++)
        scope = code_scope(code, scope.caller);
    return depth;
}

static jvmtiError locate(Thread *target, jint depth, jint index, BasicType type, Local *local) {
    *local = (Local){.slot = (uint32_t)(index + basic_type_slots(type) - 1)};
    jvmtiError error = find_frame(target, depth, &local->frame);
    if (error) return error;
    if (index < 0 || local->slot >= java_frame_local_count(&local->frame)) return JVMTI_ERROR_INVALID_SLOT;
    if (is_compiled(local)) local->inlined_depth = inlined_depth(&local->frame);
    return JVMTI_ERROR_NONE;
}

static jvmtiError find_local(Thread *target, jint depth, jint index, BasicType type, Local *local) {
    jvmtiError error = locate(target, depth, index, type, local);
    if (local->frame.method && method_is_native(local->frame.method)) return JVMTI_ERROR_OPAQUE_FRAME;
    if (error || (error = find_descriptor(local, index))) return error;
    if (local->descriptor && basic_type_computational(basic_type_of(*local->descriptor)) != type)
        return JVMTI_ERROR_TYPE_MISMATCH;
    bool is_reference = holds_reference(local, local->slot) || holds_reference(local, (uint32_t)index);
    return is_reference == (type == TYPE_REFERENCE) ? JVMTI_ERROR_NONE : JVMTI_ERROR_TYPE_MISMATCH;
}

// ---- Reading ----

static const LocalEdit *latest_edit(const Local *local) {
    const FrameEdits *edits = frame_edits_find(&local->frame.physical);
    for (uint32_t index = edits ? edits->locals.count : 0; index-- > 0;) {
        const LocalEdit *edit = &edits->locals.items[index];
        if (edit->depth == local->inlined_depth && edit->slot == local->slot) return edit;
    }
    return NULL;
}

static jvmtiError read_compiled(Thread *self, const Local *local, Value *value) {
    const LocalEdit *edit = latest_edit(local);
    if (edit) {
        *value = edit->root ? (Value){.ref = *edit->root} : edit->value;
        return JVMTI_ERROR_NONE;
    }
    const PhysicalFrame *physical = &local->frame.physical;
    if (local->slot >= local->frame.scope.local_count) return JVMTI_ERROR_INVALID_SLOT;
    ValueLocation location = scope_location(&local->frame.scope, local->slot);
    if (location.kind == LOCATION_DEAD) return JVMTI_ERROR_INVALID_SLOT;
    if (location.kind != LOCATION_VIRTUAL) {
        *value = compiled_frame_read(physical, location);
        return JVMTI_ERROR_NONE;
    }
    if (!allocate_frame_objects(self, physical)) return JVMTI_ERROR_OUT_OF_MEMORY;
    value->ref = *frame_edits_find(physical)->objects.items[location.index];
    return JVMTI_ERROR_NONE;
}

static jvmtiError read_local(Thread *self, const Local *local, Value *value) {
    if (is_compiled(local)) return read_compiled(self, local, value);
    *value = java_frame_local(&local->frame, local->slot).value;
    return JVMTI_ERROR_NONE;
}

#define GET_FUNCTION(Name, type, basic_type, expression)                                                     \
    JVMTI_FUNCTION(GetLocal##Name, LIVE, has->can_access_local_variables, STOPPED(target), ANY(jint, depth), \
                   ANY(jint, index), NEEDED(type *, result)) {                                               \
        Local local;                                                                                         \
        Value value;                                                                                         \
        jvmtiError error = find_local(target, depth, index, basic_type, &local);                             \
        if (!error && !(error = read_local(thread, &local, &value))) *result = expression;                   \
        return error;                                                                                        \
    }

GET_FUNCTION(Object, jobject, TYPE_REFERENCE, local_reference(thread, value.ref))
GET_FUNCTION(Int, jint, TYPE_INT, value.i)
GET_FUNCTION(Long, jlong, TYPE_LONG, value.j)
GET_FUNCTION(Float, jfloat, TYPE_FLOAT, value.f)
GET_FUNCTION(Double, jdouble, TYPE_DOUBLE, value.d)

JVMTI_FUNCTION(GetLocalInstance, LIVE, has->can_access_local_variables, STOPPED(target), ANY(jint, depth),
               NEEDED(jobject *, result)) {
    Local local;
    Value value;
    jvmtiError error = locate(target, depth, 0, TYPE_REFERENCE, &local);
    if (error) return error;
    if (method_is_static(local.frame.method) || !holds_reference(&local, 0)) return JVMTI_ERROR_INVALID_SLOT;
    if (!(error = read_local(thread, &local, &value))) *result = local_reference(thread, value.ref);
    return error;
}

// ---- Writing ----

static jvmtiError set_local(Thread *target, jint depth, jint index, BasicType type, Value value) {
    Local local;
    jvmtiError error = find_local(target, depth, index, type, &local);
    if (error) return error;
    if (type == TYPE_REFERENCE && local.descriptor &&
        !fits_descriptor(value.ref, local.frame.method->holder, local.descriptor))
        return JVMTI_ERROR_TYPE_MISMATCH;
    if (is_compiled(&local)) {
        FrameEdits *edits = frame_edits_of(&local.frame.physical);
        Object **root = type == TYPE_REFERENCE ? root_new(&frame_edit_roots, value.ref) : NULL;
        VECTOR_PUSH(&edits->locals, (LocalEdit){local.inlined_depth, local.slot, value, root});
    } else {
        *(frame_locals(local.frame.physical.header) - local.slot) = value;
    }
    return JVMTI_ERROR_NONE;
}

#define SET_FUNCTION(Name, type, basic_type, ...)                                                            \
    JVMTI_FUNCTION(SetLocal##Name, LIVE, has->can_access_local_variables, STOPPED(target), ANY(jint, depth), \
                   ANY(jint, index), ANY(type, value)) {                                                     \
        return set_local(target, depth, index, basic_type, (Value){__VA_ARGS__});                            \
    }

SET_FUNCTION(Object, jobject, TYPE_REFERENCE, .ref = object_of(value))
SET_FUNCTION(Int, jint, TYPE_INT, .j = value)
SET_FUNCTION(Long, jlong, TYPE_LONG, .j = value)
SET_FUNCTION(Float, jfloat, TYPE_FLOAT, .f = value)
SET_FUNCTION(Double, jdouble, TYPE_DOUBLE, .d = value)
