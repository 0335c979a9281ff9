// arrays.h: handlers for arrays. Those for ints and longs also move floats and doubles.
#pragma once

#include "heap/access.h"
#include "heap/heap.h"
#include "interpreter/machine.h"
#include "model/library.h"

// Declares `array` and `index`, which lie beneath `depth` slots, once they are known to name an element.
#define CHECKED_ELEMENT(depth)                             \
    Object *array = as_object(peek(machine, (depth) + 1)); \
    uint32_t index = (uint32_t)peek(machine, depth);       \
    if (UNLIKELY(!array) || UNLIKELY(index >= (uint32_t)array_length(array))) return SLOW_PATH

#define ARRAY_LOAD(name, slots, expression)     \
    HANDLER(name) {                             \
        CHECKED_ELEMENT(0);                     \
        replace(machine, 2, slots, expression); \
        return advance(machine, 1);             \
    }

#define ARRAY_STORE(name, slots, type, expression)               \
    HANDLER(name) {                                              \
        CHECKED_ELEMENT(slots);                                  \
        ARRAY_ELEMENTS(type, array)[index] = (type)(expression); \
        pop(machine, 2 + (slots));                               \
        return advance(machine, 1);                              \
    }

// clang-format off
ARRAY_LOAD(BALOAD, 1, from_int(ARRAY_ELEMENTS(int8_t, array)[index]))
ARRAY_LOAD(CALOAD, 1, ARRAY_ELEMENTS(uint16_t, array)[index])
ARRAY_LOAD(SALOAD, 1, from_int(ARRAY_ELEMENTS(int16_t, array)[index]))
ARRAY_LOAD(IALOAD, 1, ARRAY_ELEMENTS(uint32_t, array)[index])
ARRAY_LOAD(LALOAD, 2, ARRAY_ELEMENTS(uint64_t, array)[index])
ARRAY_LOAD(AALOAD, 1, from_object(array_load_reference_as(machine->narrow, array, (int32_t)index)))

ARRAY_STORE(BASTORE, 1, uint8_t, class_of(array)->element_type == TYPE_BOOLEAN ? machine->top & 1 : machine->top)
ARRAY_STORE(CASTORE, 1, uint16_t, machine->top)
ARRAY_STORE(IASTORE, 1, uint32_t, machine->top)
ARRAY_STORE(LASTORE, 2, uint64_t, machine->top)
// clang-format on

HANDLER(AASTORE) {
    CHECKED_ELEMENT(1);
    Object *value = as_object(machine->top);
    if (value && UNLIKELY(!is_instance(value, class_of(array)->component_type))) return SLOW_PATH;
    array_store_reference_as(machine->narrow, array, (int32_t)index, value);
    pop(machine, 3);
    return advance(machine, 1);
}

HANDLER(ARRAYLENGTH) {
    if (UNLIKELY(!machine->top)) return SLOW_PATH;
    machine->top = from_int(array_length(as_object(machine->top)));
    return advance(machine, 1);
}

static ALWAYS_INLINE Outcome allocate_array(Machine *machine, int instruction_length, const Class *class) {
    int32_t length = as_int(machine->top);
    Object *array = LIKELY(length >= 0) ? heap_try_allocate(machine->thread, array_size(class, length)) : NULL;
    if (UNLIKELY(!array)) return SLOW_PATH;
    array->class_address = low_address(class);
    PRIMITIVE_FIELD(int32_t, array, ARRAY_LENGTH_OFFSET) = length;
    machine->top = from_object(array);
    return advance(machine, instruction_length);
}

HANDLER(NEWARRAY) { return allocate_array(machine, 2, library.primitive_arrays[byte_operand(machine->pc)]); }
HANDLER(ANEWARRAY) { return allocate_array(machine, 3, address_operand(machine->pc, 0)); }
