#include "compiler/x86_64/assembler.h"

// More than the longest instruction, so that room is checked once for each.
enum { INSTRUCTION_ROOM = 32 };
enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };

static ALWAYS_INLINE void make_room(Assembler *assembler, size_t room) {
    if (UNLIKELY((size_t)(assembler->section.end - assembler->section.next) < room)) grow_section(assembler, room);
}

static ALWAYS_INLINE void put8(Assembler *assembler, unsigned byte) { *assembler->section.next++ = (uint8_t)byte; }

// Relies on the processor being little-endian, and on INSTRUCTION_ROOM for the bytes past the end.
static ALWAYS_INLINE void put(Assembler *assembler, int64_t value, Width width) {
    memcpy(assembler->section.next, &value, sizeof value);
    assembler->section.next += 1 << width;
}

static void put_fixup(Assembler *assembler, Label label, Relocation relocation) {
    add_fixup(assembler, label, relocation);
    put(assembler, 0, WIDTH_32);
}

static Relocation relocation_for(Operand address, RelocationField field) {
    return (Relocation){
        .kind = address.target_kind, .field = field, .target = address.target, .addend = address.displacement};
}

static void put_address(Assembler *assembler, Operand address) {
    put_fixup(assembler, NO_LABEL, relocation_for(address, FIELD_ABSOLUTE_32));
}

static void put_distance(Assembler *assembler, Label label) {
    put_fixup(assembler, label, (Relocation){.field = FIELD_RELATIVE_32});
}

static void put_label_address(Assembler *assembler, Label label) {
    put_fixup(assembler, label, (Relocation){.kind = TARGET_SELF});
}

// Data.

void x86_bytes(Assembler *assembler, const void *bytes, size_t size) {
    make_room(assembler, size + INSTRUCTION_ROOM);
    assembler->section.next = mempcpy(assembler->section.next, bytes, size);
}

void x86_label_address(Assembler *assembler, Label label) {
    make_room(assembler, INSTRUCTION_ROOM);
    put_label_address(assembler, label);
}

// Operands.

static ALWAYS_INLINE unsigned extension_bits(int reg, Operand operand) {
    unsigned bits = reg & 8 ? REX_R : 0;
    if (operand.base != NO_REGISTER && operand.base & 8) bits |= REX_B;
    if (operand.kind != OPERAND_REGISTER && operand.index != NO_REGISTER && operand.index & 8) bits |= REX_X;
    return bits;
}

static void put_memory_operand(Assembler *assembler, unsigned field, Operand operand) {
    enum { NO_DISPLACEMENT = 0, DISPLACEMENT_8 = 0x40, DISPLACEMENT_32 = 0x80, HAS_SIB = 4, NO_BASE = 5, NO_INDEX = 4 };
    if (operand.kind == OPERAND_LABEL && operand.index == NO_REGISTER) {
        put8(assembler, field | NO_BASE);
        put_distance(assembler, (Label)operand.displacement);
        return;
    }
    ASSERT(operand.index != RSP);
    bool has_base = operand.base != NO_REGISTER;
    unsigned base = has_base ? operand.base & 7 : NO_BASE;
    unsigned mode = DISPLACEMENT_32;
    if (operand.kind == OPERAND_MEMORY && fits_int8(operand.displacement))
        mode = operand.displacement == 0 && base != NO_BASE ? NO_DISPLACEMENT : DISPLACEMENT_8;
    if (!has_base) mode = NO_DISPLACEMENT;

    if (operand.index != NO_REGISTER || !has_base || base == HAS_SIB) {
        unsigned index = operand.index == NO_REGISTER ? NO_INDEX : operand.index & 7;
        put8(assembler, mode | field | HAS_SIB);
        put8(assembler, (unsigned)operand.shift << 6 | index << 3 | base);
    } else {
        put8(assembler, mode | field | base);
    }

    if (operand.kind == OPERAND_RELOCATED)
        put_address(assembler, operand);
    else if (operand.kind == OPERAND_LABEL)
        put_label_address(assembler, (Label)operand.displacement);
    else if (mode == DISPLACEMENT_8)
        put(assembler, operand.displacement, WIDTH_8);
    else if (mode == DISPLACEMENT_32 || !has_base)
        put(assembler, operand.displacement, WIDTH_32);
}

