// emit_vectors.c: a VECTOR_LOOP in AVX2 or AVX-512.
//
// Each stream gets a pointer to its end, and one index counts up to zero. No safepoint lies within the loop, so
// pointers into arrays do no harm.
//
// A doubled loop is followed by one more copy of its body at the plain length, so it leaves no more trips to the scalar
// loop than a plain one does.
#include "compiler/ir/vector_loop.h"
#include "compiler/x86_64/emit.h"

#define PACKED(opcode) (PREFIX_66 | ESCAPE_0F | (opcode))
#define PACKED_38(opcode) (PREFIX_66 | ESCAPE_0F38 | (opcode))
#define TRUNCATING(opcode) (PREFIX_F3 | ESCAPE_0F38 | EVEX_ONLY | (opcode))
#define PACKED_3A(opcode) (PREFIX_66 | ESCAPE_0F3A | (opcode))

enum {
    VPMOVSXBD = PACKED_38(0x21),
    VPMOVSXWD = PACKED_38(0x23),
    VPMOVSXDQ = PACKED_38(0x25),
    VPMOVZXWD = PACKED_38(0x33),
    VPMOVDB = TRUNCATING(0x31),
    VPMOVDW = TRUNCATING(0x33),
    VPMOVQD = TRUNCATING(0x35),
    VPACKUSDW = PACKED_38(0x2b),
    VPACKUSWB = PACKED(0x67),
    VPSHUFD = PACKED(0x70),
    VMOVQ_STORE = PACKED(0xd6),
    VEXTRACTI128 = PACKED_3A(0x39) | VEX_256,
    VEXTRACTI32X8 = PACKED_3A(0x3b) | EVEX_512,
    VPBLENDVB = PACKED_3A(0x4c),
    VPBLENDM = PACKED_38(0x64) | EVEX_MASKED,
    VCVTDQ2PS = ESCAPE_0F | 0x5b,
    VCVTDQ2PD = PREFIX_F3 | ESCAPE_0F | 0xe6,
};

// By step, for lanes of ints, longs, floats and doubles. Those for 64-bit lanes also take EVEX_W.
// clang-format off
static const unsigned encodings[STEP_KIND_COUNT][4] = {
    [STEP_BROADCAST]   = {PACKED_38(0x58), PACKED_38(0x59),             PACKED_38(0x58), PACKED_38(0x59)},
    [STEP_ADD]         = {PACKED(0xfe),    PACKED(0xd4),                X86_FADD,  PREFIX_66 | X86_FADD},
    [STEP_SUBTRACT]    = {PACKED(0xfa),    PACKED(0xfb),                X86_FSUB,  PREFIX_66 | X86_FSUB},
    [STEP_MULTIPLY]    = {PACKED_38(0x40), PACKED_38(0x40) | EVEX_ONLY, X86_FMUL,  PREFIX_66 | X86_FMUL},
    [STEP_DIVIDE]      = {0,               0,                           X86_FDIV,  PREFIX_66 | X86_FDIV},
    [STEP_SQUARE_ROOT] = {0,               0,                           X86_SQRT,  PREFIX_66 | X86_SQRT},
    [STEP_AND]         = {PACKED(0xdb),    PACKED(0xdb),                X86_ANDPS, PREFIX_66 | X86_ANDPS},
    [STEP_OR]          = {PACKED(0xeb),    PACKED(0xeb),                X86_ORPS,  PREFIX_66 | X86_ORPS},
    [STEP_XOR]         = {PACKED(0xef),    PACKED(0xef),                X86_XORPS, PREFIX_66 | X86_XORPS},
    [STEP_MINIMUM]     = {PACKED_38(0x39), PACKED_38(0x39) | EVEX_ONLY},
    [STEP_MAXIMUM]     = {PACKED_38(0x3d), PACKED_38(0x3d) | EVEX_ONLY},
    [STEP_EQUAL]       = {PACKED(0x76),    PACKED_38(0x29)},
    [STEP_GREATER]     = {PACKED(0x66),    PACKED_38(0x37)},
    [STEP_CHOOSE]      = {VPBLENDM,        VPBLENDM},
    [STEP_SHIFT_LEFT]           = {PACKED(0x72) | DIGIT(6), PACKED(0x73) | DIGIT(6)},
    [STEP_SHIFT_RIGHT]          = {PACKED(0x72) | DIGIT(4), PACKED(0x72) | DIGIT(4) | EVEX_ONLY},
    [STEP_SHIFT_RIGHT_UNSIGNED] = {PACKED(0x72) | DIGIT(2), PACKED(0x73) | DIGIT(2)},
};

