// emit_vectors.c: a VECTOR_LOOP in AVX2.
//
// Each stream gets a pointer to its end, and one index counts up to zero. No safepoint lies within the loop, so
// pointers into arrays do no harm.
#include "compiler/ir/vector_loop.h"
#include "compiler/x86_64/emit.h"

#define PACKED(opcode) (PREFIX_66 | ESCAPE_0F | (opcode))
#define PACKED_38(opcode) (PREFIX_66 | ESCAPE_0F38 | (opcode))
#define PACKED_3A(opcode) (PREFIX_66 | ESCAPE_0F3A | (opcode))

enum {
    VPBROADCASTD = PACKED_38(0x58),
    VPBROADCASTQ = PACKED_38(0x59),
    VPMOVSXBD = PACKED_38(0x21),
    VPMOVSXWD = PACKED_38(0x23),
    VPMOVSXDQ = PACKED_38(0x25),
    VPMOVZXWD = PACKED_38(0x33),
    VPACKUSDW = PACKED_38(0x2b),
    VPACKUSWB = PACKED(0x67),
    VPSHUFD = PACKED(0x70),
    VMOVQ_STORE = PACKED(0xd6),
    VEXTRACTI128 = PACKED_3A(0x39) | VEX_256,
    VPBLENDVB = PACKED_3A(0x4c),
    VCVTDQ2PS = ESCAPE_0F | 0x5b,
    VCVTDQ2PD = PREFIX_F3 | ESCAPE_0F | 0xe6,
};

// By step, for lanes of ints, longs, floats and doubles.
// clang-format off
static const unsigned encodings[STEP_KIND_COUNT][4] = {
    [STEP_ADD]         = {PACKED(0xfe),    PACKED(0xd4),    X86_FADD,  PREFIX_66 | X86_FADD},
    [STEP_SUBTRACT]    = {PACKED(0xfa),    PACKED(0xfb),    X86_FSUB,  PREFIX_66 | X86_FSUB},
    [STEP_MULTIPLY]    = {PACKED_38(0x40), 0,               X86_FMUL,  PREFIX_66 | X86_FMUL},
    [STEP_DIVIDE]      = {0,               0,               X86_FDIV,  PREFIX_66 | X86_FDIV},
    [STEP_SQUARE_ROOT] = {0,               0,               X86_SQRT,  PREFIX_66 | X86_SQRT},
    [STEP_AND]         = {PACKED(0xdb),    PACKED(0xdb),    X86_ANDPS, X86_ANDPS},
    [STEP_OR]          = {PACKED(0xeb),    PACKED(0xeb),    X86_ORPS,  X86_ORPS},
    [STEP_XOR]         = {PACKED(0xef),    PACKED(0xef),    X86_XORPS, X86_XORPS},
    [STEP_MINIMUM]     = {PACKED_38(0x39)},
    [STEP_MAXIMUM]     = {PACKED_38(0x3d)},
    [STEP_EQUAL]       = {PACKED(0x76),    PACKED_38(0x29)},
    [STEP_GREATER]     = {PACKED(0x66),    PACKED_38(0x37)},
    [STEP_CHOOSE]      = {VPBLENDVB,       VPBLENDVB},
    [STEP_SHIFT_LEFT]           = {PACKED(0x72) | DIGIT(6), PACKED(0x73) | DIGIT(6)},
    [STEP_SHIFT_RIGHT]          = {PACKED(0x72) | DIGIT(4)},
    [STEP_SHIFT_RIGHT_UNSIGNED] = {PACKED(0x72) | DIGIT(2), PACKED(0x73) | DIGIT(2)},
};
// clang-format on

typedef struct {
    Assembler *code;
    const VectorLoop *loop;
    int vectors[MAX_VECTORS], spare;
    int ends[MAX_VECTOR_STREAMS], index;
} VectorEmitter;

static unsigned encoding_of(VectorStepKind kind, IrType type) { return encodings[kind][type - IR_INT]; }

// Four ints or floats fill only half a register.
static unsigned length_of(const VectorEmitter *emitter, IrType type) {
    return emitter->loop->lanes << width_of(type) == VECTOR_BYTES ? VEX_256 : 0;
}

