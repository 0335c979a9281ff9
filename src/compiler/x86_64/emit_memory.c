// emit_memory.c: loads, stores and atomic updates, with the narrowing of references and the barriers.
#include "compiler/x86_64/emit.h"
#include "heap/barrier.h"

static bool is_narrow(const Instruction *access) {
    return access->access.type == MEMORY_REFERENCE && references_are_narrow();
}

static void narrow(Generator *generator, const Instruction *access, int reg) {
    if (is_narrow(access))
        x86_shift_immediate(&generator->assembler, SHIFT_RIGHT, WIDTH_64, reg, NARROW_REFERENCE_SHIFT);
}

static void widen(Generator *generator, const Instruction *access, int reg) {
    if (is_narrow(access))
        x86_shift_immediate(&generator->assembler, SHIFT_LEFT, WIDTH_64, reg, NARROW_REFERENCE_SHIFT);
}

void emit_load(Generator *generator, Instruction *load) {
    static const Encoding extensions[] = {[MEMORY_BYTE] = X86_MOVSX8,
                                          [MEMORY_UNSIGNED_BYTE] = X86_MOVZX8,
                                          [MEMORY_SHORT] = X86_MOVSX16,
                                          [MEMORY_CHAR] = X86_MOVZX16};
    Assembler *code = &generator->assembler;
    MemoryType type = load->access.type;
    Operand address = use_address(generator, load);
    int result = define_anywhere(generator, load);
    if (is_floating(load->type))
        x86_sse(code, scalar(X86_LOAD_SCALAR, load->type), WIDTH_32, result, NO_REGISTER, address);
    else if (type < COUNT_OF(extensions))
        x86_op(code, extensions[type], WIDTH_32, result, address);
    else
        x86_op(code, X86_LOAD, memory_width(type), result, address);
    widen(generator, load, result);
}

static bool needs_barriers(const Instruction *access) {
    return access->access.type == MEMORY_REFERENCE && !(access->flags & NEEDS_NO_BARRIER);
}

static bool needs_card_mark(const Instruction *access, const Instruction *value) {
    return needs_barriers(access) && !is_constant(value);
}

// See heap/barrier.h. Comes last in its instruction, as it may ask for a register.
static void emit_card_mark(Generator *generator, Operand address, int card) {
    Assembler *code = &generator->assembler;
    Operand entry = at_target(TARGET_CARDS, heap_barrier.card_table, 0);
    entry.base = (int8_t)card;
    if (!references_are_narrow()) {
        entry = at_index(take_scratch(generator), card, 0, 0);
        x86_op(code, X86_LOAD, WIDTH_64, entry.base, THREAD_FIELD(card_table));
    }
    SlowPath dirty = slow_path_new(generator);
    x86_op(code, X86_LEA, WIDTH_64, card, address);
    x86_shift_immediate(code, SHIFT_RIGHT, WIDTH_64, card, CARD_SHIFT);
    x86_alu_immediate(code, ALU_CMP, WIDTH_8, entry, CARD_CLEAN);
    x86_jump(code, WHEN_EQUAL, dirty.entry);

    slow_path_begin(generator, dirty);
    x86_store_immediate(code, WIDTH_8, entry, CARD_DIRTY);
    x86_shift_immediate(code, SHIFT_RIGHT, WIDTH_64, card, SUMMARY_SHIFT);
    x86_store_immediate(code, WIDTH_8, entry, CARD_DIRTY);
    slow_path_end(generator, dirty);
}

// The snapshot barrier of heap/barrier.h, for the reference in `source`, which `access` would load. It takes no
// register from the allocator. A null holder is left for the store itself to fault on.
static void emit_snapshot_barrier(Generator *generator, const Instruction *access, Operand source) {
    Assembler *code = &generator->assembler;
    SlowPath log = slow_path_new(generator);
    x86_alu_immediate(code, ALU_CMP, WIDTH_64, THREAD_FIELD(snapshot.entry), 0);
    x86_jump(code, WHEN_NOT_EQUAL, log.entry);

    slow_path_begin(generator, log);
    if (source.may_fault) {
        x86_alu_immediate(code, ALU_CMP, WIDTH_64, in_register(source.base), 0);
        x86_jump(code, WHEN_EQUAL, log.done);
        source.may_fault = false;
    }
    Label is_null = new_label(code);
    x86_unary(code, X86_PUSH, WIDTH_32, in_register(RAX));
    x86_op(code, X86_LOAD, access ? memory_width(MEMORY_REFERENCE) : WIDTH_64, RAX, source);
    if (access) widen(generator, access, RAX);
    x86_alu_immediate(code, ALU_CMP, WIDTH_64, in_register(RAX), 0);
    x86_jump(code, WHEN_EQUAL, is_null);
    x86_unary(code, X86_CALL, WIDTH_32, THREAD_FIELD(snapshot.entry));
    bind_label(code, is_null);
    x86_unary(code, X86_POP, WIDTH_32, in_register(RAX));
    slow_path_end(generator, log);
}