// For lanes of one byte and of two, where they differ from the above.
static const unsigned narrow_encodings[STEP_KIND_COUNT][2] = {
    [STEP_BROADCAST] = {PACKED_38(0x78), PACKED_38(0x79)},
    [STEP_ADD]       = {PACKED(0xfc),    PACKED(0xfd)},
    [STEP_SUBTRACT]  = {PACKED(0xf8),    PACKED(0xf9)},
    [STEP_MULTIPLY]  = {0,               PACKED(0xd5)},
};
// clang-format on

typedef struct {
    Assembler *code;
    const VectorLoop *loop;
    uint32_t lanes;  // Of the instructions that are being written.
    int vectors[MAX_VECTORS], spare;
    int moved;  // For lanes on their way to being combined.
    int ends[MAX_VECTOR_STREAMS], index;
} VectorEmitter;

VectorSupport machine_vector_support(void) {
    return (VectorSupport){.has_double_length = cpu_has(CPU_AVX512), .has_long_arithmetic = cpu_has(CPU_AVX512)};
}

static unsigned encoding_of(const VectorEmitter *emitter, VectorStepKind kind, IrType type) {
    if (emitter->loop->is_narrow && narrow_encodings[kind][WIDTH_16])
        return narrow_encodings[kind][emitter->loop->streams[0].access.scale];
    return encodings[kind][type - IR_INT] | (width_of(type) == WIDTH_64 ? EVEX_W : 0);
}

// In a loop that has longs or doubles, ints and floats fill only half as much of a register.
static unsigned length_of(const VectorEmitter *emitter, IrType type) {
    uint32_t size = emitter->loop->is_narrow ? VECTOR_BYTES : emitter->lanes << width_of(type);
    return size > VECTOR_BYTES ? EVEX_512 : size == VECTOR_BYTES ? VEX_256 : 0;
}

static void vector_op(const VectorEmitter *emitter, unsigned encoding, int reg, int source, Operand operand) {
    x86_packed(emitter->code, encoding, reg, source, operand);
}

static void shift(const VectorEmitter *emitter, VectorStepKind kind, IrType type, int result, int value, int distance) {
    unsigned encoding = encoding_of(emitter, kind, type);
    vector_op(emitter, encoding | length_of(emitter, type), encoding >> DIGIT_SHIFT & 7, result, in_register(value));
    x86_immediate8(emitter->code, distance);
}

static void extract_upper_half(const VectorEmitter *emitter, IrType type, int result, int value) {
    vector_op(emitter, length_of(emitter, type) == EVEX_512 ? VEXTRACTI32X8 : VEXTRACTI128, value, NO_REGISTER,
              in_register(result));
    x86_immediate8(emitter->code, 1);
}

static Operand elements_of(const VectorEmitter *emitter, uint32_t stream) {
    return at_index(emitter->ends[stream], emitter->index, emitter->loop->streams[stream].access.scale, 0);
}

static unsigned load_encoding(const VectorEmitter *emitter, uint32_t stream) {
    MemoryType type = emitter->loop->is_narrow ? MEMORY_INT : emitter->loop->streams[stream].access.type;
    return type == MEMORY_BYTE    ? VPMOVSXBD
           : type == MEMORY_SHORT ? VPMOVSXWD
           : type == MEMORY_CHAR  ? VPMOVZXWD
                                  : X86_MOVUPS_LOAD;
}

