// objects.h: handlers for fields, allocation, type tests and locks.
//
// The word of a field instruction is the field's offset; that of the ANY forms, which serve the rarer cases, its Field.
#pragma once

#include "heap/heap.h"
#include "interpreter/field_access.h"
#include "interpreter/machine.h"
#include "runtime/monitor.h"

#define GET(name, slots, expression)                  \
    HANDLER(name) {                                   \
        Object *holder = as_object(machine->top);     \
        size_t offset = word_operand(machine->pc, 0); \
        if (UNLIKELY(!holder)) return SLOW_PATH;      \
        replace(machine, 1, slots, expression);       \
        return advance(machine, 3);                   \
    }

#define PUT(name, slots, statement)                       \
    HANDLER(name) {                                       \
        Object *holder = as_object(peek(machine, slots)); \
        size_t offset = word_operand(machine->pc, 0);     \
        if (UNLIKELY(!holder)) return SLOW_PATH;          \
        statement;                                        \
        pop(machine, 1 + (slots));                        \
        return advance(machine, 3);                       \
    }

#define GET_STATIC(name, slots, expression)                                     \
    HANDLER(name) {                                                             \
        Object *holder = *(Object **)address_operand(machine->pc, 0);           \
        size_t offset = (size_t)byte_operand(machine->pc) * STATIC_OFFSET_UNIT; \
        push(machine, slots, expression);                                       \
        return advance(machine, 3);                                             \
    }

static ALWAYS_INLINE uint64_t load_reference_field(const Machine *machine, const Object *holder, size_t offset) {
    Object *value = load_reference_as(machine->narrow, holder, offset);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return from_object(value);
}

// clang-format off
GET(GET_BYTE, 1, from_int(LOAD_FIELD(int8_t, holder, offset)))
GET(GET_CHAR, 1, LOAD_FIELD(uint16_t, holder, offset))
GET(GET_SHORT, 1, from_int(LOAD_FIELD(int16_t, holder, offset)))
GET(GET_INT, 1, LOAD_FIELD(uint32_t, holder, offset))
GET(GET_LONG, 2, LOAD_FIELD(uint64_t, holder, offset))
GET(GET_REFERENCE, 1, load_reference_field(machine, holder, offset))
GET(GET_REFERENT, 1, from_object(load_reference_weak(holder, offset)))

// PUT_BYTE's byte is a mask, which is 1 for a boolean.
PUT(PUT_BYTE, 1, STORE_FIELD(uint8_t, holder, offset, machine->top & byte_operand(machine->pc)))
PUT(PUT_CHAR, 1, STORE_FIELD(uint16_t, holder, offset, machine->top))
PUT(PUT_INT, 1, STORE_FIELD(uint32_t, holder, offset, machine->top))
PUT(PUT_LONG, 2, STORE_FIELD(uint64_t, holder, offset, machine->top))
PUT(PUT_REFERENCE, 1, store_reference_as(machine->narrow, holder, offset, as_object(machine->top)))

GET_STATIC(GET_STATIC_INT, 1, LOAD_FIELD(uint32_t, holder, offset))
GET_STATIC(GET_STATIC_LONG, 2, LOAD_FIELD(uint64_t, holder, offset))
GET_STATIC(GET_STATIC_REFERENCE, 1, load_reference_field(machine, holder, offset))
// clang-format on

// Flags such as $assertionsDisabled are read often, and their offsets are no multiple of STATIC_OFFSET_UNIT.
HANDLER(GET_STATIC_BYTE) {
    const Field *field = address_operand(machine->pc, 0);
    push(machine, 1, from_int(LOAD_FIELD(int8_t, class_mirror(field_holder(field)), field->offset)));
    return advance(machine, 3);
}

// The byte of these three is the value's size in slots.

HANDLER(PUT_ANY) {
    Object *holder = machine->sp[byte_operand(machine->pc)].ref;
    if (UNLIKELY(!holder)) return SLOW_PATH;
    field_put(address_operand(machine->pc, 0), holder, (Value){.bits = machine->top});
    pop(machine, 1 + byte_operand(machine->pc));
    return advance(machine, 3);
}

HANDLER(GET_STATIC_ANY) {
    const Field *field = address_operand(machine->pc, 0);
    Value value = field_get(field, class_mirror(field_holder(field)));
    push(machine, byte_operand(machine->pc), value.bits);
    return advance(machine, 3);
}

HANDLER(PUT_STATIC_ANY) {
    const Field *field = address_operand(machine->pc, 0);
    field_put(field, class_mirror(field_holder(field)), (Value){.bits = machine->top});
    pop(machine, byte_operand(machine->pc));
    return advance(machine, 3);
}

HANDLER(NEW) {
    const Class *class = address_operand(machine->pc, 0);
    Object *object = heap_try_allocate(machine->thread, class->instance_size);
    if (UNLIKELY(!object)) return SLOW_PATH;
    object->class_address = low_address(class);
    push(machine, 1, from_object(object));
    return advance(machine, 3);
}

HANDLER(CHECKCAST) {
    Object *object = as_object(machine->top);
    if (LIKELY(object) && UNLIKELY(!is_instance(object, address_operand(machine->pc, 0)))) return SLOW_PATH;
    return advance(machine, 3);
}

HANDLER(INSTANCEOF) {
    Object *object = as_object(machine->top);
    machine->top = object && is_instance(object, address_operand(machine->pc, 0));
    return advance(machine, 3);
}

HANDLER(MONITORENTER) {
    Object *object = as_object(machine->top);
    if (UNLIKELY(!object || !monitor_try_enter(machine->thread, object))) return SLOW_PATH;
    running_frame(machine)->lock_count++;
    pop(machine, 1);
    return advance(machine, 1);
}

HANDLER(MONITOREXIT) {
    Object *object = as_object(machine->top);
    Frame *frame = running_frame(machine);
    if (UNLIKELY(frame->lock_count == 0 || lock_stack_top(&machine->thread->locks) != object)) return SLOW_PATH;
    if (UNLIKELY(!monitor_try_exit(machine->thread, object))) return SLOW_PATH;
    frame->lock_count--;
    pop(machine, 1);
    return advance(machine, 1);
}

// In place of calls.

HANDLER(OBJECT_INIT) {
    if (UNLIKELY(class_of(as_object(machine->top))->has_finalizer)) return SLOW_PATH;
    pop(machine, 1);
    return advance(machine, 3);
}

HANDLER(GET_CLASS) {
    if (UNLIKELY(!machine->top)) return SLOW_PATH;
    machine->top = from_object(class_mirror(class_of(as_object(machine->top))));
    return advance(machine, 3);
}

HANDLER(CURRENT_THREAD) {
    push(machine, 1, from_object(machine->thread->java_thread));
    return advance(machine, 3);
}