static void vector_op(const VectorEmitter *emitter, unsigned encoding, int reg, int source, Operand operand) {
    x86_vex(emitter->code, encoding, WIDTH_32, reg, source, operand);
}

static void shift(const VectorEmitter *emitter, VectorStepKind kind, IrType type, int result, int value, int distance) {
    unsigned encoding = encoding_of(kind, type);
    vector_op(emitter, encoding | length_of(emitter, type), encoding >> DIGIT_SHIFT & 7, result, in_register(value));
    x86_immediate8(emitter->code, distance);
}

static void extract_upper_half(const VectorEmitter *emitter, int result, int value) {
    vector_op(emitter, VEXTRACTI128, value, NO_REGISTER, in_register(result));
    x86_immediate8(emitter->code, 1);
}

static Operand elements_of(const VectorEmitter *emitter, uint32_t stream) {
    return at_index(emitter->ends[stream], emitter->index, emitter->loop->streams[stream].access.scale, 0);
}

static unsigned load_encoding(MemoryType type) {
    return type == MEMORY_BYTE    ? VPMOVSXBD
           : type == MEMORY_SHORT ? VPMOVSXWD
           : type == MEMORY_CHAR  ? VPMOVZXWD
                                  : X86_MOVUPS_LOAD;
}

// Packing saturates, so the bits that are not stored are cleared first.
static void store_narrowed(const VectorEmitter *emitter, Operand to, int value, int scale) {
    int packed = SCRATCH_FLOAT_REGISTER, upper = packed, dropped_bits = 32 - (8 << scale);
    shift(emitter, STEP_SHIFT_LEFT, IR_INT, packed, value, dropped_bits);
    shift(emitter, STEP_SHIFT_RIGHT_UNSIGNED, IR_INT, packed, packed, dropped_bits);
    if (length_of(emitter, IR_INT)) extract_upper_half(emitter, upper = emitter->spare, packed);
    vector_op(emitter, VPACKUSDW, packed, packed, in_register(upper));
    if (scale == 0) vector_op(emitter, VPACKUSWB, packed, packed, in_register(packed));
    uint32_t size = emitter->loop->lanes << scale;
    vector_op(emitter,
              size == 4   ? X86_MOVD_FROM_VECTOR
              : size == 8 ? VMOVQ_STORE
                          : X86_MOVUPS_STORE,
              packed, NO_REGISTER, to);
}

static unsigned conversion(const VectorEmitter *emitter, IrType from, IrType to) {
    if (from == IR_DOUBLE) return PREFIX_66 | X86_TO_OTHER_PRECISION | VEX_256;
    unsigned encoding = from == IR_FLOAT ? X86_TO_OTHER_PRECISION
                        : to == IR_LONG  ? VPMOVSXDQ
                        : to == IR_FLOAT ? VCVTDQ2PS
                                         : VCVTDQ2PD;
    return encoding | length_of(emitter, to);
}

static void emit_step(const VectorEmitter *emitter, VectorStep step) {
    const int *vectors = emitter->vectors;
    unsigned length = length_of(emitter, step.type), encoding = encoding_of(step.kind, step.type) | length;
    switch (step.kind) {
    case STEP_BROADCAST: break;
    case STEP_LOAD:
        vector_op(emitter, load_encoding(emitter->loop->streams[step.operand].access.type) | length,
                  vectors[step.result], NO_REGISTER, elements_of(emitter, step.operand));
        break;
    case STEP_STORE: {
        int scale = emitter->loop->streams[step.operand].access.scale;
        if (scale < WIDTH_32)
            store_narrowed(emitter, elements_of(emitter, step.operand), vectors[step.left], scale);
        else
            vector_op(emitter, X86_MOVUPS_STORE | length, vectors[step.left], NO_REGISTER,
                      elements_of(emitter, step.operand));
        break;
    }
    case STEP_SQUARE_ROOT:
        vector_op(emitter, encoding, vectors[step.result], NO_REGISTER, in_register(vectors[step.left]));
        break;
    case STEP_CONVERT:
        vector_op(emitter, conversion(emitter, step.operand, step.type), vectors[step.result], NO_REGISTER,
                  in_register(vectors[step.left]));
        break;
    case STEP_SHIFT_LEFT:
    case STEP_SHIFT_RIGHT:
    case STEP_SHIFT_RIGHT_UNSIGNED:
        shift(emitter, step.kind, step.type, vectors[step.result], vectors[step.left], step.operand);
        break;
    case STEP_CHOOSE:
        vector_op(emitter, encoding, vectors[step.result], vectors[step.right], in_register(vectors[step.left]));
        x86_immediate8(emitter->code, (vectors[step.operand] - XMM0) << 4);
        break;
    default: vector_op(emitter, encoding, vectors[step.result], vectors[step.left], in_register(vectors[step.right]));
    }
}

