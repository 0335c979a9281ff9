// exceptions.h: making and throwing exceptions from C. A thrown exception is thread->pending_exception.
//
// Every throw function returns NULL, so that a function that returns a pointer or a bool can return its result.
#pragma once

#include "model/field.h"
#include "model/method.h"
#include "thread/handle.h"

// clang-format off
#define VM_EXCEPTIONS(EXCEPTION) \
    EXCEPTION(ABSTRACT_METHOD_ERROR, "java/lang/AbstractMethodError") \
    EXCEPTION(ARITHMETIC_EXCEPTION, "java/lang/ArithmeticException") \
    EXCEPTION(ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "java/lang/ArrayIndexOutOfBoundsException") \
    EXCEPTION(ARRAY_STORE_EXCEPTION, "java/lang/ArrayStoreException") \
    EXCEPTION(BOOTSTRAP_METHOD_ERROR, "java/lang/BootstrapMethodError") \
    EXCEPTION(CLASS_CAST_EXCEPTION, "java/lang/ClassCastException") \
    EXCEPTION(CLASS_CIRCULARITY_ERROR, "java/lang/ClassCircularityError") \
    EXCEPTION(CLASS_FORMAT_ERROR, "java/lang/ClassFormatError") \
    EXCEPTION(CLASS_NOT_FOUND_EXCEPTION, "java/lang/ClassNotFoundException") \
    EXCEPTION(CLONE_NOT_SUPPORTED_EXCEPTION, "java/lang/CloneNotSupportedException") \
    EXCEPTION(EXCEPTION_IN_INITIALIZER_ERROR, "java/lang/ExceptionInInitializerError") \
    EXCEPTION(ILLEGAL_ACCESS_ERROR, "java/lang/IllegalAccessError") \
    EXCEPTION(ILLEGAL_ACCESS_EXCEPTION, "java/lang/IllegalAccessException") \
    EXCEPTION(ILLEGAL_ARGUMENT_EXCEPTION, "java/lang/IllegalArgumentException") \
    EXCEPTION(ILLEGAL_MONITOR_STATE_EXCEPTION, "java/lang/IllegalMonitorStateException") \
    EXCEPTION(ILLEGAL_STATE_EXCEPTION, "java/lang/IllegalStateException") \
    EXCEPTION(ILLEGAL_THREAD_STATE_EXCEPTION, "java/lang/IllegalThreadStateException") \
    EXCEPTION(INCOMPATIBLE_CLASS_CHANGE_ERROR, "java/lang/IncompatibleClassChangeError") \
    EXCEPTION(INDEX_OUT_OF_BOUNDS_EXCEPTION, "java/lang/IndexOutOfBoundsException") \
    EXCEPTION(INSTANTIATION_ERROR, "java/lang/InstantiationError") \
    EXCEPTION(INSTANTIATION_EXCEPTION, "java/lang/InstantiationException") \
    EXCEPTION(INTERNAL_ERROR, "java/lang/InternalError") \
    EXCEPTION(INTERRUPTED_EXCEPTION, "java/lang/InterruptedException") \
    EXCEPTION(INVOCATION_TARGET_EXCEPTION, "java/lang/reflect/InvocationTargetException") \
    EXCEPTION(IO_EXCEPTION, "java/io/IOException") \
    EXCEPTION(LINKAGE_ERROR, "java/lang/LinkageError") \
    EXCEPTION(NEGATIVE_ARRAY_SIZE_EXCEPTION, "java/lang/NegativeArraySizeException") \
    EXCEPTION(NO_CLASS_DEF_FOUND_ERROR, "java/lang/NoClassDefFoundError") \
    EXCEPTION(NO_SUCH_FIELD_ERROR, "java/lang/NoSuchFieldError") \
    EXCEPTION(NO_SUCH_METHOD_ERROR, "java/lang/NoSuchMethodError") \
    EXCEPTION(NULL_POINTER_EXCEPTION, "java/lang/NullPointerException") \
    EXCEPTION(OUT_OF_MEMORY_ERROR, "java/lang/OutOfMemoryError") \
    EXCEPTION(SECURITY_EXCEPTION, "java/lang/SecurityException") \
    EXCEPTION(STACK_OVERFLOW_ERROR, "java/lang/StackOverflowError") \
    EXCEPTION(STRING_INDEX_OUT_OF_BOUNDS_EXCEPTION, "java/lang/StringIndexOutOfBoundsException") \
    EXCEPTION(UNSATISFIED_LINK_ERROR, "java/lang/UnsatisfiedLinkError") \
    EXCEPTION(UNSUPPORTED_CLASS_VERSION_ERROR, "java/lang/UnsupportedClassVersionError") \
    EXCEPTION(UNSUPPORTED_OPERATION_EXCEPTION, "java/lang/UnsupportedOperationException") \
    EXCEPTION(VERIFY_ERROR, "java/lang/VerifyError") \
    EXCEPTION(VIRTUAL_MACHINE_ERROR, "java/lang/VirtualMachineError")
// clang-format on

typedef enum ExceptionKind {
#define AS_ENUMERATOR(identifier, name) identifier,
    VM_EXCEPTIONS(AS_ENUMERATOR)
#undef AS_ENUMERATOR
        EXCEPTION_KIND_COUNT
} ExceptionKind;

// Prepares the errors that must be thrown when no Java code can run. Until then, throwing from C ends the VM.
MAY_THROW bool exceptions_initialize(Thread *thread);

MAY_THROW Class *exception_class(Thread *thread, ExceptionKind kind);
bool exception_is(const Object *exception, ExceptionKind kind);  // Never reaches a safepoint.

void *throw_object(Thread *thread, Object *exception);
// The message is modified UTF-8.
PRINTF_LIKE(3) void *throw_new(Thread *thread, ExceptionKind kind, const char *format, ...);
void *throw_without_message(Thread *thread, ExceptionKind kind);
// As JNI's ThrowNew; `message` may be NULL.
void *throw_new_of_class(Thread *thread, Class *class, const char *message);
// Replaces the pending exception by one that has it as its cause. With a NULL message the constructor that takes a
// Throwable is used.
void *throw_wrapping_pending(Thread *thread, ExceptionKind kind, const char *message);

// Clears the pending exception and returns it.
Object *take_pending_exception(Thread *thread);

// These three run no Java code, and work with a full heap or stack.
void *throw_heap_exhausted(Thread *thread);
void *throw_out_of_memory(Thread *thread, const char *message);
void *throw_stack_overflow(Thread *thread);

// What instructions throw, with HotSpot's messages.
void *throw_null_pointer(Thread *thread);
void *throw_division_by_zero(Thread *thread);
void *throw_array_index(Thread *thread, int32_t index, int32_t length);
void *throw_array_store(Thread *thread, const Class *value_class);
void *throw_class_cast(Thread *thread, const Class *actual, const Class *wanted);
