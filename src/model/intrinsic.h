// intrinsic.h: the library methods that an engine may replace. Their Java or native bodies are always valid.
#pragma once

#include "model/library_intrinsics.h"

// INTRINSIC(identifier, class, name, descriptor). Rows of one class stay together.
// clang-format off
#define INTRINSICS(INTRINSIC) \
    INTRINSIC(OBJECT_INIT, "java/lang/Object", "<init>", "()V") \
    INTRINSIC(OBJECT_GET_CLASS, "java/lang/Object", "getClass", "()Ljava/lang/Class;") \
    INTRINSIC(OBJECT_HASH_CODE, "java/lang/Object", "hashCode", "()I") \
    INTRINSIC(OBJECT_CLONE, "java/lang/Object", "clone", "()Ljava/lang/Object;") \
    INTRINSIC(CLASS_IS_INSTANCE, "java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z") \
    INTRINSIC(CLASS_CAST, "java/lang/Class", "cast", "(Ljava/lang/Object;)Ljava/lang/Object;") \
    INTRINSIC(CLASS_IS_ASSIGNABLE_FROM, "java/lang/Class", "isAssignableFrom", "(Ljava/lang/Class;)Z") \
    INTRINSIC(CLASS_IS_ARRAY, "java/lang/Class", "isArray", "()Z") \
    INTRINSIC(CLASS_IS_PRIMITIVE, "java/lang/Class", "isPrimitive", "()Z") \
    INTRINSIC(CLASS_IS_INTERFACE, "java/lang/Class", "isInterface", "()Z") \
    INTRINSIC(CLASS_GET_SUPERCLASS, "java/lang/Class", "getSuperclass", "()Ljava/lang/Class;") \
    INTRINSIC(CLASS_IS_HIDDEN, "java/lang/Class", "isHidden", "()Z") \
    INTRINSIC(CLASS_GET_MODIFIERS, "java/lang/Class", "getModifiers", "()I") \
    INTRINSIC(ARRAYCOPY, "java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V") \
    INTRINSIC(IDENTITY_HASH_CODE, "java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I") \
    INTRINSIC(CURRENT_THREAD, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;") \
    INTRINSIC(ON_SPIN_WAIT, "java/lang/Thread", "onSpinWait", "()V") \
    INTRINSIC(MATH_SQRT, "java/lang/Math", "sqrt", "(D)D") \
    INTRINSIC(ABS_INT, "java/lang/Math", "abs", "(I)I") \
    INTRINSIC(ABS_LONG, "java/lang/Math", "abs", "(J)J") \
    INTRINSIC(ABS_FLOAT, "java/lang/Math", "abs", "(F)F") \
    INTRINSIC(ABS_DOUBLE, "java/lang/Math", "abs", "(D)D") \
    INTRINSIC(MIN_INT, "java/lang/Math", "min", "(II)I") \
    INTRINSIC(MIN_LONG, "java/lang/Math", "min", "(JJ)J") \
    INTRINSIC(MAX_INT, "java/lang/Math", "max", "(II)I") \
    INTRINSIC(MAX_LONG, "java/lang/Math", "max", "(JJ)J") \
    INTRINSIC(FLOOR, "java/lang/Math", "floor", "(D)D") \
    INTRINSIC(CEIL, "java/lang/Math", "ceil", "(D)D") \
    INTRINSIC(RINT, "java/lang/Math", "rint", "(D)D") \
    INTRINSIC(FMA_FLOAT, "java/lang/Math", "fma", "(FFF)F") \
    INTRINSIC(FMA_DOUBLE, "java/lang/Math", "fma", "(DDD)D") \
    INTRINSIC(MULTIPLY_HIGH, "java/lang/Math", "multiplyHigh", "(JJ)J") \
    INTRINSIC(STRICT_MATH_SQRT, "java/lang/StrictMath", "sqrt", "(D)D") \
    INTRINSIC(FLOAT_TO_RAW_INT_BITS, "java/lang/Float", "floatToRawIntBits", "(F)I") \
    INTRINSIC(INT_BITS_TO_FLOAT, "java/lang/Float", "intBitsToFloat", "(I)F") \
    INTRINSIC(DOUBLE_TO_RAW_LONG_BITS, "java/lang/Double", "doubleToRawLongBits", "(D)J") \
    INTRINSIC(LONG_BITS_TO_DOUBLE, "java/lang/Double", "longBitsToDouble", "(J)D") \
    INTRINSIC(SHORT_VALUE_OF, "java/lang/Short", "valueOf", "(S)Ljava/lang/Short;") \
    INTRINSIC(INTEGER_VALUE_OF, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;") \
    INTRINSIC(INTEGER_COMPARE, "java/lang/Integer", "compare", "(II)I") \
    INTRINSIC(LONG_COMPARE, "java/lang/Long", "compare", "(JJ)I") \
    INTRINSIC(FLOAT_COMPARE, "java/lang/Float", "compare", "(FF)I") \
    INTRINSIC(DOUBLE_COMPARE, "java/lang/Double", "compare", "(DD)I") \
    INTRINSIC(INTEGER_BIT_COUNT, "java/lang/Integer", "bitCount", "(I)I") \
    INTRINSIC(INTEGER_LEADING_ZEROS, "java/lang/Integer", "numberOfLeadingZeros", "(I)I") \
    INTRINSIC(INTEGER_TRAILING_ZEROS, "java/lang/Integer", "numberOfTrailingZeros", "(I)I") \
    INTRINSIC(INTEGER_REVERSE_BYTES, "java/lang/Integer", "reverseBytes", "(I)I") \
    INTRINSIC(INTEGER_ROTATE_LEFT, "java/lang/Integer", "rotateLeft", "(II)I") \
    INTRINSIC(INTEGER_ROTATE_RIGHT, "java/lang/Integer", "rotateRight", "(II)I") \
    INTRINSIC(LONG_VALUE_OF, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;") \
    INTRINSIC(LONG_BIT_COUNT, "java/lang/Long", "bitCount", "(J)I") \
    INTRINSIC(LONG_LEADING_ZEROS, "java/lang/Long", "numberOfLeadingZeros", "(J)I") \
    INTRINSIC(LONG_TRAILING_ZEROS, "java/lang/Long", "numberOfTrailingZeros", "(J)I") \
    INTRINSIC(LONG_REVERSE_BYTES, "java/lang/Long", "reverseBytes", "(J)J") \
    INTRINSIC(LONG_ROTATE_LEFT, "java/lang/Long", "rotateLeft", "(JI)J") \
    INTRINSIC(LONG_ROTATE_RIGHT, "java/lang/Long", "rotateRight", "(JI)J") \
    INTRINSIC(LATIN1_EQUALS, "java/lang/StringLatin1", "equals", "([B[B)Z") \
    INTRINSIC(LATIN1_COMPARE_TO, "java/lang/StringLatin1", "compareTo", "([B[B)I") \
    INTRINSIC(LATIN1_INDEX_OF_CHAR, "java/lang/StringLatin1", "indexOfChar", "([BIII)I") \
    INTRINSIC(LATIN1_INDEX_OF, "java/lang/StringLatin1", "indexOf", "([BI[BII)I") \
    INTRINSIC(LATIN1_INFLATE, "java/lang/StringLatin1", "inflate", "([BI[CII)V") \
    INTRINSIC(UTF16_EQUALS, "java/lang/StringUTF16", "equals", "([B[B)Z") \
    INTRINSIC(UTF16_GET_CHAR, "java/lang/StringUTF16", "getChar", "([BI)C") \
    INTRINSIC(UTF16_PUT_CHAR, "java/lang/StringUTF16", "putChar", "([BII)V") \
    INTRINSIC(UTF16_COMPRESS, "java/lang/StringUTF16", "compress", "([CI[BII)I") \
    INTRINSIC(HAS_NEGATIVES, "java/lang/StringCoding", "hasNegatives", "([BII)Z") \
    INTRINSIC(ENCODE_ASCII, "java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)I") \
    INTRINSIC(REFERENCE_GET, "java/lang/ref/Reference", "get", "()Ljava/lang/Object;") \
    INTRINSIC(REFERS_TO, "java/lang/ref/Reference", "refersTo0", "(Ljava/lang/Object;)Z") \
    INTRINSIC(REACHABILITY_FENCE, "java/lang/ref/Reference", "reachabilityFence", "(Ljava/lang/Object;)V") \
    INTRINSIC(PHANTOM_REFERS_TO, "java/lang/ref/PhantomReference", "refersTo0", "(Ljava/lang/Object;)Z") \
    INTRINSIC(NEW_ARRAY, "java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;") \
    INTRINSIC(ARRAY_GET_LENGTH, "java/lang/reflect/Array", "getLength", "(Ljava/lang/Object;)I") \
    INTRINSIC(IS_COMPILE_CONSTANT, "java/lang/invoke/MethodHandleImpl", "isCompileConstant", "(Ljava/lang/Object;)Z") \
    INTRINSIC(PROFILE_BOOLEAN, "java/lang/invoke/MethodHandleImpl", "profileBoolean", "(Z[I)Z") \
    INTRINSIC(GET_CLASS_ACCESS_FLAGS, "jdk/internal/reflect/Reflection", "getClassAccessFlags", "(Ljava/lang/Class;)I") \
    INTRINSIC(GET_CALLER_CLASS, "jdk/internal/reflect/Reflection", "getCallerClass", "()Ljava/lang/Class;") \
    INTRINSIC(CHECK_INDEX, "jdk/internal/util/Preconditions", "checkIndex", "(IILjava/util/function/BiFunction;)I") \
    INTRINSIC(CHECK_LONG_INDEX, "jdk/internal/util/Preconditions", "checkIndex", "(JJLjava/util/function/BiFunction;)J") \
    INTRINSIC(VECTORIZED_MISMATCH, "jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I") \
    INTRINSIC(UNSAFE_ALLOCATE_INSTANCE, "jdk/internal/misc/Unsafe", "allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;") \
    INTRINSIC(UNSAFE_LOAD_FENCE, "jdk/internal/misc/Unsafe", "loadFence", "()V") \
    INTRINSIC(UNSAFE_STORE_FENCE, "jdk/internal/misc/Unsafe", "storeFence", "()V") \
    INTRINSIC(UNSAFE_FULL_FENCE, "jdk/internal/misc/Unsafe", "fullFence", "()V") \
    INTRINSIC(UNSAFE_GET_AND_ADD_INT, "jdk/internal/misc/Unsafe", "getAndAddInt", "(Ljava/lang/Object;JI)I") \
    INTRINSIC(UNSAFE_GET_AND_ADD_LONG, "jdk/internal/misc/Unsafe", "getAndAddLong", "(Ljava/lang/Object;JJ)J") \
    UNSAFE_ACCESSES(INTRINSIC, BOOLEAN, "Boolean", "Z") \
    UNSAFE_ACCESSES(INTRINSIC, BYTE, "Byte", "B") \
    UNSAFE_ACCESSES(INTRINSIC, SHORT, "Short", "S") \
    UNSAFE_ACCESSES(INTRINSIC, CHAR, "Char", "C") \
    UNSAFE_ACCESSES(INTRINSIC, INT, "Int", "I") \
    UNSAFE_ACCESSES(INTRINSIC, LONG, "Long", "J") \
    UNSAFE_ACCESSES(INTRINSIC, FLOAT, "Float", "F") \
    UNSAFE_ACCESSES(INTRINSIC, DOUBLE, "Double", "D") \
    UNSAFE_ACCESSES(INTRINSIC, REFERENCE, "Reference", "Ljava/lang/Object;") \
    UNSAFE_UNALIGNED_ACCESSES(INTRINSIC, SHORT, "Short", "S") \
    UNSAFE_UNALIGNED_ACCESSES(INTRINSIC, CHAR, "Char", "C") \
    UNSAFE_UNALIGNED_ACCESSES(INTRINSIC, INT, "Int", "I") \
    UNSAFE_UNALIGNED_ACCESSES(INTRINSIC, LONG, "Long", "J") \
    UNSAFE_UPDATES(INTRINSIC, INT, "Int", "I") \
    UNSAFE_UPDATES(INTRINSIC, LONG, "Long", "J") \
    UNSAFE_UPDATES(INTRINSIC, REFERENCE, "Reference", "Ljava/lang/Object;") \
    LIBRARY_INTRINSICS(INTRINSIC)

// A method of Unsafe whose first parameters are an object and an offset.
#define UNSAFE_ROW(INTRINSIC, identifier, name, rest) \
    INTRINSIC(UNSAFE_##identifier, "jdk/internal/misc/Unsafe", name, "(Ljava/lang/Object;J" rest)
#define UNSAFE_ACCESSES(INTRINSIC, TYPE, name, type) \
    UNSAFE_ROW(INTRINSIC, GET_##TYPE, "get" name, ")" type) \
    UNSAFE_ROW(INTRINSIC, GET_VOLATILE_##TYPE, "get" name "Volatile", ")" type) \
    UNSAFE_ROW(INTRINSIC, PUT_##TYPE, "put" name, type ")V") \
    UNSAFE_ROW(INTRINSIC, PUT_VOLATILE_##TYPE, "put" name "Volatile", type ")V") \
    UNSAFE_ROW(INTRINSIC, PUT_RELEASE_##TYPE, "put" name "Release", type ")V") \
    UNSAFE_ROW(INTRINSIC, PUT_OPAQUE_##TYPE, "put" name "Opaque", type ")V")
#define UNSAFE_UNALIGNED_ACCESSES(INTRINSIC, TYPE, name, type) \
    UNSAFE_ROW(INTRINSIC, GET_UNALIGNED_##TYPE, "get" name "Unaligned", ")" type) \
    UNSAFE_ROW(INTRINSIC, PUT_UNALIGNED_##TYPE, "put" name "Unaligned", type ")V")
#define UNSAFE_UPDATES(INTRINSIC, TYPE, name, type) \
    UNSAFE_ROW(INTRINSIC, COMPARE_AND_SET_##TYPE, "compareAndSet" name, type type ")Z") \
    UNSAFE_ROW(INTRINSIC, COMPARE_AND_EXCHANGE_##TYPE, "compareAndExchange" name, type type ")" type) \
    UNSAFE_ROW(INTRINSIC, GET_AND_SET_##TYPE, "getAndSet" name, type ")" type)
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