void emit_log_reference(Generator *generator, Instruction *instruction) {
    emit_snapshot_barrier(generator, NULL, in_register(use_register(generator, instruction->inputs[0])));
}

static void emit_update_in_place(Generator *generator, const Instruction *update, Width width, Operand address) {
    Assembler *code = &generator->assembler;
    Instruction *operand = update->inputs[1];
    AluOperation operation = alu_operation(update->operation);
    if (is_immediate(operand))
        x86_alu_immediate(code, operation, width, address, (int32_t)operand->bits);
    else
        x86_alu_to(code, operation, width, address, use_register(generator, operand));
}

// A store that is not to happen goes to a word that nothing reads, since writing the old value back could undo another
// thread's store.
static Operand divert_unless(Generator *generator, Instruction *condition, Operand address) {
    Assembler *code = &generator->assembler;
    int holds = use_register(generator, condition), target = take_scratch(generator), sink = take_scratch(generator);
    x86_op(code, X86_LEA, WIDTH_64, target, address);
    x86_op(code, X86_LEA, WIDTH_64, sink, THREAD_FIELD(slow_path.result));
    x86_op(code, X86_TEST, WIDTH_32, holds, in_register(holds));
    x86_op(code, X86_CMOV + WHEN_EQUAL, WIDTH_64, target, in_register(sink));
    return at(target, 0);
}

void emit_store(Generator *generator, Instruction *store) {
    Assembler *code = &generator->assembler;
    Instruction *value = store->inputs[2];
    Width width = memory_width(store->access.type);
    Operand address = use_address(generator, store);
    if (store->operation == IR_STORE_IF) address = divert_unless(generator, store->inputs[3], address);
    if (heap_barrier.keeps_snapshot && needs_barriers(store)) emit_snapshot_barrier(generator, store, address);
    if (is_folded(generator, value)) {
        emit_update_in_place(generator, value, width, address);
    } else if (is_constant(value) && (width < WIDTH_64 || fits_int32(value->bits))) {
        x86_store_immediate(code, width, address, (int32_t)value->bits);
    } else if (is_floating(value->type)) {
        store_value(generator, address, use_register(generator, value), value, 0);
    } else if (store->access.type != MEMORY_REFERENCE) {
        x86_op(code, X86_STORE, width, use_register(generator, value), address);
    } else {
        int reference = use_changeable(generator, value, NULL);
        narrow(generator, store, reference);
        x86_op(code, X86_STORE, width, reference, address);
        if (needs_card_mark(store, value)) emit_card_mark(generator, address, reference);
    }
}

void emit_compare_and_swap(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    reserve_registers(generator, register_bit(RAX));
    Operand address = use_address(generator, instruction);
    int value = use_changeable(generator, instruction->inputs[3], NULL);
    copy_to(generator, RAX, instruction->inputs[2]);
    narrow(generator, instruction, value);
    narrow(generator, instruction, RAX);
    x86_lock(code);
    x86_op(code, X86_CMPXCHG, memory_width(instruction->access.type), value, address);

    if (instruction->operation == IR_COMPARE_AND_SET) {
        x86_unary(code, X86_SET + WHEN_EQUAL, WIDTH_32, in_register(RAX));
        x86_op(code, X86_MOVZX8, WIDTH_32, RAX, in_register(RAX));
    } else {
        // On success rax is not written, so it would keep the upper half that the expected int came with.
        if (instruction->type == IR_INT) x86_op(code, X86_LOAD, WIDTH_32, RAX, in_register(RAX));
        widen(generator, instruction, RAX);
    }
    define(generator, instruction, RAX);
    if (needs_card_mark(instruction, instruction->inputs[3])) emit_card_mark(generator, address, value);
}

void emit_exchange(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    Instruction *value = instruction->inputs[2];
    bool adds = instruction->operation == IR_FETCH_AND_ADD;
    Operand address = use_address(generator, instruction);
    int result = use_changeable(generator, value, instruction);
    narrow(generator, instruction, result);
    if (adds) x86_lock(code);
    x86_op(code, adds ? X86_XADD : X86_XCHG, memory_width(instruction->access.type), result, address);
    widen(generator, instruction, result);
    define(generator, instruction, result);
    if (needs_card_mark(instruction, value)) emit_card_mark(generator, address, take_scratch(generator));
}
