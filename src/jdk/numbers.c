// numbers.c: the natives of arithmetic that are too small to be worth a JNI call, and the vector API's.
#include <math.h>

#include "jdk/natives.h"

// A Value is a union, so handing it back reinterprets its bits.
static bool same_32_bits(UNUSED Thread *thread, Value *locals, Value *result) {
    result->i = ARGUMENT(0).i;
    return true;
}

static bool same_64_bits(UNUSED Thread *thread, Value *locals, Value *result) {
    result->j = WIDE_ARGUMENT(0).j;
    return true;
}

static bool square_root(UNUSED Thread *thread, Value *locals, Value *result) {
    result->d = sqrt(WIDE_ARGUMENT(0).d);
    return true;
}

// No vector operation is compiled specially, and -1 makes the library choose its smallest shape.
static bool get_max_lane_count(UNUSED Thread *thread, UNUSED Value *locals, Value *result) {
    result->i = -1;
    return true;
}

// clang-format off
VM_NATIVES(float, "java/lang/Float",
    {"floatToRawIntBits", "(F)I", same_32_bits},
    {"intBitsToFloat", "(I)F", same_32_bits});

VM_NATIVES(double, "java/lang/Double",
    {"doubleToRawLongBits", "(D)J", same_64_bits},
    {"longBitsToDouble", "(J)D", same_64_bits});

VM_NATIVES(strict_math, "java/lang/StrictMath",
    {"sqrt", "(D)D", square_root});

VM_NATIVES(vector_support, "jdk/internal/vm/vector/VectorSupport",
    {"registerNatives", "()I", native_does_nothing},
    {"getMaxLaneCount", "(Ljava/lang/Class;)I", get_max_lane_count});
// clang-format on
