// functions.h: JNI's function table, of which each file here fills in one group.
#pragma once

#include "jdk/entry.h"

typedef struct JNINativeInterface_ JniFunctions;

// PRIMITIVE(name in JNI's functions, C type, BasicType, member of Value)
#define JNI_PRIMITIVES(PRIMITIVE)                 \
    PRIMITIVE(Boolean, jboolean, TYPE_BOOLEAN, i) \
    PRIMITIVE(Byte, jbyte, TYPE_BYTE, i)          \
    PRIMITIVE(Char, jchar, TYPE_CHAR, i)          \
    PRIMITIVE(Short, jshort, TYPE_SHORT, i)       \
    PRIMITIVE(Int, jint, TYPE_INT, i)             \
    PRIMITIVE(Long, jlong, TYPE_LONG, j)          \
    PRIMITIVE(Float, jfloat, TYPE_FLOAT, f)       \
    PRIMITIVE(Double, jdouble, TYPE_DOUBLE, d)

void jni_add_array_functions(JniFunctions *functions);
void jni_add_call_functions(JniFunctions *functions);
void jni_add_class_functions(JniFunctions *functions);
void jni_add_exception_functions(JniFunctions *functions);
void jni_add_field_functions(JniFunctions *functions);
void jni_add_object_functions(JniFunctions *functions);
void jni_add_reference_functions(JniFunctions *functions);  // Also announces the global references to the heap.
void jni_add_string_functions(JniFunctions *functions);

// -Xcheck:jni: puts checks of their arguments in front of all the functions.
void jni_add_checks(JniFunctions *functions);

// JNIInvalidRefType for anything that is not a live reference which this thread may use.
jobjectRefType jni_reference_type(Thread *thread, jobject reference);

// Fills `values` with the method's arguments from a list, undoing C's promotions.
void jni_unpack_arguments(jmethodID method, va_list list, jvalue *values);

// Print the message and the stack of the thread, which is RUNNING, or NULL if it is not attached.
void jni_warn(Thread *thread, const char *message);
NORETURN void jni_fail(Thread *thread, const char *message);

// AllocObject and Unsafe.allocateInstance: initializes the class, and runs no constructor.
MAY_THROW Object *allocate_instance(Thread *thread, Class *class);

static inline void report_copy(jboolean *is_copy, bool copied) {
    if (is_copy) *is_copy = copied;
}