// Packing saturates, so the bits that are not stored are cleared first.
static void store_by_packing(const VectorEmitter *emitter, Operand to, int value, int scale) {
    int packed = SCRATCH_FLOAT_REGISTER, upper = packed, dropped_bits = 32 - (8 << scale);
    shift(emitter, STEP_SHIFT_LEFT, IR_INT, packed, value, dropped_bits);
    shift(emitter, STEP_SHIFT_RIGHT_UNSIGNED, IR_INT, packed, packed, dropped_bits);
    if (length_of(emitter, IR_INT)) extract_upper_half(emitter, IR_INT, upper = emitter->spare, packed);
    vector_op(emitter, VPACKUSDW, packed, packed, in_register(upper));
    if (scale == 0) vector_op(emitter, VPACKUSWB, packed, packed, in_register(packed));
    uint32_t size = emitter->lanes << scale;
    vector_op(emitter,
              size == 4   ? X86_MOVD_FROM_VECTOR
              : size == 8 ? VMOVQ_STORE
                          : X86_MOVUPS_STORE,
              packed, NO_REGISTER, to);
}

static void store_lanes(const VectorEmitter *emitter, VectorStep step) {
    int scale = emitter->loop->is_narrow ? WIDTH_32 : emitter->loop->streams[step.operand].access.scale;
    int value = emitter->vectors[step.left];
    Operand to = elements_of(emitter, step.operand);
    unsigned encoding = scale == WIDTH_8 ? VPMOVDB : scale == WIDTH_16 ? VPMOVDW : X86_MOVUPS_STORE;
    if (encoding & EVEX_ONLY && !cpu_has(CPU_AVX512))
        store_by_packing(emitter, to, value, scale);
    else
        vector_op(emitter, encoding | length_of(emitter, step.type), value, NO_REGISTER, to);
}

// The length of a conversion is that of its wider side.
static void convert_lanes(const VectorEmitter *emitter, IrType from, IrType to, int result, int value) {
    static const unsigned conversions[][IR_DOUBLE + 1] = {
        [IR_INT] = {[IR_LONG] = VPMOVSXDQ, [IR_FLOAT] = VCVTDQ2PS, [IR_DOUBLE] = VCVTDQ2PD},
        [IR_LONG] = {[IR_INT] = VPMOVQD,
                     [IR_FLOAT] = VCVTDQ2PS | EVEX_ONLY | EVEX_W,
                     [IR_DOUBLE] = VCVTDQ2PD | EVEX_ONLY | EVEX_W},
        [IR_FLOAT] = {[IR_DOUBLE] = X86_TO_OTHER_PRECISION},
        [IR_DOUBLE] = {[IR_FLOAT] = PREFIX_66 | X86_TO_OTHER_PRECISION | EVEX_W},
    };
    unsigned encoding = conversions[from][to] | length_of(emitter, width_of(from) == WIDTH_64 ? from : to);
    if (to == IR_INT)
        vector_op(emitter, encoding, value, NO_REGISTER, in_register(result));
    else
        vector_op(emitter, encoding, result, NO_REGISTER, in_register(value));
}

static void binary_op(const VectorEmitter *emitter, VectorStepKind kind, IrType type, unsigned length, int result,
                      int left, int right) {
    if (is_floating(type) && (kind == STEP_MINIMUM || kind == STEP_MAXIMUM))
        emit_extrema(emitter->code, kind == STEP_MAXIMUM, type, length,
                     (ExtremumRegisters){result, left, right, emitter->spare});
    else
        vector_op(emitter, encoding_of(emitter, kind, type) | length, result, left, in_register(right));
}