static ALWAYS_INLINE void put_operand(Assembler *assembler, int reg, Operand operand) {
    unsigned field = (unsigned)(reg & 7) << 3;
    if (operand.kind == OPERAND_REGISTER)
        put8(assembler, 0xc0 | field | (operand.base & 7));
    else
        put_memory_operand(assembler, field, operand);
}

// Instructions.

static unsigned escape_of(Encoding encoding) { return encoding >> ESCAPE_SHIFT & 3; }
static unsigned prefix_of(Encoding encoding) { return encoding >> PREFIX_SHIFT & 3; }

// Without a REX prefix, the byte registers 4 to 7 are ah, ch, dh and bh.
static bool byte_needs_rex(int reg) { return reg >= RSP && reg <= RDI; }

static ALWAYS_INLINE void begin_instruction(Assembler *assembler, Operand operand) {
    make_room(assembler, INSTRUCTION_ROOM);
    if (UNLIKELY(operand.may_fault) && !assembler->faulting) assembler->faulting = label_here(assembler);
}

static void encode(Assembler *assembler, unsigned encoding, Width width, int reg, Operand operand) {
    begin_instruction(assembler, operand);
    if (width == WIDTH_16) put8(assembler, 0x66);
    if (prefix_of(encoding)) put8(assembler, (uint8_t) "\x00\x66\xf3\xf2"[prefix_of(encoding)]);

    unsigned rex = extension_bits(reg, operand) | (width == WIDTH_64 ? REX_W : 0);
    if (encoding & BYTE_REGISTER && byte_needs_rex(reg)) rex |= REX;
    if (encoding & BYTE_OPERAND && operand.kind == OPERAND_REGISTER && byte_needs_rex(operand.base)) rex |= REX;
    if (rex) put8(assembler, REX | rex);

    unsigned escape = escape_of(encoding);
    if (escape) put8(assembler, 0x0f);
    if (escape > 1) put8(assembler, escape == 2 ? 0x38 : 0x3a);
    put8(assembler, encoding);
    put_operand(assembler, reg, operand);
}

static unsigned byte_form(Encoding encoding) {
    ASSERT(encoding & HAS_BYTE_FORM);
    return (encoding & ~1u) | BYTE_OPERAND;
}

void x86_op(Assembler *assembler, Encoding encoding, Width width, int reg, Operand operand) {
    encode(assembler, width == WIDTH_8 ? byte_form(encoding) | BYTE_REGISTER : encoding, width, reg, operand);
}

void x86_unary(Assembler *assembler, Encoding encoding, Width width, Operand operand) {
    encode(assembler, width == WIDTH_8 ? byte_form(encoding) : encoding, width, encoding >> DIGIT_SHIFT & 7, operand);
}

static unsigned source_field(int source) { return (source == NO_REGISTER ? 15u : ~(unsigned)source & 15) << 3; }

void x86_vex(Assembler *assembler, Encoding encoding, Width width, int reg, int source, Operand operand) {
    begin_instruction(assembler, operand);
    unsigned extensions = extension_bits(reg, operand);
    unsigned tail = source_field(source) | (encoding & VEX_256 ? 4 : 0) | prefix_of(encoding);
    if (width != WIDTH_64 && escape_of(encoding) == 1 && !(extensions & (REX_X | REX_B))) {
        put8(assembler, 0xc5);
        put8(assembler, (extensions & REX_R ? 0 : 0x80) | tail);
    } else {
        put8(assembler, 0xc4);
        put8(assembler, (~extensions & 7) << 5 | escape_of(encoding));
        put8(assembler, (width == WIDTH_64 ? 0x80 : 0) | tail);
    }
    put8(assembler, encoding);
    put_operand(assembler, reg, operand);
}

