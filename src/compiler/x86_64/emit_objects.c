// emit_objects.c: the inline halves of allocation, locking, subtype tests, linking and interface dispatch.
//
// Each follows the C function that defines it: in heap/heap.h, runtime/monitor.h and model/class.h.
#include "compiler/links.h"
#include "compiler/x86_64/emit.h"
#include "heap/tlab.h"
#include "model/method.h"
#include "thread/lock_stack.h"

// A register that holds a class or a method, or NO_REGISTER if it can be an immediate.
static int use_metadata(Generator *generator, Instruction *value) {
    return is_low_symbol(value) ? NO_REGISTER : use_register(generator, value);
}

static void compare_metadata(Assembler *code, Operand operand, const Instruction *value, int reg) {
    if (reg == NO_REGISTER)
        x86_compare_address(code, operand, symbol_address(value));
    else
        x86_alu_to(code, ALU_CMP, WIDTH_32, operand, reg);
}

void emit_allocation(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    bool is_array = instruction->operation == IR_NEW_ARRAY;
    Instruction *class = instruction->inputs[0], *length = is_array ? instruction->inputs[1] : NULL;
    bool is_fixed = !is_array || (is_constant(length) && length->bits >= 0 && length->bits <= UINT16_MAX);
    int class_register = use_metadata(generator, class);
    int length_register = is_fixed ? NO_REGISTER : use_register(generator, length);
    int object = take_register(generator, GENERAL_REGISTERS, instruction), end = take_scratch(generator);

    x86_op(code, X86_LOAD, WIDTH_64, object, THREAD_FIELD(tlab_top));
    if (!is_array && class_register != NO_REGISTER) {
        x86_op(code, X86_LOAD, WIDTH_32, end, at(class_register, offsetof(Class, instance_size)));
        x86_alu(code, ALU_ADD, WIDTH_64, end, in_register(object));
    } else if (is_fixed) {
        size_t size = is_array ? (size_t)(instruction->access.offset + (length->bits << instruction->access.scale))
                               : instruction->index;
        x86_op(code, X86_LEA, WIDTH_64, end, at(object, (int32_t)align_up(size, OBJECT_ALIGNMENT)));
    } else {
        int32_t padded_header = instruction->access.offset + OBJECT_ALIGNMENT - 1;
        x86_op(code, X86_LEA, WIDTH_64, end,
               at_index(object, length_register, instruction->access.scale, padded_header));
        x86_alu_immediate(code, ALU_AND, WIDTH_64, in_register(end), -OBJECT_ALIGNMENT);
    }
    SlowPath refill = slow_path_new(generator);
    x86_alu(code, ALU_CMP, WIDTH_64, end, THREAD_FIELD(tlab_end));
    x86_jump(code, WHEN_ABOVE, refill.entry);
    x86_op(code, X86_STORE, WIDTH_64, end, THREAD_FIELD(tlab_top));
    if (generator->compilation->level == CODE_LEVEL_FULL)
        x86_unary(code, X86_PREFETCH_SECOND_LEVEL, WIDTH_32, at(end, CACHED_TLAB_SIZE));

    Operand class_word = at(object, offsetof(Object, class_address));
    if (class_register == NO_REGISTER)
        x86_store_address(code, WIDTH_32, class_word, symbol_address(class));
    else
        x86_op(code, X86_STORE, WIDTH_32, class_register, class_word);
    if (is_array)
        store_value(generator, at(object, ARRAY_LENGTH_OFFSET), is_fixed ? LITERAL : length_register, length, 0);

    slow_path_begin(generator, refill);
    call_keeping_registers(generator, instruction, is_array ? SLOW_NEW_ARRAY : SLOW_NEW_INSTANCE, 1 + is_array, object);
    slow_path_end(generator, refill);
    define(generator, instruction, object);
}

// The header is for the leaf functions that are given the array.
void emit_stack_array(Generator *generator, Instruction *array) {
    Assembler *code = &generator->assembler;
    const Instruction *class = array->inputs[0], *length = array->inputs[1];
    int32_t size = (int32_t)array_size_in_frame(array->access, length);
    lifetime_of(generator, array)->array_slot = (uint16_t)reserve_slots(generator, (uint32_t)size / sizeof(Value));
    int zero = take_register(generator, FLOAT_REGISTERS, NULL);
    int address = take_register(generator, GENERAL_REGISTERS, array);

    x86_zero(code, zero);
    for (int32_t offset = 0; offset < size; offset += STACK_ARRAY_GRAIN)
        x86_sse(code, X86_MOVUPS_STORE, WIDTH_32, zero, NO_REGISTER, use_base(generator, array, offset));
    x86_store_address(code, WIDTH_32, use_base(generator, array, offsetof(Object, class_address)),
                      symbol_address(class));
    x86_store_immediate(code, WIDTH_32, use_base(generator, array, ARRAY_LENGTH_OFFSET), (int32_t)length->bits);
    x86_op(code, X86_LEA, WIDTH_64, address, use_base(generator, array, 0));
    define(generator, array, address);
}

