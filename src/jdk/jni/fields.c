// fields.c: JNI's access to fields. Every access is volatile if the field is.
#include "jdk/jni/functions.h"
#include "model/agents.h"

// A static field lies in the mirror of the class that declares it, which need not be the class that the caller names.
static Object *holder_of(jobject object, const Field *field) {
    return field_is_static(field) ? class_mirror(field_holder(field)) : object_of(object);
}

static void finish_store(const Field *field) {
    if (field_is_volatile(field)) __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static jobject get_reference_field(JNIEnv *env, jobject object, jfieldID identifier) {
    ENTER_VM_LEAF(env);
    const Field *field = field_of(identifier);
    TELL_AGENTS(field_used, thread, field, object_of(object), NULL);
    // It may be Reference.referent.
    return local_reference(thread, keep_alive(load_reference_volatile(holder_of(object, field), field->offset)));
}

static void set_reference_field(JNIEnv *env, jobject object, jfieldID identifier, jobject value) {
    ENTER_VM_LEAF(env);
    const Field *field = field_of(identifier);
    TELL_AGENTS(field_used, thread, field, object_of(object), &(Value){.ref = object_of(value)});
    store_reference(holder_of(object, field), field->offset, object_of(value));
    finish_store(field);
}

#define DEFINE_ACCESSORS(Name, type, basic_type, member)                                                           \
    static type get_##type##_field(JNIEnv *env, jobject object, jfieldID identifier) {                             \
        ENTER_VM_LEAF(env);                                                                                        \
        const Field *field = field_of(identifier);                                                                 \
        TELL_AGENTS(field_used, thread, field, object_of(object), NULL);                                           \
        type value;                                                                                                \
        __atomic_load(&PRIMITIVE_FIELD(type, holder_of(object, field), field->offset), &value, __ATOMIC_ACQUIRE);  \
        return value;                                                                                              \
    }                                                                                                              \
    static void set_##type##_field(JNIEnv *env, jobject object, jfieldID identifier, type value) {                 \
        ENTER_VM_LEAF(env);                                                                                        \
        const Field *field = field_of(identifier);                                                                 \
        if (basic_type == TYPE_BOOLEAN) value = (type)((int)value & 1);                                            \
        TELL_AGENTS(field_used, thread, field, object_of(object), &(Value){.member = value});                      \
        __atomic_store(&PRIMITIVE_FIELD(type, holder_of(object, field), field->offset), &value, __ATOMIC_RELEASE); \
        finish_store(field);                                                                                       \
    }
JNI_PRIMITIVES(DEFINE_ACCESSORS)

void jni_add_field_functions(JniFunctions *functions) {
#define ADD_ACCESSORS(Name, type, ...)                                                    \
    functions->Get##Name##Field = functions->GetStatic##Name##Field = get_##type##_field; \
    functions->Set##Name##Field = functions->SetStatic##Name##Field = set_##type##_field;
    JNI_PRIMITIVES(ADD_ACCESSORS)
    ADD_ACCESSORS(Object, reference, )
}
