// machine.h: what the machine-independent half of the back end needs to know of x86-64.
#pragma once

#include "code/site.h"
#include "compiler/ir/ir.h"
#include "compiler/x86_64/assembler.h"

struct Generator;

typedef uint32_t RegisterSet;

enum { ALL_REGISTER_COUNT = REGISTER_COUNT + FLOAT_REGISTER_COUNT };
enum { SCRATCH_FLOAT_REGISTER = XMM0 + 15 };  // Holds a value of any type while a cycle of moves is broken.

// Those that the allocator hands out.
#define GENERAL_REGISTERS (0xffffu & ~(1u << RSP | 1u << THREAD_REGISTER))
#define FLOAT_REGISTERS (0xffff0000u & ~(1u << SCRATCH_FLOAT_REGISTER))
#define ALL_REGISTERS (GENERAL_REGISTERS | FLOAT_REGISTERS)

static inline RegisterSet register_bit(int reg) { return (RegisterSet)1 << reg; }
static inline int first_register(RegisterSet registers) { return __builtin_ctz(registers); }

#define FOR_EACH_REGISTER(reg, registers)                                                                \
    for (int reg##_rest = (int)(registers), reg; reg##_rest && (reg = first_register(reg##_rest), true); \
         reg##_rest &= (RegisterSet)reg##_rest - 1)

// Those without a prefix byte come first, but rcx and rdx last among them, since arguments and shifts want those.
static inline int machine_preferred_register(RegisterSet available) {
    RegisterSet best = available & (1u << RAX | 1u << RBX | 1u << RBP | 1u << RDI);
    return first_register(best ? best : available);
}

// A register, a frame slot, or LITERAL.
typedef int32_t Location;
enum { LITERAL = -1 };

static inline bool is_register(Location location) { return (uint32_t)location < ALL_REGISTER_COUNT; }
static inline bool is_slot(Location location) { return location >= ALL_REGISTER_COUNT; }
static inline Location slot_location(uint32_t slot) { return (Location)slot + ALL_REGISTER_COUNT; }
static inline uint32_t location_slot(Location location) { return (uint32_t)location - ALL_REGISTER_COUNT; }

typedef struct {
    Location to, from;
    Instruction *value;
} Move;

// Counts off the places of a call's arguments.
typedef struct {
    const Register *integer_registers;
    uint32_t integers, floats, slots;
} ArgumentCursor;

typedef struct {
    uint64_t bits;
    Label label;
    bool is_mask;  // Read as a whole vector.
} PooledConstant;

// The start of a loop's code, as far as its back edges can repeat it instead of jumping to it.
typedef struct {
    Label after_poll;  // If it begins with a poll.
    Stretch test;      // What follows, up to the header's branch.
    Flags holds;       // When that goes to its first successor; ALWAYS if the test cannot be repeated.
} LoopTop;

typedef struct {
    uint32_t features;  // CpuFeatures.
    ArgumentCursor parameters;
    VECTOR(PooledConstant) constants;
    Label class_profiler, argument_profiler;  // The subroutines behind PROFILE_CLASS, once they are needed.
    Label last_exit;                          // Successive guards often leave in the same state.
    Site last_exit_site;
} MachineState;

// Called for each instruction from last to first: chooses what to fold into it and which registers it would like.
void machine_prepare(struct Generator *generator, Instruction *instruction);
bool machine_destroys_registers(const struct Generator *generator, const Instruction *instruction);

void machine_begin(struct Generator *generator);
void machine_begin_block(struct Generator *generator, const Block *block);
void machine_emit(struct Generator *generator, Instruction *instruction);
// Returns false if the frame is too large.
bool machine_finish(struct Generator *generator, CodeImage *image);

// One of the two locations is a register. Only making a literal may change the flags.
void machine_move(struct Generator *generator, Location to, Location from, const Instruction *value);
// A move to a slot from another or from a literal, which may use one of the `spare` registers.
void machine_fill_slot(struct Generator *generator, Move move, RegisterSet spare);
