// checks.h: the checks that -Xcheck:jni makes of what native code passes to JNI.
//
// What the VM can go on from is a warning. Anything else ends the process, so a check that returns has passed. The
// messages are HotSpot's where it has the check, since those are what people search for.
#pragma once

#include "jdk/jni/functions.h"

// Where the specification allows a function to be called, besides in the ordinary state.
typedef enum {
    ORDINARILY = 0,
    WHILE_PENDING = 1 << 0,  // With an exception pending.
    WHILE_CRITICAL = 1 << 1,
} Allowance;

// Checks the calling thread and its state, and returns it RUNNING.
Thread *begin_checks(JNIEnv *env, Allowance allowance);

// Declares `thread`, which is RUNNING until the enclosing block ends. The checks below need that.
#define BEGIN_CHECKS(env, allowance) \
    __attribute__((cleanup(running_scope_close), unused)) Thread *thread = begin_checks(env, allowance)

void note_critical_entry(void);
void note_critical_exit(Thread *thread);

// The first two accept null.
Object *check_reference(Thread *thread, jobject reference);
void check_reference_type(Thread *thread, jobject reference, jobjectRefType type);
Object *check_object(Thread *thread, jobject reference);

Class *check_any_class(Thread *thread, jclass reference);
Class *check_class(Thread *thread, jclass reference);  // Not a primitive type.
void check_throwable_class(Thread *thread, const Class *class);
void check_string(Thread *thread, jstring reference);
void check_class_name(Thread *thread, const char *name);
void check_modified_utf8(Thread *thread, const char *text);
void check_capacity(Thread *thread, jint capacity);

Object *check_array(Thread *thread, jarray reference);
// These two return the size of the elements in bytes.
size_t check_primitive_array(Thread *thread, jarray reference);
size_t check_array_of(Thread *thread, jarray reference, BasicType element_type);

Field *check_field_id(Thread *thread, jfieldID identifier);
void check_instance_field(Thread *thread, jobject object, jfieldID identifier, BasicType type);
void check_static_field(Thread *thread, jclass class, jfieldID identifier, BasicType type);

// `result_type` is what the caller asks for.
Method *check_method_id(Thread *thread, jmethodID identifier);
void check_instance_call(Thread *thread, jobject receiver, jmethodID identifier, BasicType result_type);
void check_nonvirtual_call(Thread *thread, jobject receiver, jclass class, jmethodID identifier, BasicType result_type);
void check_static_call(Thread *thread, jclass class, jmethodID identifier, BasicType result_type);
void check_construction(Thread *thread, jclass class, jmethodID identifier);
void check_arguments(Thread *thread, jmethodID identifier, const jvalue *values);