enum { LOCK_ENTRY_SIZE = sizeof(Object *) };

// Changes the lock bits of the mark from `from` to the other of locked and unlocked, unless the object is on the lock
// stack just below the entry that is being pushed or popped, which makes this a recursive lock.
static void swap_lock_bits(Generator *generator, int object, int top, int mark, int from, SlowPath slow) {
    Assembler *code = &generator->assembler;
    Label done = new_label(code);
    int entry = from == MARK_UNLOCKED ? 0 : -1;
    for (int distance = 1; distance <= LOCK_REACH; distance++) {
        x86_alu(code, ALU_CMP, WIDTH_64, object, at(top, (entry - distance) * LOCK_ENTRY_SIZE));
        x86_jump(code, WHEN_EQUAL, done);
    }
    x86_op(code, X86_LOAD, WIDTH_32, RAX, at(object, offsetof(Object, mark)));
    x86_test_immediate(code, WIDTH_32, in_register(RAX), MARK_LOCK_MASK & ~from);
    x86_jump(code, WHEN_NOT_EQUAL, slow.entry);
    x86_op(code, X86_LEA, WIDTH_32, mark, at(RAX, from == MARK_UNLOCKED ? MARK_LOCKED : -MARK_LOCKED));
    x86_lock(code);
    x86_op(code, X86_CMPXCHG, WIDTH_32, mark, at(object, offsetof(Object, mark)));
    x86_jump(code, WHEN_NOT_EQUAL, slow.entry);
    bind_label(code, done);
}

// Begins the slow path with one of the stubs of inflated_locks.h.
static void try_inflated(Generator *generator, int object, int scratch, int stub, SlowPath slow) {
    Assembler *code = &generator->assembler;
    slow_path_begin(generator, slow);
    x86_move(code, WIDTH_64, RAX, object);
    x86_op(code, X86_LOAD, WIDTH_64, scratch, THREAD_FIELD(runtime_functions));
    x86_unary(code, X86_CALL, WIDTH_32, at(scratch, stub * (int32_t)sizeof(void *)));
    x86_jump(code, WHEN_BELOW, slow.done);
}

void emit_monitor_enter(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    reserve_registers(generator, register_bit(RAX));
    int object = use_register(generator, instruction->inputs[0]);
    int top = take_scratch(generator), mark = take_scratch(generator);
    SlowPath slow = slow_path_new(generator);
    x86_op(code, X86_LOAD, WIDTH_64, top, THREAD_FIELD(locks.top));
    x86_alu(code, ALU_CMP, WIDTH_64, top, THREAD_FIELD(locks.end));
    x86_jump(code, WHEN_EQUAL, slow.entry);
    swap_lock_bits(generator, object, top, mark, MARK_UNLOCKED, slow);
    x86_op(code, X86_STORE, WIDTH_64, object, at(top, 0));
    x86_alu_immediate(code, ALU_ADD, WIDTH_64, in_register(top), LOCK_ENTRY_SIZE);
    x86_op(code, X86_STORE, WIDTH_64, top, THREAD_FIELD(locks.top));

    try_inflated(generator, object, mark, SLOW_TRY_ENTER_INFLATED, slow);
    call_keeping_registers(generator, instruction, SLOW_MONITOR_ENTER, 1, NO_REGISTER);
    slow_path_end(generator, slow);
}

void emit_monitor_exit(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    reserve_registers(generator, register_bit(RAX));
    int object = use_register(generator, instruction->inputs[0]);
    int top = take_scratch(generator), mark = take_scratch(generator);
    SlowPath slow = slow_path_new(generator);
    x86_op(code, X86_LOAD, WIDTH_64, top, THREAD_FIELD(locks.top));
    swap_lock_bits(generator, object, top, mark, MARK_LOCKED, slow);
    x86_alu_immediate(code, ALU_SUB, WIDTH_64, in_register(top), LOCK_ENTRY_SIZE);
    x86_op(code, X86_STORE, WIDTH_64, top, THREAD_FIELD(locks.top));

    try_inflated(generator, object, mark, SLOW_TRY_EXIT_INFLATED, slow);
    call_keeping_registers(generator, instruction, SLOW_MONITOR_EXIT, 0, NO_REGISTER);
    slow_path_end(generator, slow);
}

