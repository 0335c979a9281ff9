// Everything is read out of the frame, with references going into handles, before anything can reach a safepoint.
#include "compiler/deoptimize.h"

#include "classfile/bytecode.h"
#include "compiler/code_log.h"
#include "compiler/recall.h"
#include "compiler/tiering.h"
#include "heap/access.h"
#include "interpreter/interpreter.h"
#include "runtime/allocation.h"
#include "runtime/exceptions.h"
#include "runtime/monitor.h"
#include "thread/frame_edits.h"
#include "thread/handle.h"

enum { MAX_RESULT_SLOTS = 2 };

// A primitive, or else a reference.
typedef struct {
    Value value;
    Handle handle;
    bool is_virtual;
} Recovered;

typedef struct {
    Scope scope;
    Recovered *slots;  // The locals and the operands.
    Recovered *locks;  // In pairs, as the scope lists them.
} RecoveredScope;

typedef struct {
    uint32_t object, offset;
    BasicType type;
    Recovered value;
} RecoveredField;

typedef struct {
    Thread *thread;
    const PhysicalFrame *frame;
    Site site;
    Arena *arena;
    VECTOR(RecoveredScope) scopes;  // Innermost first.
    uint32_t object_count;
    Handle *objects;  // The virtual ones; null until they are allocated.
    VECTOR(RecoveredField) fields;
} Deoptimization;

static Value current_value(Recovered recovered) {
    return recovered.handle.slot ? (Value){.ref = handle_get(recovered.handle)} : recovered.value;
}

// Reading the frame.

static Recovered recover(Deoptimization *deoptimization, ValueLocation location) {
    if (location.kind == LOCATION_VIRTUAL)
        return (Recovered){.handle = deoptimization->objects[location.index], .is_virtual = true};
    Value value = compiled_frame_read(deoptimization->frame, location);
    if (location.is_reference) return (Recovered){.handle = handle_new(deoptimization->thread, value.ref)};
    return (Recovered){.value = value};
}

static Recovered *recover_several(Deoptimization *deoptimization, LocationReader *reader, uint32_t count,
                                  uint32_t room) {
    Recovered *values = ARENA_ARRAY(deoptimization->arena, Recovered, count + room);
    for (uint32_t index = 0; index < count; index++) values[index] = recover(deoptimization, read_location(reader));
    return values;
}

// Drops an object's cache from the recovered fields, and its value too if the cache has the box.
static void find_cached_box(Deoptimization *deoptimization, uint32_t first_field) {
    RecoveredField *fields = deoptimization->fields.items + first_field;
    uint32_t count = deoptimization->fields.count - first_field, cache_index = 0;
    while (cache_index < count && fields[cache_index].offset != BOX_CACHE_OFFSET) cache_index++;
    if (cache_index == count) return;

    Object *cache = current_value(fields[cache_index].value).ref;
    Handle box = deoptimization->objects[fields[cache_index].object];
    VECTOR_SWAP_REMOVE(&deoptimization->fields, first_field + cache_index);
    int64_t value = count == 1 ? 0 : fields->type == TYPE_LONG ? fields->value.value.j : fields->value.value.i;
    uint64_t index = (uint64_t)value - (uint64_t)LOWEST_CACHED_BOX;
    if (index >= (uint64_t)array_length(cache)) return;
    handle_set(box, array_load_reference(cache, (int32_t)index));
    deoptimization->fields.count = first_field;
}

static void recover_virtual_objects(Deoptimization *deoptimization) {
    const Code *code = deoptimization->frame->code;
    uint32_t count = deoptimization->object_count = site_virtual_object_count(code, &deoptimization->site);
    deoptimization->objects = ARENA_ARRAY(deoptimization->arena, Handle, count);
    for (uint32_t index = 0; index < count; index++)
        deoptimization->objects[index] = handle_new(deoptimization->thread, NULL);
    for (uint32_t index = 0; index < count; index++) {
        VirtualObject object = site_virtual_object(code, &deoptimization->site, index);
        uint32_t first_field = deoptimization->fields.count;
        for (uint32_t rest = object.field_count; rest > 0; rest--) {
            VirtualField field = read_virtual_field(&object.fields);
            VECTOR_PUSH(&deoptimization->fields,
                        (RecoveredField){index, field.offset, field.type, recover(deoptimization, field.value)});
        }
        find_cached_box(deoptimization, first_field);
    }
}

