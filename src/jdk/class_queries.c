// class_queries.c: what java.lang.Class asks about one class. Its members are in reflection.c, and its relatives in
// class_relations.c.
#include "jdk/entry.h"
#include "jdk/natives.h"
#include "jdk/reflection.h"
#include "jdk/support.h"
#include "runtime/array_copy.h"
#include "runtime/backtrace.h"
#include "runtime/mirror.h"

static int32_t class_modifiers(const Class *class) { return class->modifiers; }
static int32_t class_access_flags(const Class *class) { return class->access_flags; }
static bool class_is_hidden(const Class *class) { return class->is_hidden; }

// Offers a function of a Class, which cannot throw, both as a VmNative on the first argument and as a JVM_* function.
#define SIMPLE_QUERY(type, exported, function)                                           \
    static bool native_##function(UNUSED Thread *thread, Value *locals, Value *result) { \
        result->i = function(mirror_class(ARGUMENT(0).ref));                             \
        return true;                                                                     \
    }                                                                                    \
    EXPORT type exported(JNIEnv *env, jclass class) {                                    \
        ENTER_VM_LEAF(env);                                                              \
        return function(class_of_jclass(class));                                         \
    }

SIMPLE_QUERY(jboolean, JVM_IsInterface, class_is_interface)
SIMPLE_QUERY(jboolean, JVM_IsArrayClass, class_is_array)
SIMPLE_QUERY(jboolean, JVM_IsPrimitiveClass, class_is_primitive)
SIMPLE_QUERY(jboolean, JVM_IsHiddenClass, class_is_hidden)
SIMPLE_QUERY(jint, JVM_GetClassModifiers, class_modifiers)
SIMPLE_QUERY(jint, JVM_GetClassAccessFlags, class_access_flags)

static bool native_is_instance(UNUSED Thread *thread, Value *locals, Value *result) {
    const Object *object = ARGUMENT(1).ref;
    result->i = object && is_assignable(class_of(object), mirror_class(ARGUMENT(0).ref));
    return true;
}

static bool native_is_assignable_from(Thread *thread, Value *locals, Value *result) {
    if (!ARGUMENT(1).ref) return throw_null_pointer(thread);
    result->i = is_assignable(mirror_class(ARGUMENT(1).ref), mirror_class(ARGUMENT(0).ref));
    return true;
}

static bool native_get_superclass(UNUSED Thread *thread, Value *locals, Value *result) {
    const Class *class = mirror_class(ARGUMENT(0).ref);
    result->ref = class->super && !class_is_interface(class) ? class_mirror(class->super) : NULL;
    return true;
}

// clang-format off
VM_NATIVES(class, "java/lang/Class",
           {"isInstance", NULL, native_is_instance},
           {"isAssignableFrom", NULL, native_is_assignable_from},
           {"isInterface", NULL, native_class_is_interface},
           {"isArray", NULL, native_class_is_array},
           {"isPrimitive", NULL, native_class_is_primitive},
           {"isHidden", NULL, native_class_is_hidden},
           {"getModifiers", NULL, native_class_modifiers},
           {"getSuperclass", NULL, native_get_superclass});
// clang-format on

VM_NATIVES(reflection, "jdk/internal/reflect/Reflection", {"getClassAccessFlags", NULL, native_class_access_flags});

EXPORT jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name) {
    ENTER_VM_LEAF(env);
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_VOID; type++)
        if (type != TYPE_REFERENCE && strcmp(name, basic_type_name(type)) == 0)
            return local_class(thread, library.primitives[type]);
    return NULL;
}

EXPORT jstring JVM_InitClassName(JNIEnv *env, jclass class) {
    ENTER_VM(env);
    return local_reference(thread, class_name_string(thread, class_of_jclass(class)));
}

EXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv *env, jclass reference) {
    ENTER_VM(env);
    const Class *class = class_of_jclass(reference);
    Class *of_arrays[] = {library.cloneable, library.serializable};
    return local_reference(thread, class_is_array(class)
                                       ? new_class_array(thread, of_arrays, COUNT_OF(of_arrays))
                                       : new_class_array(thread, class->interfaces, class->interface_count));
}

EXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass class) {
    ENTER_VM(env);
    Object *signers = load_reference(object_of(class), OFFSET_OF(class, signers));
    return signers ? local_reference(thread, clone_object(thread, signers)) : NULL;
}

EXPORT void JVM_SetClassSigners(JNIEnv *env, jclass class, jobjectArray signers) {
    ENTER_VM_LEAF(env);
    if (class_of_jclass(class)->file) store_reference(object_of(class), OFFSET_OF(class, signers), object_of(signers));
}

EXPORT jobject JVM_GetProtectionDomain(JNIEnv *env, jclass class) {
    ENTER_VM_LEAF(env);
    return local_reference(thread, class_protection_domain(class_of_jclass(class)));
}

EXPORT jstring JVM_GetClassSignature(JNIEnv *env, jclass reference) {
    ENTER_VM(env);
    const Class *class = class_of_jclass(reference);
    return class->file ? local_reference(thread, reflect_signature(thread, class, class->file->attributes)) : NULL;
}

static jbyteArray class_attribute(Thread *thread, const Class *class, AttributeKind kind) {
    return class->file ? local_reference(thread, reflect_attribute(thread, class, class->file->attributes, kind))
                       : NULL;
}

EXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv *env, jclass class) {
    ENTER_VM(env);
    return class_attribute(thread, class_of_jclass(class), ATTRIBUTE_ANNOTATIONS);
}

EXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv *env, jclass class) {
    ENTER_VM(env);
    return class_attribute(thread, class_of_jclass(class), ATTRIBUTE_TYPE_ANNOTATIONS);
}