// Registers 16 to 31 are not used, so the inverted bits that would select them are always set.
static void encode_evex(Assembler *assembler, Encoding encoding, int reg, int source, Operand operand) {
    enum { LOW_REGISTER = 0x10, ALWAYS_SET = 0x04, LOW_SOURCE = 0x08 };
    ASSERT(operand.kind == OPERAND_REGISTER || (operand.kind == OPERAND_MEMORY && operand.displacement == 0));
    unsigned length = encoding & EVEX_512 ? 2 : encoding & VEX_256 ? 1 : 0;
    begin_instruction(assembler, operand);
    put8(assembler, 0x62);
    put8(assembler, (~extension_bits(reg, operand) & 7) << 5 | LOW_REGISTER | escape_of(encoding));
    put8(assembler, (encoding & EVEX_W ? 0x80 : 0) | source_field(source) | ALWAYS_SET | prefix_of(encoding));
    put8(assembler, length << 5 | LOW_SOURCE | (encoding & EVEX_MASKED ? MASK_REGISTER : 0));
    put8(assembler, encoding);
    put_operand(assembler, reg, operand);
}

void x86_packed(Assembler *assembler, Encoding encoding, int reg, int source, Operand operand) {
    if (encoding & (EVEX_512 | EVEX_ONLY))
        encode_evex(assembler, encoding, reg, source, operand);
    else
        x86_vex(assembler, encoding, WIDTH_32, reg, source, operand);
}

void x86_sse(Assembler *assembler, Encoding encoding, Width width, int reg, int source, Operand operand) {
    if (assembler->has_avx) {
        x86_vex(assembler, encoding, width, reg, source, operand);
    } else {
        ASSERT(source == reg || source == NO_REGISTER);
        encode(assembler, encoding, width, reg, operand);
    }
}

void x86_immediate8(Assembler *assembler, int value) { put8(assembler, (unsigned)value); }

// An immediate of a 64-bit instruction has 32 bits.
static void put_immediate(Assembler *assembler, int32_t value, Width width) {
    put(assembler, value, MINIMUM(width, WIDTH_32));
}

void x86_alu(Assembler *assembler, AluOperation operation, Width width, int reg, Operand operand) {
    x86_op(assembler, operation << 3 | 3 | HAS_BYTE_FORM, width, reg, operand);
}

void x86_alu_to(Assembler *assembler, AluOperation operation, Width width, Operand operand, int reg) {
    x86_op(assembler, operation << 3 | 1 | HAS_BYTE_FORM, width, reg, operand);
}

void x86_alu_immediate(Assembler *assembler, AluOperation operation, Width width, Operand operand, int32_t value) {
    bool is_small = width != WIDTH_8 && fits_int8(value);
    x86_unary(assembler, (is_small ? 0x83 : 0x81) | DIGIT(operation) | HAS_BYTE_FORM, width, operand);
    put_immediate(assembler, value, is_small ? WIDTH_8 : width);
}

void x86_test_immediate(Assembler *assembler, Width width, Operand operand, int32_t value) {
    if (value >= 0 && value <= INT8_MAX) width = WIDTH_8;  // The flags come out the same.
    x86_unary(assembler, 0xf7 | HAS_BYTE_FORM, width, operand);
    put_immediate(assembler, value, width);
}

void x86_multiply_immediate(Assembler *assembler, Width width, int reg, Operand operand, int32_t value) {
    encode(assembler, fits_int8(value) ? 0x6b : 0x69, width, reg, operand);
    put_immediate(assembler, value, fits_int8(value) ? WIDTH_8 : width);
}

void x86_shift_immediate(Assembler *assembler, ShiftOperation operation, Width width, int reg, int count) {
    x86_unary(assembler, (count == 1 ? 0xd1 : 0xc1) | DIGIT(operation), width, in_register(reg));
    if (count != 1) x86_immediate8(assembler, count);
}

void x86_shift_by_cl(Assembler *assembler, ShiftOperation operation, Width width, int reg) {
    x86_unary(assembler, 0xd3 | DIGIT(operation), width, in_register(reg));
}

