// reflective_pool.c: jdk.internal.reflect.ConstantPool, through which the library decodes annotations.
//
// A ConstantPool's `constantPoolOop` is its class's mirror, and comes back as the `pool` argument of every function.
#include "jdk/entry.h"
#include "jdk/named_fields.h"
#include "jdk/reflection.h"
#include "runtime/allocation.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"

#define METHOD_TAGS (TAG_SET(CONSTANT_METHODREF) | TAG_SET(CONSTANT_INTERFACE_METHODREF))
#define MEMBER_TAGS (METHOD_TAGS | TAG_SET(CONSTANT_FIELDREF))
#define ANY_TAG UINT32_MAX

bool check_constant(Thread *thread, const ClassFile *file, int index, uint32_t tags) {
    if (index <= 0 || index >= file->constant_count)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Constant pool index out of bounds");
    return (tags & TAG_SET(constant_tag(file, index))) ||
           throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Wrong type at constant pool index");
}

EXPORT jobject JVM_GetClassConstantPool(JNIEnv *env, jclass class) {
    ENTER_VM(env);
    if (!class_of_jclass(class)->file) return NULL;
    Class *pool_class = require_boot_class(thread, "jdk/internal/reflect/ConstantPool");
    Object *pool = pool_class ? new_object(thread, pool_class) : NULL;
    if (pool) SET_NAMED_REFERENCE(pool, "constantPoolOop", object_of(class));
    return local_reference(thread, pool);
}

EXPORT jint JVM_ConstantPoolGetSize(JNIEnv *env, UNUSED jobject receiver, jobject pool) {
    ENTER_VM_LEAF(env);
    return class_of_jclass(pool)->file->constant_count;
}

// Defines JVM_ConstantPoolGet<name>, which gives `answer` for an entry that has one of the tags. The answer may use
// `thread`, `class`, `file` and `index`.
#define POOL_QUERY(type, name, tags, answer)                                                                \
    EXPORT type JVM_ConstantPoolGet##name(JNIEnv *env, UNUSED jobject receiver, jobject pool, jint index) { \
        ENTER_VM(env);                                                                                      \
        Class *class = class_of_jclass(pool);                                                               \
        const ClassFile *file = class->file;                                                                \
        if (!check_constant(thread, file, index, tags)) return (type)0;                                     \
        return answer;                                                                                      \
    }

static void *throw_not_found(Thread *thread, const char *message) {
    Class *class = require_boot_class(thread, "java/lang/RuntimeException");
    return class ? throw_new_of_class(thread, class, message) : NULL;
}

static Class *class_at(Thread *thread, Class *class, int index, bool may_load) {
    return may_load ? resolve_class(thread, class, (uint16_t)index) : peek_class(class, (uint16_t)index);
}

static jobject member_at(Thread *thread, Class *class, int index, bool may_load) {
    const ClassFile *file = class->file;
    const Class *holder = class_at(thread, class, constant_member_class_index(file, index), may_load);
    if (!holder) return NULL;
    const char *name = constant_member_name(file, index);
    const char *descriptor = constant_member_descriptor(file, index);

    if (constant_tag(file, index) == CONSTANT_FIELDREF) {
        Field *field = lookup_field(holder, name, descriptor);
        if (!field) return throw_not_found(thread, "Unable to look up field in target class");
        return local_reference(thread, reflect_field(thread, field));
    }
    Method *method = lookup_method(holder, name, descriptor);
    if (!method) return throw_not_found(thread, "Unable to look up method in target class");
    return local_reference(thread, reflect_method(thread, method));
}

// A String[] of the class name, if there is one, then the name and the descriptor.
static jobjectArray reference_info(Thread *thread, const ClassFile *file, const char *class_name, int name_and_type) {
    const char *texts[] = {class_name, constant_utf8(file, constant_first_index(file, name_and_type)),
                           constant_utf8(file, constant_second_index(file, name_and_type))};
    int32_t first = class_name ? 0 : 1, count = (int32_t)COUNT_OF(texts) - first;
    jobjectArray info = local_reference(thread, new_object_array(thread, library.string, count));
    for (int32_t position = 0; info && position < count; position++) {
        Object *text = string_from_utf8(thread, texts[first + position]);
        if (!text) return NULL;
        array_store_reference(object_of(info), position, text);
    }
    return info;
}

// clang-format off
POOL_QUERY(jbyte, TagAt, ANY_TAG, (jbyte)constant_tag(file, index))
POOL_QUERY(jint, IntAt, TAG_SET(CONSTANT_INTEGER), constant_integer(file, index))
POOL_QUERY(jlong, LongAt, TAG_SET(CONSTANT_LONG), constant_long(file, index))
POOL_QUERY(jfloat, FloatAt, TAG_SET(CONSTANT_FLOAT), constant_float(file, index))
POOL_QUERY(jdouble, DoubleAt, TAG_SET(CONSTANT_DOUBLE), constant_double(file, index))
POOL_QUERY(jstring, StringAt, TAG_SET(CONSTANT_STRING),
           local_reference(thread, intern_utf8(thread, constant_string(file, index))))
POOL_QUERY(jstring, UTF8At, TAG_SET(CONSTANT_UTF8),
           local_reference(thread, string_from_utf8(thread, constant_utf8(file, index))))
POOL_QUERY(jclass, ClassAt, TAG_SET(CONSTANT_CLASS), local_class(thread, class_at(thread, class, index, true)))
POOL_QUERY(jclass, ClassAtIfLoaded, TAG_SET(CONSTANT_CLASS), local_class(thread, class_at(thread, class, index, false)))
POOL_QUERY(jobject, MethodAt, METHOD_TAGS, member_at(thread, class, index, true))
POOL_QUERY(jobject, MethodAtIfLoaded, METHOD_TAGS, member_at(thread, class, index, false))
POOL_QUERY(jobject, FieldAt, TAG_SET(CONSTANT_FIELDREF), member_at(thread, class, index, true))
POOL_QUERY(jobject, FieldAtIfLoaded, TAG_SET(CONSTANT_FIELDREF), member_at(thread, class, index, false))
POOL_QUERY(jint, ClassRefIndexAt, MEMBER_TAGS, constant_member_class_index(file, index))
POOL_QUERY(jint, NameAndTypeRefIndexAt, MEMBER_TAGS | TAG_SET(CONSTANT_INVOKE_DYNAMIC),
           constant_second_index(file, index))
POOL_QUERY(jobjectArray, MemberRefInfoAt, MEMBER_TAGS,
           reference_info(thread, file, constant_member_class_name(file, index), constant_second_index(file, index)))
POOL_QUERY(jobjectArray, NameAndTypeRefInfoAt, TAG_SET(CONSTANT_NAME_AND_TYPE), reference_info(thread, file, NULL, index))
// clang-format on
