// operands.c: turns values into operands, and moves them between registers, slots and memory.
#include "compiler/x86_64/emit.h"

enum { VECTOR_SIZE = 16 };

Width memory_width(MemoryType type) {
    switch (type) {
    case MEMORY_BYTE:
    case MEMORY_UNSIGNED_BYTE: return WIDTH_8;
    case MEMORY_SHORT:
    case MEMORY_CHAR: return WIDTH_16;
    case MEMORY_INT:
    case MEMORY_FLOAT:
    case MEMORY_LOW_ADDRESS: return WIDTH_32;
    case MEMORY_REFERENCE: return references_are_narrow() ? WIDTH_32 : WIDTH_64;
    default: return WIDTH_64;
    }
}

Operand location_operand(Location location) {
    return is_register(location) ? in_register(location) : at(RSP, (int32_t)(location_slot(location) * sizeof(Value)));
}

Operand pooled_constant(Generator *generator, uint64_t bits, bool is_mask) {
    VECTOR_FOR_EACH(&generator->machine.constants, constant) {
        if (constant->bits == bits && constant->is_mask == is_mask) return at_label(constant->label);
    }
    Label label = new_label(&generator->assembler);
    VECTOR_PUSH(&generator->machine.constants, (PooledConstant){bits, label, is_mask});
    return at_label(label);
}

void emit_constant_pool(Generator *generator) {
    Assembler *code = &generator->assembler;
    switch_section(code);
    VECTOR_FOR_EACH(&generator->machine.constants, constant) {
        const uint64_t lanes[] = {constant->bits, 0};
        int size = constant->is_mask ? VECTOR_SIZE : (int)sizeof lanes[0];
        x86_align(code, size, size);
        bind_label(code, constant->label);
        x86_bytes(code, lanes, (size_t)size);
    }
    switch_section(code);
}

Operand use_base(Generator *generator, Instruction *base, int32_t offset) {
    Operand address = is_stack_array(base)  ? location_operand(slot_location(lifetime_of(generator, base)->array_slot))
                      : is_low_symbol(base) ? symbol_address(base)
                                            : at(use_register(generator, base), 0);
    address.displacement += offset;
    return address;
}

Operand use_address(Generator *generator, const Instruction *access) {
    Instruction *index = access->inputs[1];
    Operand address = use_base(generator, access->inputs[0], access->access.offset);
    address.may_fault = folded_null_check(generator, access);
    if (!index) return address;

    int64_t displacement = is_immediate(index) ? address.displacement + index->bits * (1 << access->access.scale) : 0;
    if (is_immediate(index) && fits_int32(displacement)) {
        address.displacement = (int32_t)displacement;
    } else {
        address.index = (int8_t)use_register(generator, index);
        address.shift = access->access.scale & 3;
    }
    return address;
}

Operand use_operand(Generator *generator, Instruction *value) {
    if (is_folded(generator, value)) return use_address(generator, value);
    if (is_constant(value) && is_floating(value->type)) return pooled_constant(generator, (uint64_t)value->bits, false);
    if (value->operation == IR_OBJECT) return at_target(TARGET_OBJECT, value->object->slot, 0);
    return location_operand(use_location(generator, value));
}

static void load_from(Generator *generator, int reg, Operand from, IrType type) {
    if (is_vector_register(reg))
        x86_sse(&generator->assembler, scalar(X86_LOAD_SCALAR, type), WIDTH_32, reg, NO_REGISTER, from);
    else
        x86_op(&generator->assembler, X86_LOAD, width_of(type), reg, from);
}

static void make_literal(Generator *generator, int reg, const Instruction *literal) {
    Assembler *code = &generator->assembler;
    if (literal->operation == IR_OBJECT)
        load_from(generator, reg, at_target(TARGET_OBJECT, literal->object->slot, 0), IR_REFERENCE);
    else if (is_low_symbol(literal))
        x86_move_address(code, reg, symbol_address(literal));
    else if (literal->operation == IR_SYMBOL)
        x86_move_far_address(code, reg, symbol_address(literal));
    else if (literal->bits == 0)
        x86_zero(code, reg);
    else if (is_vector_register(reg))
        load_from(generator, reg, pooled_constant(generator, (uint64_t)literal->bits, false), literal->type);
    else
        x86_move_immediate(code, reg, literal->type == IR_INT ? (uint32_t)literal->bits : literal->bits);
}

// Values cross between the two kinds of register only on their way through the scratch register.
static void move_between_registers(Assembler *code, int to, int from, IrType type) {
    if (is_vector_register(to) == is_vector_register(from))
        x86_move(code, width_of(type), to, from);
    else if (is_vector_register(to))
        x86_sse(code, X86_MOVD_TO_VECTOR, width_of(type), to, NO_REGISTER, in_register(from));
    else
        x86_sse(code, X86_MOVD_FROM_VECTOR, width_of(type), from, NO_REGISTER, in_register(to));
}

void machine_move(Generator *generator, Location to, Location from, const Instruction *value) {
    if (is_slot(to))
        store_value(generator, location_operand(to), from, value, 0);
    else if (from == LITERAL)
        make_literal(generator, to, value);
    else if (is_slot(from))
        load_from(generator, to, location_operand(from), value->type);
    else
        move_between_registers(&generator->assembler, to, from, value->type);
}

static void store_constant(Assembler *code, Operand to, const Instruction *constant) {
    Width width = width_of(constant->type);
    if (width == WIDTH_32 || fits_int32(constant->bits)) {
        x86_store_immediate(code, width, to, (int32_t)constant->bits);
        return;
    }
    x86_store_immediate(code, WIDTH_32, to, (int32_t)constant->bits);
    to.displacement += sizeof(int32_t);
    x86_store_immediate(code, WIDTH_32, to, (int32_t)(constant->bits >> 32));
}

static void store_through_stack(Generator *generator, Operand to, Location from, const Instruction *value) {
    Assembler *code = &generator->assembler;
    if (value->operation == IR_SYMBOL) {
        x86_unary(code, X86_PUSH, WIDTH_32, in_register(RAX));
        make_literal(generator, RAX, value);
        x86_op(code, X86_XCHG, WIDTH_64, RAX, at(RSP, 0));
    } else {
        x86_unary(code, X86_PUSH, WIDTH_32,
                  from == LITERAL ? at_target(TARGET_OBJECT, value->object->slot, 0) : location_operand(from));
    }
    x86_unary(code, X86_POP, WIDTH_32, to);
}

void store_value(Generator *generator, Operand to, Location from, const Instruction *value, RegisterSet spare) {
    Assembler *code = &generator->assembler;
    if (is_register(from) && is_vector_register(from)) {
        x86_sse(code, scalar(X86_STORE_SCALAR, value->type), WIDTH_32, from, NO_REGISTER, to);
    } else if (is_register(from)) {
        x86_op(code, X86_STORE, width_of(value->type), from, to);
    } else if (is_low_symbol(value)) {
        x86_store_address(code, WIDTH_64, to, symbol_address(value));
    } else if (is_constant(value) && (!spare || width_of(value->type) == WIDTH_32 || fits_int32(value->bits))) {
        store_constant(code, to, value);
    } else if (spare) {
        machine_move(generator, first_register(spare), from, value);
        x86_op(code, X86_STORE, width_of(value->type), first_register(spare), to);
    } else {
        store_through_stack(generator, to, from, value);
    }
}

void machine_fill_slot(Generator *generator, Move move, RegisterSet spare) {
    store_value(generator, location_operand(move.to), move.from, move.value, spare);
}
