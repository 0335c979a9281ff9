// vector_loop.h: the body of a VECTOR_LOOP, which works on several consecutive array elements at once.
//
// Vectors exist only within that one instruction. So no frame ever holds one, and the register allocator, stack maps
// and deoptimization know nothing of them. The steps name their vectors by number, and the back end lends a register
// to each number.
#pragma once

#include "compiler/ir/ir.h"

enum {
    VECTOR_BYTES = 32,
    MAX_VECTORS = 14,
    MAX_VECTOR_STREAMS = 9,
};

typedef struct {
    bool has_double_length;    // Vectors of twice VECTOR_BYTES.
    bool has_long_arithmetic;  // The steps that are marked (*) below work on longs too.
} VectorSupport;

VectorSupport machine_vector_support(void);

// What the steps do, lane by lane. Those from STEP_ADD on read `left` and, if binary, `right`.
typedef enum {
    STEP_BROADCAST,  // Input number `operand`, into all lanes. Runs once, before the loop.
    STEP_LOAD,       // From stream number `operand`. Bytes, shorts and chars become ints.
    STEP_STORE,      // `left`, truncated, to that stream.
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,  // (*)
    STEP_DIVIDE,    // Only of floats and doubles, as is the next.
    STEP_SQUARE_ROOT,
    STEP_AND,  // These three also work on the bits of floats and doubles.
    STEP_OR,
    STEP_XOR,
    STEP_MINIMUM,  // These two, of ints (*); or of floats and doubles, in a loop that is not doubled.
    STEP_MAXIMUM,
    STEP_EQUAL,  // These two, of ints and longs, give a mask for the very next step, a STEP_CHOOSE.
    STEP_GREATER,
    STEP_CHOOSE,       // `left` where the mask, number `operand`, is set, else `right`.
    STEP_SHIFT_LEFT,   // By `operand` bits.
    STEP_SHIFT_RIGHT,  // (*)
    STEP_SHIFT_RIGHT_UNSIGNED,
    STEP_CONVERT,  // From the type `operand`: an int (*) to anything, or between float and double.
    STEP_KIND_COUNT,
} VectorStepKind;

typedef struct {
    uint8_t kind;  // A VectorStepKind.
    uint8_t type;  // The IrType of a lane.
    uint8_t result, left, right;
    uint8_t operand;
} VectorStep;

// Consecutive elements of one array.
typedef struct {
    uint8_t array, first_index;  // Numbers of inputs.
    Access access;
} VectorStream;

typedef struct VectorLoop {
    uint32_t lanes;   // 4 if any step is on longs or doubles, else 8 unless narrow. The number of trips is a multiple.
    bool is_narrow;   // All streams have elements of one or of two bytes, and so have the lanes of its int steps.
    bool is_doubled;  // Twice as many trips are made at once, for as long as that many are left.
    uint8_t vector_count, step_count, stream_count;
    VectorStep *steps;
    VectorStream streams[MAX_VECTOR_STREAMS];
    // If the instruction has a value, that is the lanes of this vector after the loop, combined in this way.
    uint8_t accumulator, combination;
} VectorLoop;
