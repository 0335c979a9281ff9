// intrinsic.h: the library methods that an engine may replace. Their Java or native bodies are always valid.
#pragma once

#include "model/object.h"

// INTRINSIC(identifier, class, name, descriptor). Rows of one class stay together.
// clang-format off
#define INTRINSICS(INTRINSIC) \
    INTRINSIC(OBJECT_INIT, "java/lang/Object", "<init>", "()V") \
    INTRINSIC(OBJECT_GET_CLASS, "java/lang/Object", "getClass", "()Ljava/lang/Class;") \
    INTRINSIC(OBJECT_HASH_CODE, "java/lang/Object", "hashCode", "()I") \
    INTRINSIC(OBJECT_CLONE, "java/lang/Object", "clone", "()Ljava/lang/Object;") \
    INTRINSIC(MATH_SQRT, "java/lang/Math", "sqrt", "(D)D") \
    INTRINSIC(STRICT_MATH_SQRT, "java/lang/StrictMath", "sqrt", "(D)D") \
    INTRINSIC(FLOAT_TO_RAW_INT_BITS, "java/lang/Float", "floatToRawIntBits", "(F)I") \
    INTRINSIC(INT_BITS_TO_FLOAT, "java/lang/Float", "intBitsToFloat", "(I)F") \
    INTRINSIC(DOUBLE_TO_RAW_LONG_BITS, "java/lang/Double", "doubleToRawLongBits", "(D)J") \
    INTRINSIC(LONG_BITS_TO_DOUBLE, "java/lang/Double", "longBitsToDouble", "(J)D") \
    INTRINSIC(CURRENT_THREAD, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;") \
    INTRINSIC(REFERENCE_GET, "java/lang/ref/Reference", "get", "()Ljava/lang/Object;") \
    INTRINSIC(ARRAYCOPY, "java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V")
// clang-format on

typedef enum Intrinsic {
    INTRINSIC_NONE,
#define AS_ENUMERATOR(identifier, class, name, descriptor) INTRINSIC_##identifier,
    INTRINSICS(AS_ENUMERATOR)
#undef AS_ENUMERATOR
        INTRINSIC_COUNT
} Intrinsic;

// Sets Method.intrinsic in a class that the boot loader has defined.
void mark_intrinsics(Class *class);