static void emit_step(const VectorEmitter *emitter, VectorStep step) {
    const int *vectors = emitter->vectors;
    unsigned length = length_of(emitter, step.type), encoding = encoding_of(emitter, step.kind, step.type) | length;
    switch (step.kind) {
    case STEP_BROADCAST: break;
    case STEP_LOAD:
        vector_op(emitter, load_encoding(emitter, step.operand) | length, vectors[step.result], NO_REGISTER,
                  elements_of(emitter, step.operand));
        break;
    case STEP_STORE: store_lanes(emitter, step); break;
    case STEP_SQUARE_ROOT:
        vector_op(emitter, encoding, vectors[step.result], NO_REGISTER, in_register(vectors[step.left]));
        break;
    case STEP_CONVERT: convert_lanes(emitter, step.operand, step.type, vectors[step.result], vectors[step.left]); break;
    case STEP_SHIFT_LEFT:
    case STEP_SHIFT_RIGHT:
    case STEP_SHIFT_RIGHT_UNSIGNED:
        shift(emitter, step.kind, step.type, vectors[step.result], vectors[step.left], step.operand);
        break;
    case STEP_EQUAL:
    case STEP_GREATER:
        vector_op(emitter, encoding, length == EVEX_512 ? MASK_REGISTER : vectors[step.result], vectors[step.left],
                  in_register(vectors[step.right]));
        break;
    case STEP_CHOOSE:
        vector_op(emitter, length == EVEX_512 ? encoding : VPBLENDVB | length, vectors[step.result],
                  vectors[step.right], in_register(vectors[step.left]));
        if (length != EVEX_512) x86_immediate8(emitter->code, (vectors[step.operand] - XMM0) << 4);
        break;
    default:
        binary_op(emitter, step.kind, step.type, length, vectors[step.result], vectors[step.left], vectors[step.right]);
    }
}

static void emit_broadcast(Generator *generator, const VectorEmitter *emitter, int vector, Instruction *value) {
    Width width = width_of(value->type);
    copy_to(generator, is_floating(value->type) ? vector : emitter->index, value);
    if (!is_floating(value->type))
        x86_vex(emitter->code, X86_MOVD_TO_VECTOR, width, vector, NO_REGISTER, in_register(emitter->index));
    vector_op(emitter, encoding_of(emitter, STEP_BROADCAST, value->type) | length_of(emitter, value->type), vector,
              NO_REGISTER, in_register(vector));
}

// Leaves a reduction's state in half as many lanes.
static void combine_halves(const VectorEmitter *emitter, IrType type) {
    int total = emitter->vectors[emitter->loop->accumulator];
    extract_upper_half(emitter, type, emitter->moved, total);
    unsigned half_length = length_of(emitter, type) == EVEX_512 ? VEX_256 : 0;
    binary_op(emitter, emitter->loop->combination, type, half_length, total, total, emitter->moved);
}

// Returns the register that has the result.
static int combine_lanes(const VectorEmitter *emitter, IrType type) {
    enum { SWAP_HALVES = 0x4e, SWAP_NEIGHBORS = 0xb1 };
    int total = emitter->vectors[emitter->loop->accumulator];
    if (length_of(emitter, type)) combine_halves(emitter, type);
    for (int round = 0; round < (width_of(type) == WIDTH_32 ? 2 : 1); round++) {
        vector_op(emitter, VPSHUFD, emitter->moved, NO_REGISTER, in_register(total));
        x86_immediate8(emitter->code, round == 0 ? SWAP_HALVES : SWAP_NEIGHBORS);
        binary_op(emitter, emitter->loop->combination, type, 0, total, total, emitter->moved);
    }
    if (is_floating(type)) return total;
    x86_vex(emitter->code, X86_MOVD_FROM_VECTOR, width_of(type), total, NO_REGISTER, in_register(emitter->index));
    return emitter->index;
}

