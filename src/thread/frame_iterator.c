#include "thread/frame_iterator.h"

#include "code/code_cache.h"
#include "thread/frame_map.h"

// ---- Patched return addresses ----

// The position of the entry for `slot`, or where one would go. Older frames have higher addresses.
static uint32_t patch_position(const Thread *thread, const Value *slot) {
    uint32_t low = 0, high = thread->patched_returns.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (thread->patched_returns.items[middle].slot > slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const void *return_address(const Thread *thread, const Value *slot) {
    const void *address = (const void *)slot->bits;
    if (address != return_to_invalidated_frame) return address;
    return thread->patched_returns.items[patch_position(thread, slot)].original;
}

bool compiled_frame_is_invalidated(const PhysicalFrame *frame) {
    return frame->slots[-1].bits == (uintptr_t)return_to_invalidated_frame;
}

void compiled_frame_invalidate(const PhysicalFrame *frame) {
    if (compiled_frame_is_invalidated(frame)) return;
    Thread *thread = frame->thread;
    Value *slot = frame->slots - 1;
    VECTOR_INSERT(&thread->patched_returns, patch_position(thread, slot), (PatchedReturn){slot, frame->pc});
    slot->bits = (uintptr_t)return_to_invalidated_frame;
}

void compiled_frame_forget_invalidation(const PhysicalFrame *frame) {
    if (!compiled_frame_is_invalidated(frame)) return;
    PatchedReturn patch = VECTOR_POP(&frame->thread->patched_returns);
    ASSERT(patch.slot == frame->slots - 1);
    patch.slot->bits = (uintptr_t)patch.original;
}

// ---- Physical frames ----

// Moves to the frame that the return address in `slot` leads to; to `header` if there is none, or it is not compiled.
static void move_to(PhysicalFrame *frame, Frame *header, Value *slot, SavedRegisters *registers) {
    const void *pc = slot ? return_address(frame->thread, slot) : return_to_interpreter;
    frame->header = header;
    if (pc == return_to_interpreter) {
        frame->kind = header ? frame_kind(header) : FRAME_ENTRY;
        frame->code = NULL;
        return;
    }
    frame->kind = FRAME_COMPILED;
    frame->code = code_at(pc);
    frame->pc = pc;
    frame->slots = slot + 1;
    frame->registers = registers;
}

PhysicalFrame physical_frame_top(Thread *thread) {
    PhysicalFrame frame = {.thread = thread};
    move_to(&frame, thread->top_frame, thread->compiled_top, thread->saved_registers);
    return frame;
}

void physical_frame_next(PhysicalFrame *frame) {
    Frame *header = frame->header;
    if (frame->kind == FRAME_COMPILED) {
        move_to(frame, header, compiled_frame_end(frame), NULL);
    } else if (frame->kind == FRAME_ENTRY) {
        const EntryFrame *entry = (const EntryFrame *)header;
        move_to(frame, frame_previous(header), entry->compiled_top, entry->saved_registers);
    } else {
        move_to(frame, frame_previous(header), header->caller_is_compiled ? frame_locals(header) + 1 : NULL, NULL);
    }
}

Value compiled_frame_read(const PhysicalFrame *frame, ValueLocation location) {
    switch (location.kind) {
    case LOCATION_SLOT: return frame->slots[location.index];
    case LOCATION_REGISTER: return frame->registers->general[location.index];
    case LOCATION_FLOAT_REGISTER: return frame->registers->floats[location.index];
    case LOCATION_CONSTANT: return (Value){.j = location.bits};
    case LOCATION_ROOT: return (Value){.ref = *location.root};
    case LOCATION_DEAD: return (Value){.bits = 0};
    case LOCATION_VIRTUAL: break;
    }
    FATAL("a virtual object has no value");
}

// ---- The specification's frames ----

static void show_scope(JavaFrame *frame, ScopeId id) {
    frame->scope = code_scope(frame->physical.code, id);
    frame->method = frame->scope.method;
    frame->bci = (int32_t)frame->scope.bci;
    frame->lock_count = frame->scope.lock_count - frame->scope.elided_lock_count;
}

// Shows the youngest method in the physical frame or, if it has none, in an older one.
static void show_physical_frame(JavaFrame *frame) {
    PhysicalFrame *physical = &frame->physical;
    for (; physical->header; physical_frame_next(physical)) {
        if (physical->kind == FRAME_COMPILED) {
            ScopeId scope = compiled_frame_site(physical).scope;
            if (scope == NO_SCOPE) continue;
            show_scope(frame, scope);
            return;
        }
        if (physical->kind == FRAME_ENTRY) continue;
        frame->method = frame_method(physical->header);
        frame->bci = physical->kind == FRAME_NATIVE ? NATIVE_BCI : (int32_t)frame_bci(physical->header);
        frame->lock_count = physical->header->lock_count;
        return;
    }
    frame->method = NULL;
}

JavaFrame java_frame_top(Thread *thread) {
    JavaFrame frame = {.physical = physical_frame_top(thread)};
    show_physical_frame(&frame);
    return frame;
}

static bool is_compiled(const JavaFrame *frame) { return frame->physical.kind == FRAME_COMPILED; }

void java_frame_next(JavaFrame *frame) {
    frame->locks_above += frame->lock_count;
    if (is_compiled(frame) && frame->scope.caller != NO_SCOPE) {
        show_scope(frame, frame->scope.caller);
    } else {
        physical_frame_next(&frame->physical);
        show_physical_frame(frame);
    }
}

Object *java_frame_lock(const JavaFrame *frame, uint32_t index) {
    return (frame->physical.thread->locks.top - frame->locks_above - frame->lock_count)[index];
}

uint32_t java_frame_local_count(const JavaFrame *frame) {
    return is_compiled(frame) ? frame->method->info->max_locals : frame_local_count(frame->physical.header);
}

uint32_t java_frame_operand_count(const JavaFrame *frame) {
    return is_compiled(frame) ? frame->scope.stack_count : frame->physical.header->operand_count;
}

static Slot scope_slot(const JavaFrame *frame, uint32_t position) {
    ValueLocation location = scope_location(&frame->scope, position);
    if (location.kind == LOCATION_DEAD || location.kind == LOCATION_VIRTUAL) return (Slot){.kind = SLOT_UNAVAILABLE};
    return (Slot){location.is_reference ? SLOT_REFERENCE : SLOT_PRIMITIVE,
                  compiled_frame_read(&frame->physical, location)};
}

static Slot mapped_slot(const Frame *header, uint32_t position, const Value *value) {
    return (Slot){slot_set_has(frame_map(header)->references, (int)position) ? SLOT_REFERENCE : SLOT_PRIMITIVE, *value};
}

Slot java_frame_local(const JavaFrame *frame, uint32_t index) {
    const Frame *header = frame->physical.header;
    if (!is_compiled(frame)) return mapped_slot(header, index, frame_locals(header) - index);
    return index < frame->scope.local_count ? scope_slot(frame, index) : (Slot){.kind = SLOT_UNAVAILABLE};
}

Slot java_frame_operand(const JavaFrame *frame, uint32_t index) {
    const Frame *header = frame->physical.header;
    if (is_compiled(frame)) return scope_slot(frame, frame->scope.local_count + index);
    return mapped_slot(header, frame_local_count(header) + index, frame_operand(header, index));
}