// For the instructions that hold their register in the opcode.
static void put_rex_for(Assembler *assembler, Width width, int reg) {
    make_room(assembler, INSTRUCTION_ROOM);
    unsigned rex = (width == WIDTH_64 ? REX_W : 0) | (reg & 8 ? REX_B : 0);
    if (rex) put8(assembler, REX | rex);
}

void x86_byte_swap(Assembler *assembler, Width width, int reg) {
    put_rex_for(assembler, width, reg);
    put8(assembler, 0x0f);
    put8(assembler, 0xc8 | (reg & 7));
}

void x86_move(Assembler *assembler, Width width, int to, int from) {
    if (to == from) return;
    if (is_vector_register(to))
        x86_sse(assembler, X86_MOVAPS, WIDTH_32, to, NO_REGISTER, in_register(from));
    else
        encode(assembler, X86_LOAD, width, to, in_register(from));
}

void x86_move_immediate(Assembler *assembler, int reg, int64_t value) {
    if (value < 0 && fits_int32(value)) {
        x86_store_immediate(assembler, WIDTH_64, in_register(reg), (int32_t)value);
        return;
    }
    Width width = value == (uint32_t)value ? WIDTH_32 : WIDTH_64;
    put_rex_for(assembler, width, reg);
    put8(assembler, 0xb8 | (reg & 7));
    put(assembler, value, width);
}

void x86_store_immediate(Assembler *assembler, Width width, Operand operand, int32_t value) {
    x86_unary(assembler, 0xc7 | HAS_BYTE_FORM, width, operand);
    put_immediate(assembler, value, width);
}

void x86_zero(Assembler *assembler, int reg) {
    if (is_vector_register(reg))
        x86_sse(assembler, X86_XORPS, WIDTH_32, reg, reg, in_register(reg));
    else
        x86_alu(assembler, ALU_XOR, WIDTH_32, reg, in_register(reg));
}

void x86_move_far_address(Assembler *assembler, int reg, Operand address) {
    put_rex_for(assembler, WIDTH_64, reg);
    put8(assembler, 0xb8 | (reg & 7));
    add_fixup(assembler, NO_LABEL, relocation_for(address, FIELD_ABSOLUTE_64));
    put(assembler, 0, WIDTH_64);
}

void x86_move_address(Assembler *assembler, int reg, Operand address) {
    put_rex_for(assembler, WIDTH_32, reg);
    put8(assembler, 0xb8 | (reg & 7));
    put_address(assembler, address);
}

void x86_store_address(Assembler *assembler, Width width, Operand operand, Operand address) {
    x86_unary(assembler, 0xc7, width, operand);
    put_address(assembler, address);
}

void x86_compare_address(Assembler *assembler, Operand operand, Operand address) {
    x86_unary(assembler, 0x81 | DIGIT(ALU_CMP), WIDTH_32, operand);
    put_address(assembler, address);
}

void x86_sign_extend_accumulator(Assembler *assembler, Width width) {
    put_rex_for(assembler, width, RAX);
    put8(assembler, 0x99);
}

void x86_lock(Assembler *assembler) { x86_bytes(assembler, "\xf0", 1); }
void x86_zero_upper_halves(Assembler *assembler) { x86_bytes(assembler, "\xc5\xf8\x77", 3); }
void x86_pause(Assembler *assembler) { x86_bytes(assembler, "\xf3\x90", 2); }

void x86_inline_byte(Assembler *assembler, unsigned byte) { x86_bytes(assembler, (uint8_t[]){0xa8, (uint8_t)byte}, 2); }

void x86_call_label(Assembler *assembler, Label target) {
    x86_bytes(assembler, "\xe8", 1);
    put_distance(assembler, target);
}

void x86_return(Assembler *assembler) {
    x86_bytes(assembler, "\xc3", 1);
    end_flow(assembler);
}

void x86_trap(Assembler *assembler) {
    x86_bytes(assembler, "\xcc", 1);
    end_flow(assembler);
}
