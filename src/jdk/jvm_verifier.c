// jvm_verifier.c: what libverify, the JDK's verifier for old classes, asks about a class.
//
// It sees each method as it was read, with its subroutines. The texts that it gets belong to the class.
#include "jdk/entry.h"
#include "runtime/access_control.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/verifier/verifier.h"

// Metadata does not move, and the caller's reference keeps it alive, so only finding it needs the VM.
static const Class *class_for(JNIEnv *env, jclass class) {
    ENTER_VM_LEAF(env);
    return version_being_verified(class_of_jclass(class));
}

static const ClassFile *file_for(JNIEnv *env, jclass class) { return class_for(env, class)->file; }

static MethodInfo method_for(JNIEnv *env, jclass class, jint index) {
    const ClassFile *file = file_for(env, class);
    return class_file_original_code(file, class_file_methods(file) + index);
}

// ---- Classes ----

EXPORT jclass JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initialize, jclass from) {
    ENTER_VM(env);
    Class *referrer = from ? class_of_jclass(from) : NULL;
    bool is_itself = referrer && strcmp(referrer->name, name) == 0;  // No loader can find a hidden class.
    Class *class = is_itself ? referrer : load_class(thread, referrer ? referrer->loader->named : boot_loader, name);
    note_class_for_inference(name, class);
    if (!class || (initialize && !initialize_class(thread, class))) return NULL;
    return local_class(thread, class);
}

EXPORT const char *JVM_GetClassNameUTF(JNIEnv *env, jclass class) { return class_for(env, class)->name; }
EXPORT void JVM_ReleaseUTF(UNUSED const char *text) {}

EXPORT jboolean JVM_IsSameClassPackage(JNIEnv *env, jclass left, jclass right) {
    return in_same_package(class_for(env, left), class_for(env, right));
}

EXPORT jint JVM_GetClassFieldsCount(JNIEnv *env, jclass class) { return class_for(env, class)->field_count; }
EXPORT jint JVM_GetClassMethodsCount(JNIEnv *env, jclass class) { return class_for(env, class)->method_count; }

EXPORT jint JVM_GetFieldIxModifiers(JNIEnv *env, jclass class, jint index) {
    return class_file_fields(file_for(env, class))[index].access_flags;
}

// ---- The constant pool ----

EXPORT jint JVM_GetClassCPEntriesCount(JNIEnv *env, jclass class) {
    const ClassFile *file = file_for(env, class);
    return file ? file->constant_count : 0;
}

EXPORT void JVM_GetClassCPTypes(JNIEnv *env, jclass class, unsigned char *tags) {
    const ClassFile *file = file_for(env, class);
    if (file) memcpy(tags, class_file_at(file, file->tags), file->constant_count);
}

// A hidden class has another name than its file says.
static const char *name_of_constant(const Class *class, int index) {
    return index == class->file->this_class ? class->name : constant_class_name(class->file, index);
}

static const char *member_class_name(const Class *class, int index) {
    return name_of_constant(class, constant_member_class_index(class->file, index));
}

EXPORT const char *JVM_GetCPClassNameUTF(JNIEnv *env, jclass class, jint index) {
    return name_of_constant(class_for(env, class), index);
}

EXPORT const char *JVM_GetCPFieldClassNameUTF(JNIEnv *env, jclass class, jint index) {
    return member_class_name(class_for(env, class), index);
}

EXPORT const char *JVM_GetCPMethodClassNameUTF(JNIEnv *env, jclass class, jint index) {
    return member_class_name(class_for(env, class), index);
}

EXPORT const char *JVM_GetCPMethodNameUTF(JNIEnv *env, jclass class, jint index) {
    return constant_member_name(file_for(env, class), index);
}

EXPORT const char *JVM_GetCPFieldSignatureUTF(JNIEnv *env, jclass class, jint index) {
    return constant_member_descriptor(file_for(env, class), index);
}

EXPORT const char *JVM_GetCPMethodSignatureUTF(JNIEnv *env, jclass class, jint index) {
    return constant_member_descriptor(file_for(env, class), index);
}