// A debugger has allocated them already, and may have changed them since.
static void adopt_virtual_objects(Deoptimization *deoptimization, const FrameEdits *edits) {
    for (uint32_t index = 0; index < edits->objects.count; index++)
        handle_set(deoptimization->objects[index], *edits->objects.items[index]);
    if (edits->objects.count > 0) deoptimization->fields.count = 0;
}

static void recover_scopes(Deoptimization *deoptimization) {
    for (ScopeId id = deoptimization->site.scope; id != NO_SCOPE;) {
        Scope scope = code_scope(deoptimization->frame->code, id);
        LocationReader reader = scope.values;
        Recovered *slots =
            recover_several(deoptimization, &reader, scope.local_count + scope.stack_count, MAX_RESULT_SLOTS);
        Recovered *locks = recover_several(deoptimization, &reader, 2 * scope.elided_lock_count, 0);
        VECTOR_PUSH(&deoptimization->scopes, (RecoveredScope){scope, slots, locks});
        id = scope.caller;
    }
}

// The call at the innermost scope has returned, and its result is still in a register.
static void recover_result(Deoptimization *deoptimization) {
    RecoveredScope *innermost = &deoptimization->scopes.items[0];
    Scope *scope = &innermost->scope;
    const ClassFile *file = scope->method->holder->file;
    StackEffect effect = bytecode_stack_effect(file, method_info_code(file, scope->method->info), (int)scope->bci);
    if (effect.pushes == 0) return;

    ValueLocation result = {
        .kind = LOCATION_REGISTER, .is_reference = effect.type == TYPE_REFERENCE, .index = RESULT_REGISTER};
    if (basic_type_is_floating(effect.type)) result = (ValueLocation){.kind = LOCATION_FLOAT_REGISTER, .index = 0};
    scope->stack_count += (uint32_t)effect.pushes;
    innermost->slots[scope->local_count + scope->stack_count - 1] = recover(deoptimization, result);
}

// Undoing escape analysis.

static void store_field(Object *object, const RecoveredField *field) {
    Value value = current_value(field->value);
    if (field->type == TYPE_REFERENCE)
        store_reference(object, field->offset, value.ref);
    else
        memcpy((char *)object + field->offset, &value, basic_type_size(field->type));
}

// If the heap has no room, OutOfMemoryError is pending and some of the objects stay null.
MAY_THROW static bool allocate_virtual_objects(Deoptimization *deoptimization) {
    Thread *thread = deoptimization->thread;
    Handle exception = handle_new(thread, take_pending_exception(thread));
    for (uint32_t index = 0; index < deoptimization->object_count && !has_pending_exception(thread); index++) {
        if (handle_get(deoptimization->objects[index])) continue;
        VirtualObject object = site_virtual_object(deoptimization->frame->code, &deoptimization->site, index);
        handle_set(deoptimization->objects[index], class_is_array(object.class)
                                                       ? new_array(thread, object.class, object.length)
                                                       : new_object(thread, object.class));
    }
    if (has_pending_exception(thread)) return false;
    thread->pending_exception = handle_get(exception);

    VECTOR_FOR_EACH(&deoptimization->fields, field) {
        store_field(handle_get(deoptimization->objects[field->object]), field);
    }
    return true;
}

static void take_elided_locks(Deoptimization *deoptimization) {
    uint32_t younger = deoptimization->site.lock_count;
    for (uint32_t index = deoptimization->scopes.count; index-- > 0;) {
        RecoveredScope *recovered = &deoptimization->scopes.items[index];
        const Recovered *elided = recovered->locks, *end = elided + 2 * recovered->scope.elided_lock_count;
        for (uint32_t position = 0, count = recovered->scope.lock_count; position < count; position++) {
            if (elided == end || elided[0].value.bits != position) {
                younger--;
                continue;
            }
            Object *object = current_value(elided[1]).ref;
            elided += 2;
            if (object)
                monitor_enter_beneath(deoptimization->thread, object, younger);
            else
                recovered->scope.lock_count--;
        }
    }
}

// Handing over.

// Allocating may have let a redefinition in, which gives the frame's scopes the obsolete versions of their methods.
static void read_methods_again(Deoptimization *deoptimization) {
    ScopeId id = deoptimization->site.scope;
    VECTOR_FOR_EACH(&deoptimization->scopes, recovered) {
        recovered->scope.method = code_scope(deoptimization->frame->code, id).method;
        id = recovered->scope.caller;
    }
}