// Probes from the hash in `index`. An empty entry compares as below 1, and so leaves "not equal".
static void search_secondary_supers(Generator *generator, int class, const Instruction *super, int super_register,
                                    int index, int found, Label done) {
    Assembler *code = &generator->assembler;
    Label probe = label_here(code);
    x86_alu(code, ALU_AND, WIDTH_32, index, at(class, offsetof(Class, secondary_mask)));
    x86_op(code, X86_LOAD, WIDTH_64, found, at(class, offsetof(Class, secondary_supers)));
    x86_op(code, X86_LOAD, WIDTH_32, found, at_index(found, index, WIDTH_32, 0));
    compare_metadata(code, in_register(found), super, super_register);
    x86_jump(code, WHEN_EQUAL, done);
    x86_unary(code, X86_INC, WIDTH_32, in_register(index));
    x86_alu_immediate(code, ALU_CMP, WIDTH_32, in_register(found), 1);
    x86_jump(code, WHEN_ABOVE, probe);
}

void emit_subtype_test(Generator *generator, const Instruction *test) {
    Assembler *code = &generator->assembler;
    Instruction *super = test->inputs[1];
    const Class *known = is_low_symbol(super) ? super->symbol.target : NULL;
    int class = use_register(generator, test->inputs[0]), super_register = use_metadata(generator, super);
    if (known && known->depth < DISPLAY_SIZE) {
        int32_t offset = (int32_t)(offsetof(Class, display) + known->depth * sizeof(LowAddress));
        compare_metadata(code, at(class, offset), super, super_register);
        return;
    }

    int index = take_scratch(generator), found = take_scratch(generator);
    if (known) {
        Label done = new_label(code);
        x86_move_immediate(code, index, known->name_hash);
        search_secondary_supers(generator, class, super, super_register, index, found, done);
        bind_label(code, done);
        return;
    }

    SlowPath secondary = slow_path_new(generator);
    x86_alu(code, ALU_CMP, WIDTH_32, class, in_register(super_register));
    x86_jump(code, WHEN_EQUAL, secondary.done);
    x86_op(code, X86_MOVZX8, WIDTH_32, index, at(super_register, offsetof(Class, depth)));
    x86_alu_immediate(code, ALU_CMP, WIDTH_32, in_register(index), DISPLAY_SIZE);
    x86_jump(code, WHEN_ABOVE_OR_EQUAL, secondary.entry);
    compare_metadata(code, at_index(class, index, WIDTH_32, offsetof(Class, display)), super, super_register);

    slow_path_begin(generator, secondary);
    x86_op(code, X86_LOAD, WIDTH_32, index, at(super_register, offsetof(Class, name_hash)));
    search_secondary_supers(generator, class, super, super_register, index, found, secondary.done);
    slow_path_end(generator, secondary);
}

void emit_link(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    uint32_t cell = requested_cell((uint32_t)instruction->inputs[0]->bits);
    int value = take_register(generator, GENERAL_REGISTERS, instruction);
    SlowPath unlinked = slow_path_new(generator);
    x86_op(code, X86_LOAD, WIDTH_32, value, at_target(TARGET_LINKS, NULL, (int32_t)(cell * sizeof(LowAddress))));
    x86_alu_immediate(code, ALU_CMP, WIDTH_32, in_register(value), 0);
    x86_jump(code, WHEN_EQUAL, unlinked.entry);

    slow_path_begin(generator, unlinked);
    call_keeping_registers(generator, instruction, SLOW_LINK, 1, value);
    slow_path_end(generator, unlinked);
    define(generator, instruction, value);
}

void emit_interface_lookup(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    Instruction *method = instruction->inputs[1];
    int class = use_register(generator, instruction->inputs[0]), method_register = use_metadata(generator, method);
    int index = take_register(generator, GENERAL_REGISTERS, instruction), table = take_scratch(generator);
    Operand entry = at_index(table, index, WIDTH_64, offsetof(InterfaceTable, entries[0].method));
    Operand target = at_index(table, index, WIDTH_64, offsetof(InterfaceTable, entries[0].target));

    x86_op(code, X86_LOAD, WIDTH_64, table, at(class, offsetof(Class, interface_table)));
    if (method_register == NO_REGISTER)
        x86_move_immediate(code, index, ((const Method *)method->symbol.target)->hash);
    else
        x86_op(code, X86_LOAD, WIDTH_32, index, at(method_register, offsetof(Method, hash)));
    SlowPath miss = slow_path_new(generator);
    Label probe = label_here(code), absent = new_label(code);
    x86_alu(code, ALU_AND, WIDTH_32, index, at(table, offsetof(InterfaceTable, mask)));
    compare_metadata(code, entry, method, method_register);
    x86_jump(code, WHEN_NOT_EQUAL, miss.entry);
    x86_op(code, X86_LOAD, WIDTH_32, index, target);

    slow_path_begin(generator, miss);
    x86_alu_immediate(code, ALU_CMP, WIDTH_32, entry, 0);
    x86_jump(code, WHEN_EQUAL, absent);
    x86_unary(code, X86_INC, WIDTH_32, in_register(index));
    x86_jump(code, ALWAYS, probe);
    bind_label(code, absent);
    call_keeping_registers(generator, instruction, SLOW_SELECT_METHOD, 2, index);
    slow_path_end(generator, miss);
    define(generator, instruction, index);
}