static void point_to_ends(Generator *generator, const VectorEmitter *emitter, Instruction *const *inputs) {
    for (uint32_t number = 0; number < emitter->loop->stream_count; number++) {
        const VectorStream *stream = &emitter->loop->streams[number];
        int end = emitter->ends[number];
        copy_to(generator, end, inputs[0]);
        copy_to(generator, emitter->index, inputs[stream->first_index]);
        x86_alu(emitter->code, ALU_ADD, WIDTH_32, emitter->index, in_register(end));
        copy_to(generator, end, inputs[stream->array]);
        x86_op(emitter->code, X86_LEA, WIDTH_64, end,
               at_index(end, emitter->index, stream->access.scale, stream->access.offset));
    }
}

// Writes the steps, and moves the index on.
static void emit_body(const VectorEmitter *emitter) {
    for (uint32_t position = 0; position < emitter->loop->step_count; position++)
        emit_step(emitter, emitter->loop->steps[position]);
    x86_alu_immediate(emitter->code, ALU_ADD, WIDTH_64, in_register(emitter->index), (int32_t)emitter->lanes);
}

static Label begin_loop(Assembler *code) {
    x86_align(code, 32, 31);
    return label_here(code);
}

static void emit_doubled_loop(VectorEmitter *emitter, IrType type) {
    Assembler *code = emitter->code;
    Label done = new_label(code);
    x86_alu_immediate(code, ALU_CMP, WIDTH_64, in_register(emitter->index), -(int32_t)emitter->lanes);
    x86_jump(code, WHEN_GREATER, done);
    Label top = begin_loop(code);
    emit_body(emitter);
    x86_alu_immediate(code, ALU_CMP, WIDTH_64, in_register(emitter->index), -(int32_t)emitter->lanes);
    x86_jump(code, WHEN_LESS_OR_EQUAL, top);
    if (type != IR_VOID) combine_halves(emitter, type);
    bind_label(code, done);
    emitter->lanes /= 2;
    x86_op(code, X86_TEST, WIDTH_64, emitter->index, in_register(emitter->index));
}

void emit_vector_loop(Generator *generator, Instruction *instruction) {
    const VectorLoop *loop = instruction->vector_loop;
    Assembler *code = &generator->assembler;
    VectorEmitter emitter = {
        .code = code, .loop = loop, .lanes = loop->lanes << loop->is_doubled, .index = take_scratch(generator)};
    emitter.spare = take_register(generator, FLOAT_REGISTERS, NULL);
    for (uint32_t number = 0; number < loop->vector_count; number++)
        emitter.vectors[number] = take_register(generator, FLOAT_REGISTERS, NULL);
    // Floating extrema need the spare register themselves. Their loops are not doubled, so no step follows.
    emitter.moved = is_floating(instruction->type) ? emitter.vectors[!loop->accumulator] : emitter.spare;
    for (uint32_t number = 0; number < loop->stream_count; number++) emitter.ends[number] = take_scratch(generator);

    point_to_ends(generator, &emitter, instruction->inputs);
    for (const VectorStep *step = loop->steps; step < loop->steps + loop->step_count; step++)
        if (step->kind == STEP_BROADCAST)
            emit_broadcast(generator, &emitter, emitter.vectors[step->result], instruction->inputs[step->operand]);

    Label done = new_label(code);
    copy_to(generator, emitter.index, instruction->inputs[0]);
    x86_op(code, X86_MOVSX32, WIDTH_64, emitter.index, in_register(emitter.index));
    x86_unary(code, X86_NEG, WIDTH_64, in_register(emitter.index));
    if (loop->is_doubled) emit_doubled_loop(&emitter, instruction->type);
    x86_jump(code, WHEN_EQUAL, done);
    if (loop->is_doubled) {
        emit_body(&emitter);
    } else {
        Label top = begin_loop(code);
        emit_body(&emitter);
        x86_jump(code, WHEN_NOT_EQUAL, top);
    }
    bind_label(code, done);

    if (instruction->type != IR_VOID) define(generator, instruction, combine_lanes(&emitter, instruction->type));
    x86_zero_upper_halves(code);
}