static FrameImage frame_image(Arena *arena, const RecoveredScope *recovered) {
    const Scope *scope = &recovered->scope;
    uint32_t count = scope->local_count + scope->stack_count;
    Value *values = ARENA_ARRAY(arena, Value, count);
    for (uint32_t index = 0; index < count; index++) values[index] = current_value(recovered->slots[index]);
    return (FrameImage){.method = scope->method,
                        .bci = scope->bci,
                        .lock_count = scope->lock_count,
                        .local_count = scope->local_count,
                        .operand_count = scope->stack_count,
                        .locals = values,
                        .operands = values + scope->local_count};
}

static bool holds_virtual_object(const RecoveredScope *recovered) {
    for (uint32_t index = 0; index < recovered->scope.local_count + recovered->scope.stack_count; index++)
        if (recovered->slots[index].is_virtual) return true;
    return false;
}

// A handler must never see null in place of an object. So if objects are missing, the error is thrown as if from the
// call of the outermost method that holds one.
static FrameImage *frame_images(const Deoptimization *deoptimization, bool has_objects) {
    uint32_t count = deoptimization->scopes.count;
    FrameImage *images = ARENA_ARRAY(deoptimization->arena, FrameImage, count);
    bool is_lost = false;
    for (uint32_t index = 0; index < count; index++) {
        const RecoveredScope *recovered = &deoptimization->scopes.items[count - 1 - index];
        is_lost |= !has_objects && holds_virtual_object(recovered);
        images[index] = frame_image(deoptimization->arena, recovered);
        images[index].is_lost = is_lost;
    }
    return images;
}

// An exception from a call always counts against the code: its next compilation has a landing pad, or knows one more
// catch type. An allocation or a poll cannot be given a landing pad, so what those throw counts only once.
static TrapReason reason_for(const Thread *thread, const Site *site, const Scope *innermost) {
    if (site->on_exception != ON_EXCEPTION_DEOPTIMIZE) return site->trap_reason;
    if (!has_pending_exception(thread)) return TRAP_NONE;
    bool is_known = was_ever_trapped(innermost->method, innermost->bci, TRAP_EXCEPTION);
    return is_known ? site->trap_reason : TRAP_EXCEPTION;
}

const void *deoptimize(Thread *thread, const PhysicalFrame *frame) {
    HANDLE_SCOPE(thread);
    ARENA_SCOPE(arena);
    Deoptimization deoptimization = {.thread = thread,
                                     .frame = frame,
                                     .site = compiled_frame_site(frame),
                                     .arena = &arena,
                                     .scopes.arena = &arena,
                                     .fields.arena = &arena};
    const Site *site = &deoptimization.site;
    recover_virtual_objects(&deoptimization);
    if (frame_edits_find(frame)) adopt_virtual_objects(&deoptimization, frame_edits_find(frame));
    recover_scopes(&deoptimization);
    if (!site->reexecutes && !has_pending_exception(thread)) recover_result(&deoptimization);

    const Scope *innermost = &deoptimization.scopes.items[0].scope;
    TrapReason reason = reason_for(thread, site, innermost);
    log_deoptimization(frame->code, innermost->method, innermost->bci, reason);
    if (reason != TRAP_NONE) tiering_trap(frame->code, innermost->method, innermost->bci, reason);

    bool has_objects = deoptimization.object_count == 0 || allocate_virtual_objects(&deoptimization);
    take_elided_locks(&deoptimization);
    if (deoptimization.object_count > 0) read_methods_again(&deoptimization);

    uint32_t count = deoptimization.scopes.count;
    interpreter_replace_frame(frame, frame_images(&deoptimization, has_objects), count,
                              site->reexecutes ? RESUME_AT_INSTRUCTION : RESUME_AFTER_INSTRUCTION);

    bool may_be_at_loop = count == 1 && site->reexecutes && innermost->stack_count == 0 && reason == TRAP_NONE;
    return may_be_at_loop ? tiering_better_loop_entry(frame->code, innermost->bci) : NULL;
}

bool allocate_frame_objects(Thread *self, const PhysicalFrame *frame) {
    if (frame_edits_of(frame)->objects.count > 0) return true;
    HANDLE_SCOPE(self);
    ARENA_SCOPE(arena);
    Deoptimization deoptimization = {
        .thread = self, .frame = frame, .site = compiled_frame_site(frame), .arena = &arena, .fields.arena = &arena};
    recover_virtual_objects(&deoptimization);
    if (!allocate_virtual_objects(&deoptimization)) return false;
    FrameEdits *edits = frame_edits_of(frame);
    for (uint32_t index = 0; index < deoptimization.object_count; index++)
        VECTOR_PUSH(&edits->objects, root_new(&frame_edit_roots, handle_get(deoptimization.objects[index])));
    return true;
}
