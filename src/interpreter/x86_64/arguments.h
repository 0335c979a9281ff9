// arguments.h: moves arguments between a frame's locals and the places that the calling conventions give them.
//
// `types` ends with TYPE_NONE, in at least 8 readable bytes. `stack` is where the arguments lie that fit no register.
#pragma once

#include "classfile/descriptor.h"
#include "thread/x86_64/calling_convention.h"

// The next free places. Compiled Java and System V differ only in which registers are meant.
typedef struct ArgumentCursor {
    ArgumentRegisters *registers;
    Value *stack;
    int integers, floats;
} ArgumentCursor;

static ALWAYS_INLINE Value *next_argument(ArgumentCursor *cursor, BasicType type) {
    if (!basic_type_is_floating(type))
        return cursor->integers < INTEGER_ARGUMENT_COUNT ? &cursor->registers->integers[cursor->integers++]
                                                         : cursor->stack++;
    return cursor->floats < FLOAT_ARGUMENT_COUNT ? &cursor->registers->floats[cursor->floats++] : cursor->stack++;
}

static inline bool has_byte(uint64_t word, uint8_t byte) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    uint64_t differences = word ^ ones * byte;
    return (differences - ones) & ~differences & ones << 7;
}

// Whether local i is simply integer register i. Most calls are so, and then all the registers are copied, which is
// cheaper than a loop whose length the processor cannot guess. The slots past the arguments are free stack. Each
// is loaded by itself, as it was stored: a wider load would have to wait for the stores to retire.
static ALWAYS_INLINE bool arguments_are_plain(const BasicType *types) {
    uint64_t word;
    memcpy(&word, types, sizeof word);
    return !(word >> 8 * INTEGER_ARGUMENT_COUNT | has_byte(word, TYPE_LONG) | has_byte(word, TYPE_FLOAT) |
             has_byte(word, TYPE_DOUBLE));
}

static ALWAYS_INLINE void plain_arguments_to_compiled(const Value *locals, ArgumentRegisters *registers) {
#pragma GCC unroll 8
    for (int index = 0; index < INTEGER_ARGUMENT_COUNT; index++)
        registers->integers[index].bits = LOAD_RELAXED(&(locals - index)->bits);
}

static ALWAYS_INLINE void arguments_to_compiled(const BasicType *types, const Value *locals,
                                                ArgumentRegisters *registers, Value *stack) {
    if (LIKELY(arguments_are_plain(types))) {
        plain_arguments_to_compiled(locals, registers);
        return;
    }
    ArgumentCursor cursor = {.registers = registers, .stack = stack};
    for (const Value *slot = locals + 1; *types; types++) {
        slot -= basic_type_slots(*types);
        *next_argument(&cursor, *types) = *slot;
    }
}

static ALWAYS_INLINE void arguments_from_compiled(const BasicType *types, Value *locals, ArgumentRegisters *registers,
                                                  Value *stack) {
    if (LIKELY(arguments_are_plain(types))) {
#pragma GCC unroll 8
        for (int index = 0; index < INTEGER_ARGUMENT_COUNT; index++)
            (locals - index)->bits = LOAD_RELAXED(&registers->integers[index].bits);
        return;
    }
    ArgumentCursor cursor = {.registers = registers, .stack = stack};
    for (Value *slot = locals + 1; *types; types++) {
        slot -= basic_type_slots(*types);
        *slot = *next_argument(&cursor, *types);
    }
}

// Calls a C function in the System V way. It runs on the native stack, to which `stack` is copied.
Value call_c_function(const void *function, const ArgumentRegisters *registers, const Value *stack, size_t stack_count,
                      BasicType result_type);
