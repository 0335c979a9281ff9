// stack.h: handlers for constants, local variables and the operand stack.
//
// Loads and stores know only a value's size: LOAD serves ints, floats and references, and LLOAD longs and doubles.
// Their operand is the offset, in slots, of the value from local 0.
#pragma once

#include "interpreter/machine.h"
#include "runtime/resolve.h"

HANDLER(SLOW) { return SLOW_PATH; }
HANDLER(NOP_1) { return advance(machine, 1); }
HANDLER(NOP_3) { return advance(machine, 3); }

static ALWAYS_INLINE Outcome push_value(Machine *machine, int length, int slots, uint64_t value) {
    push(machine, slots, value);
    return advance(machine, length);
}

HANDLER(CONST_1) { return push_value(machine, 1, 1, from_int(signed_byte_operand(machine->pc))); }
HANDLER(CONST_2) { return push_value(machine, 2, 1, from_int(signed_byte_operand(machine->pc))); }
HANDLER(CONST_3) { return push_value(machine, 3, 1, word_operand(machine->pc, 0)); }
HANDLER(LCONST) { return push_value(machine, 1, 2, byte_operand(machine->pc)); }
HANDLER(FCONST) { return push_value(machine, 1, 1, from_float(byte_operand(machine->pc))); }
HANDLER(DCONST) { return push_value(machine, 1, 2, from_double(byte_operand(machine->pc))); }

// ldc is too short to hold an address, so these go through the constant pool.

HANDLER(LDC_NUMBER) {
    return push_value(machine, 2, 1, running_class(machine)->file->constants[byte_operand(machine->pc)]);
}

HANDLER(LDC_WIDE_NUMBER) {
    return push_value(machine, 3, 2, from_long(constant_long(running_class(machine)->file, machine->pc[1])));
}

HANDLER(LDC_OBJECT) {
    Object **root = resolved_entry(running_class(machine), byte_operand(machine->pc));
    return push_value(machine, 2, 1, from_object(*root));
}

HANDLER(LDC_CLASS) {
    Class *class = resolved_entry(running_class(machine), byte_operand(machine->pc));
    return push_value(machine, 2, 1, from_object(class_mirror(class)));
}

HANDLER(LDC_ROOT) { return push_value(machine, 3, 1, from_object(*(Object **)address_operand(machine->pc, 0))); }

static ALWAYS_INLINE Outcome load_local(Machine *machine, int length, int slots, ptrdiff_t offset) {
    return push_value(machine, length, slots, machine->locals[offset].bits);
}

static ALWAYS_INLINE Outcome store_local(Machine *machine, int length, int slots, ptrdiff_t offset) {
    machine->locals[offset].bits = machine->top;
    pop(machine, slots);
    return advance(machine, length);
}

static ALWAYS_INLINE Outcome increment_local(Machine *machine, int length, ptrdiff_t offset, int32_t increment) {
    machine->locals[offset].j += increment;
    return advance(machine, length);
}

HANDLER(LOAD_1) { return load_local(machine, 1, 1, signed_byte_operand(machine->pc)); }
HANDLER(LOAD_2) { return load_local(machine, 2, 1, short_operand(machine->pc)); }
HANDLER(LLOAD_1) { return load_local(machine, 1, 2, signed_byte_operand(machine->pc)); }
HANDLER(LLOAD_2) { return load_local(machine, 2, 2, short_operand(machine->pc)); }
HANDLER(STORE_1) { return store_local(machine, 1, 1, signed_byte_operand(machine->pc)); }
HANDLER(STORE_2) { return store_local(machine, 2, 1, short_operand(machine->pc)); }
HANDLER(LSTORE_1) { return store_local(machine, 1, 2, signed_byte_operand(machine->pc)); }
HANDLER(LSTORE_2) { return store_local(machine, 2, 2, short_operand(machine->pc)); }
HANDLER(IINC) { return increment_local(machine, 3, short_operand(machine->pc), signed_byte_operand(machine->pc)); }

// The byte is the instruction that is widened.
HANDLER(WIDE) {
    ptrdiff_t offset = (int32_t)word_operand(machine->pc, 0);
    switch (byte_operand(machine->pc)) {
    case DO_LOAD_2: return load_local(machine, 4, 1, offset);
    case DO_LLOAD_2: return load_local(machine, 4, 2, offset);
    case DO_STORE_2: return store_local(machine, 4, 1, offset);
    case DO_LSTORE_2: return store_local(machine, 4, 2, offset);
    default: return increment_local(machine, 6, offset, (int32_t)word_operand(machine->pc, 1));
    }
}

HANDLER(POP) {
    pop(machine, 1);
    return advance(machine, 1);
}

HANDLER(POP2) {
    pop(machine, 2);
    return advance(machine, 1);
}

HANDLER(SWAP) {
    uint64_t below = peek(machine, 1);
    machine->sp[1].bits = machine->top;
    machine->top = below;
    return advance(machine, 1);
}

// Copies the top `count` slots to beneath the `skipped` that lie below them.
static ALWAYS_INLINE Outcome duplicate(Machine *machine, int count, int skipped) {
    uint64_t slots[4];
#pragma GCC unroll 4
    for (int depth = 0; depth < count + skipped; depth++) slots[depth] = peek(machine, depth);
    machine->sp -= count;
#pragma GCC unroll 4
    for (int depth = 1; depth < count + skipped; depth++) machine->sp[depth].bits = slots[depth];
#pragma GCC unroll 2
    for (int depth = 0; depth < count; depth++) machine->sp[count + skipped + depth].bits = slots[depth];
    return advance(machine, 1);
}

HANDLER(DUP) { return duplicate(machine, 1, 0); }
HANDLER(DUP_X1) { return duplicate(machine, 1, 1); }
HANDLER(DUP_X2) { return duplicate(machine, 1, 2); }
HANDLER(DUP2) { return duplicate(machine, 2, 0); }
HANDLER(DUP2_X1) { return duplicate(machine, 2, 1); }
HANDLER(DUP2_X2) { return duplicate(machine, 2, 2); }
