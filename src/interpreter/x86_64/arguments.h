// arguments.h: moves arguments between a frame's locals and the places that the calling conventions give them.
//
// `types` ends with TYPE_NONE. `stack` is where the arguments lie that fit no register.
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
        return cursor->integers < INTEGER_ARGUMENT_COUNT ? &cursor->registers->integers[cursor->integers++] : cursor->stack++;
    return cursor->floats < FLOAT_ARGUMENT_COUNT ? &cursor->registers->floats[cursor->floats++] : cursor->stack++;
}

static inline void arguments_to_compiled(const BasicType *types, const Value *locals, ArgumentRegisters *registers,
                                         Value *stack) {
    ArgumentCursor cursor = {.registers = registers, .stack = stack};
    for (const Value *slot = locals + 1; *types; types++) {
        slot -= basic_type_slots(*types);
        *next_argument(&cursor, *types) = *slot;
    }
}

static inline void arguments_from_compiled(const BasicType *types, Value *locals, ArgumentRegisters *registers,
                                           Value *stack) {
    ArgumentCursor cursor = {.registers = registers, .stack = stack};
    for (Value *slot = locals + 1; *types; types++) {
        slot -= basic_type_slots(*types);
        *slot = *next_argument(&cursor, *types);
    }
}

// Calls a C function in the System V way. It runs on the native stack, to which `stack` is copied.
Value call_c_function(const void *function, const ArgumentRegisters *registers, const Value *stack, size_t stack_count,
                      BasicType result_type);