static void emit_broadcast(Generator *generator, const VectorEmitter *emitter, int vector, Instruction *value) {
    Width width = width_of(value->type);
    copy_to(generator, is_floating(value->type) ? vector : emitter->index, value);
    if (!is_floating(value->type))
        x86_vex(emitter->code, X86_MOVD_TO_VECTOR, width, vector, NO_REGISTER, in_register(emitter->index));
    vector_op(emitter, (width == WIDTH_32 ? VPBROADCASTD : VPBROADCASTQ) | length_of(emitter, value->type), vector,
              NO_REGISTER, in_register(vector));
}

// Leaves the result in the index's register.
static void combine_lanes(const VectorEmitter *emitter, IrType type) {
    enum { SWAP_HALVES = 0x4e, SWAP_NEIGHBORS = 0xb1 };
    int total = emitter->vectors[emitter->loop->accumulator], other = emitter->spare;
    unsigned combine = encoding_of(emitter->loop->combination, type);
    if (length_of(emitter, type)) {
        extract_upper_half(emitter, other, total);
        vector_op(emitter, combine, total, total, in_register(other));
    }
    for (int round = 0; round < (type == IR_INT ? 2 : 1); round++) {
        vector_op(emitter, VPSHUFD, other, NO_REGISTER, in_register(total));
        x86_immediate8(emitter->code, round == 0 ? SWAP_HALVES : SWAP_NEIGHBORS);
        vector_op(emitter, combine, total, total, in_register(other));
    }
    x86_vex(emitter->code, X86_MOVD_FROM_VECTOR, width_of(type), total, NO_REGISTER, in_register(emitter->index));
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

void emit_vector_loop(Generator *generator, Instruction *instruction) {
    const VectorLoop *loop = instruction->vector_loop;
    Assembler *code = &generator->assembler;
    VectorEmitter emitter = {.code = code, .loop = loop, .index = take_scratch(generator)};
    emitter.spare = take_register(generator, FLOAT_REGISTERS, NULL);
    for (uint32_t number = 0; number < loop->vector_count; number++)
        emitter.vectors[number] = take_register(generator, FLOAT_REGISTERS, NULL);
    for (uint32_t number = 0; number < loop->stream_count; number++) emitter.ends[number] = take_scratch(generator);

    point_to_ends(generator, &emitter, instruction->inputs);
    for (const VectorStep *step = loop->steps; step < loop->steps + loop->step_count; step++)
        if (step->kind == STEP_BROADCAST)
            emit_broadcast(generator, &emitter, emitter.vectors[step->result], instruction->inputs[step->operand]);

    Label top = new_label(code), done = new_label(code);
    copy_to(generator, emitter.index, instruction->inputs[0]);
    x86_op(code, X86_MOVSX32, WIDTH_64, emitter.index, in_register(emitter.index));
    x86_unary(code, X86_NEG, WIDTH_64, in_register(emitter.index));
    x86_jump(code, WHEN_EQUAL, done);
    x86_align(code, 32, 31);
    bind_label(code, top);
    for (uint32_t position = 0; position < loop->step_count; position++) emit_step(&emitter, loop->steps[position]);
    x86_alu_immediate(code, ALU_ADD, WIDTH_64, in_register(emitter.index), (int32_t)loop->lanes);
    x86_jump(code, WHEN_NOT_EQUAL, top);
    bind_label(code, done);

    if (instruction->type != IR_VOID) combine_lanes(&emitter, instruction->type);
    x86_zero_upper_halves(code);
    if (instruction->type != IR_VOID) define(generator, instruction, emitter.index);
}
