// allocator.h: how an instruction that is being emitted gets its registers.
//
// Every function may emit moves, loads and stores, and making a literal may change the flags. So an instruction asks
// for all that it needs before its first comparison or branch. What it gets is its own until it ends.
#pragma once

#include "compiler/backend/generator.h"

static inline RegisterSet registers_for(IrType type) { return is_floating(type) ? FLOAT_REGISTERS : GENERAL_REGISTERS; }

// NO_REGISTER if the value is in none.
static inline int register_of(const Generator *generator, const Instruction *value) {
    int reg = lifetime_of(generator, value)->reg;
    return generator->registers[reg] == value ? reg : NO_REGISTER;
}

static inline bool is_stored(const Generator *generator, const Instruction *value) {
    return bitset_contains(&generator->stored, lifetime_of(generator, value)->number);
}

static inline bool is_dying(const Generator *generator, const Instruction *value) {
    return lifetime_of(generator, value)->is_dying;
}

// The cheapest place to read the value from.
Location location_of(const Generator *generator, const Instruction *value);

// A register that holds the value, and must not be changed.
int use_register(Generator *generator, Instruction *value);

// The same, or the value's slot if loading it would gain nothing.
Location use_location(Generator *generator, Instruction *value);

// A register that holds the value and may be changed, to become `result`. Ask for it after the other inputs.
int use_changeable(Generator *generator, Instruction *value, const Instruction *result);

// A register that holds no input. `result` is the value that it is to become, or NULL.
int take_register(Generator *generator, RegisterSet allowed, const Instruction *result);
static inline int take_scratch(Generator *generator) { return take_register(generator, GENERAL_REGISTERS, NULL); }

// A register for `result`, defined at once. It may be a dying input's, so all inputs must be read before it is written.
int define_anywhere(Generator *generator, Instruction *result);

void define(Generator *generator, Instruction *result, int reg);
void define_in_slot(Generator *generator, Instruction *result);

// Empties particular registers for the instruction. This comes before all its other requests.
void reserve_registers(Generator *generator, RegisterSet registers);

// Copies a value into a register of the instruction's own.
void copy_to(Generator *generator, int reg, Instruction *value);

// For a call. First saves the values that outlive it; then, once the arguments are in place, forgets the registers.
void save_registers(Generator *generator, RegisterSet destroyed);
void forget_registers(Generator *generator, RegisterSet destroyed);

// Stores a value that has just been defined, if most paths would for a call anyway. That takes one store instead of one
// on each path, and lets merges leave the value in its slot.
void store_if_likely_needed(Generator *generator, Instruction *value);

// Frees a dead value's register and slot.
void release_value(Generator *generator, Instruction *value);

// The register that the value would like, as a set, or 0.
RegisterSet wanted_register(const Generator *generator, const Instruction *value);
// The best of the registers in `available`, which is not empty.
int choose_register(const Generator *generator, RegisterSet available, const Instruction *value);

// Parallel moves: every source is read before any destination is written. `kept` are other registers that hold values.
void add_move(Generator *generator, Location to, Instruction *value);
void emit_moves(Generator *generator, RegisterSet kept);

// Edges. The first edge to a block decides where values are on entry to it, and later ones move them there.
void begin_block(Generator *generator, Block *block);
void leave_for(Generator *generator, Block *successor);
