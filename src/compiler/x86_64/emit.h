// emit.h: what the files that emit x86-64 code for the IR's operations share.
//
// Invariant: an int in a register has a zero upper half, so it can serve as an index. Those that come from outside, as
// parameters and results, and so the phis of those, are made so only if something relies on it.
#pragma once

#include "compiler/backend/allocator.h"
#include "compiler/backend/sites.h"
#include "compiler/slow_paths.h"
#include "compiler/x86_64/cpu.h"
#include "thread/thread.h"

#define THREAD_FIELD(field) at(THREAD_REGISTER, offsetof(Thread, field))

static inline bool has_feature(const Generator *generator, CpuFeature feature) {
    return generator->machine.features & feature;
}

static inline Width width_of(IrType type) { return type == IR_INT || type == IR_FLOAT ? WIDTH_32 : WIDTH_64; }

// The scalar form of a floating-point instruction.
static inline Encoding scalar(Encoding encoding, IrType type) {
    return encoding | (type == IR_FLOAT ? PREFIX_F3 : PREFIX_F2);
}

static inline bool is_immediate(const Instruction *value) {
    return is_constant(value) && !is_floating(value->type) && fits_int32(value->bits);
}

static inline bool is_low_symbol(const Instruction *value) {
    return value->operation == IR_SYMBOL && value->symbol.kind != TARGET_SYMBOL;
}

static inline Operand symbol_address(const Instruction *symbol) {
    return at_target(symbol->symbol.kind, symbol->symbol.target, 0);
}

// select.c

// The guard that an instruction performs by faulting, or NULL.
const Instruction *folded_null_check(const Generator *generator, const Instruction *instruction);

// operands.c

Width memory_width(MemoryType type);
Operand location_operand(Location location);
Operand pooled_constant(Generator *generator, uint64_t bits, bool is_mask);
void emit_constant_pool(Generator *generator);

// The memory at an offset from a reference or a long.
Operand use_base(Generator *generator, Instruction *base, int32_t offset);
// The memory that an access touches.
Operand use_address(Generator *generator, const Instruction *access);
// A register or memory that holds the value: its slot, a pooled constant, or what a folded load would read.
Operand use_operand(Generator *generator, Instruction *value);

// Stores a whole value from wherever it is, asking the allocator for nothing.
void store_value(Generator *generator, Operand to, Location from, const Instruction *value, RegisterSet spare);

// emit_arithmetic.c

AluOperation alu_operation(Operation operation);
void emit_alu(Generator *generator, Instruction *instruction);
void emit_multiply(Generator *generator, Instruction *instruction);
void emit_multiply_high(Generator *generator, Instruction *instruction);
void emit_shift(Generator *generator, Instruction *instruction);
void emit_integer_unary(Generator *generator, Instruction *instruction);

// emit_division.c

void emit_division(Generator *generator, Instruction *instruction);

// emit_float.c

void emit_float_arithmetic(Generator *generator, Instruction *instruction);
void emit_float_extremum(Generator *generator, Instruction *instruction);
// Of each lane of the `length`. The result may be an input's register; `spare` and the scratch register are destroyed.
typedef struct {
    int result, left, right, spare;
} ExtremumRegisters;
void emit_extrema(Assembler *code, bool is_maximum, IrType type, unsigned length, ExtremumRegisters registers);
void emit_float_blend(Generator *generator, Instruction *select);  // By a comparison of its own type, with AVX.
void emit_float_conversion(Generator *generator, Instruction *instruction);
void emit_reinterpret(Generator *generator, Instruction *instruction);
Flags emit_float_comparison(Generator *generator, const Instruction *comparison);

// emit_vectors.c

void emit_vector_loop(Generator *generator, Instruction *instruction);

// emit_memory.c

void emit_load(Generator *generator, Instruction *load);
void emit_store(Generator *generator, Instruction *store);
void emit_log_reference(Generator *generator, Instruction *instruction);
void emit_compare_and_swap(Generator *generator, Instruction *instruction);
void emit_exchange(Generator *generator, Instruction *instruction);

// emit_copies.c

void emit_copy(Generator *generator, Instruction *copy);

// emit_objects.c

void emit_allocation(Generator *generator, Instruction *instruction);
void emit_stack_array(Generator *generator, Instruction *array);
void emit_monitor_enter(Generator *generator, Instruction *instruction);
void emit_monitor_exit(Generator *generator, Instruction *instruction);
void emit_subtype_test(Generator *generator, const Instruction *test);  // Leaves "equal" if it holds.
void emit_link(Generator *generator, Instruction *instruction);
void emit_interface_lookup(Generator *generator, Instruction *instruction);

// emit_profile.c

void emit_count_down(Generator *generator, Instruction *instruction);
void emit_class_profile(Generator *generator, Instruction *instruction);

// emit_control.c

void emit_select(Generator *generator, Instruction *select);
void emit_is_subtype(Generator *generator, Instruction *test);
void emit_guard(Generator *generator, Instruction *guard);
void emit_deoptimize(Generator *generator, Instruction *instruction);
void emit_jump(Generator *generator, Block *successor);
void emit_branch(Generator *generator, Instruction *branch);
void emit_switch(Generator *generator, Instruction *instruction);

// emit_calls.c

ArgumentCursor java_arguments(void);
ArgumentCursor c_arguments(void);
ArgumentCursor arguments_of(const Instruction *call);
Location next_argument(ArgumentCursor *cursor, IrType type);

// Returns the flags under which the stack is exhausted or the thread is asked to stop.
Flags emit_limit_test(Generator *generator);
void emit_prologue(Generator *generator);
void emit_parameter(Generator *generator, Instruction *parameter);
void emit_return(Generator *generator, Instruction *instruction);
void emit_call(Generator *generator, Instruction *call);
void emit_poll(Generator *generator, Instruction *poll);
Operand trampoline_entry(Trampoline trampoline);
void call_trampoline(Generator *generator, Trampoline trampoline);
void call_leaf(Generator *generator, const void *function);  // Destroys rax first.

// Code out of line, which is entered by a jump to `entry`, and which continues after its fast path.
typedef struct {
    Label entry, done;
} SlowPath;

SlowPath slow_path_new(Generator *generator);
void slow_path_begin(Generator *generator, SlowPath path);
void slow_path_end(Generator *generator, SlowPath path);

// Calls C and keeps every register but `result`, which may be NO_REGISTER. The function gets the thread and the first
// `count` inputs of `instruction`, whose state, if it has one, describes the site. Asks the allocator for nothing.
void call_keeping_registers(Generator *generator, const Instruction *instruction, uint32_t function, uint32_t count,
                            int result);