// These two return -1 unless `holder` itself declares the member.
EXPORT jint JVM_GetCPFieldModifiers(JNIEnv *env, jclass class, jint index, jclass holder) {
    const ClassFile *file = file_for(env, class);
    const Field *field = class_declared_field(class_for(env, holder), constant_member_name(file, index),
                                              constant_member_descriptor(file, index));
    return field ? field->access_flags : -1;
}

EXPORT jint JVM_GetCPMethodModifiers(JNIEnv *env, jclass class, jint index, jclass holder) {
    const ClassFile *file = file_for(env, class);
    const Method *method = class_declared_method(class_for(env, holder), constant_member_name(file, index),
                                                 constant_member_descriptor(file, index));
    return method ? method->access_flags : -1;
}

// ---- Methods, by their position in the class ----

EXPORT const char *JVM_GetMethodIxNameUTF(JNIEnv *env, jclass class, jint index) {
    return method_name(&class_for(env, class)->methods[index]);
}

EXPORT const char *JVM_GetMethodIxSignatureUTF(JNIEnv *env, jclass class, jint index) {
    return method_descriptor(&class_for(env, class)->methods[index]);
}

EXPORT jboolean JVM_IsConstructorIx(JNIEnv *env, jclass class, jint index) {
    return method_is_constructor(&class_for(env, class)->methods[index]);
}

// This VM adds no methods to a class.
EXPORT jboolean JVM_IsVMGeneratedMethodIx(UNUSED JNIEnv *env, UNUSED jclass class, UNUSED jint index) { return false; }

EXPORT jint JVM_GetMethodIxModifiers(JNIEnv *env, jclass class, jint index) {
    return method_for(env, class, index).access_flags;
}
EXPORT jint JVM_GetMethodIxArgsSize(JNIEnv *env, jclass class, jint index) {
    return method_for(env, class, index).argument_slots;
}
EXPORT jint JVM_GetMethodIxLocalsCount(JNIEnv *env, jclass class, jint index) {
    return method_for(env, class, index).max_locals;
}
EXPORT jint JVM_GetMethodIxMaxStack(JNIEnv *env, jclass class, jint index) {
    return method_for(env, class, index).max_stack;
}
EXPORT jint JVM_GetMethodIxByteCodeLength(JNIEnv *env, jclass class, jint index) {
    return method_for(env, class, index).code_length;
}

EXPORT void JVM_GetMethodIxByteCode(JNIEnv *env, jclass class, jint index, unsigned char *code) {
    MethodInfo method = method_for(env, class, index);
    memcpy(code, method_info_code(file_for(env, class), &method), method.code_length);
}

EXPORT jint JVM_GetMethodIxExceptionTableLength(JNIEnv *env, jclass class, jint index) {
    return method_for(env, class, index).handler_count;
}

typedef struct {
    jint start_bci, end_bci, handler_bci, catch_type;
} ExceptionTableEntry;

EXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv *env, jclass class, jint index, jint position,
                                               ExceptionTableEntry *entry) {
    MethodInfo method = method_for(env, class, index);
    const ExceptionHandler *handler = method_info_handlers(file_for(env, class), &method) + position;
    *entry = (ExceptionTableEntry){handler->start_bci, handler->end_bci, handler->handler_bci, handler->catch_type};
}

static IndexList checked_exceptions(JNIEnv *env, jclass class, jint index) {
    return attribute_indices(file_for(env, class), method_for(env, class, index).attributes, ATTRIBUTE_EXCEPTIONS);
}

EXPORT jint JVM_GetMethodIxExceptionsCount(JNIEnv *env, jclass class, jint index) {
    return checked_exceptions(env, class, index).count;
}

EXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv *env, jclass class, jint index, unsigned short *indices) {
    IndexList exceptions = checked_exceptions(env, class, index);
    for (int position = 0; position < exceptions.count; position++) indices[position] = exceptions.items[position];
}
