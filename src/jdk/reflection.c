// reflection.c: making the objects of java.lang.reflect. Like HotSpot, it fills their fields and runs no constructor.
#include "jdk/reflection.h"

#include "base/memory.h"
#include "jdk/entry.h"
#include "jdk/named_fields.h"
#include "runtime/allocation.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/method_types.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"

#define METHOD_CLASS "java/lang/reflect/Method"
#define CONSTRUCTOR_CLASS "java/lang/reflect/Constructor"
#define FIELD_CLASS "java/lang/reflect/Field"

enum {
    FIELD_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT |
                      ACC_SYNTHETIC | ACC_ENUM,
    METHOD_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED |
                       ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC,
};

Object *new_class_array(Thread *thread, Class *const *classes, uint32_t count) {
    Object *array = new_object_array(thread, library.class, (int32_t)count);
    for (uint32_t index = 0; array && index < count; index++)
        array_store_reference(array, (int32_t)index, class_mirror(classes[index]));
    return array;
}

Object *reflect_attribute(Thread *thread, const Class *class, AttributeList attributes, AttributeKind kind) {
    Attribute attribute = attribute_find(class->file, attributes, kind);
    if (!attribute.data) return NULL;
    Object *bytes = new_primitive_array(thread, TYPE_BYTE, (int32_t)attribute.length);
    if (bytes) memcpy(ARRAY_ELEMENTS(uint8_t, bytes), attribute.data, attribute.length);
    return bytes;
}

Object *reflect_signature(Thread *thread, const Class *class, AttributeList attributes) {
    const char *signature = attribute_text(class->file, attributes, ATTRIBUTE_SIGNATURE);
    return signature ? intern_utf8(thread, signature) : NULL;
}

MAY_THROW static Object *type_mirror(Thread *thread, const Class *user, const char *descriptor) {
    Class *type = load_type(thread, user, descriptor);
    return type ? class_mirror(type) : NULL;
}

MAY_THROW static Object *exception_types(Thread *thread, const Method *method) {
    Class *holder = method->holder;
    IndexList thrown = attribute_indices(holder->file, method->info->attributes, ATTRIBUTE_EXCEPTIONS);
    for (int position = 0; position < thrown.count; position++)
        if (!resolve_class(thread, holder, thrown.items[position])) return NULL;

    Object *types = new_object_array(thread, library.class, thrown.count);
    for (int position = 0; types && position < thrown.count; position++)
        array_store_reference(types, position, class_mirror(resolved_entry(holder, thrown.items[position])));
    return types;
}

// Makes what methods, constructors, fields and record components have in common. The handle is in the caller's scope.
MAY_THROW static bool new_member(Thread *thread, const char *class_name, const Class *holder, AttributeList attributes,
                                 Handle *member) {
    Class *class = require_boot_class(thread, class_name);
    Object *object = class ? new_object(thread, class) : NULL;
    if (!object) return false;
    SET_NAMED_REFERENCE(object, "clazz", class_mirror(holder));
    *member = handle_new(thread, object);
    return FILL_NAMED_REFERENCE(thread, *member, "signature", reflect_signature(thread, holder, attributes)) &&
           FILL_NAMED_REFERENCE(thread, *member, "annotations",
                                reflect_attribute(thread, holder, attributes, ATTRIBUTE_ANNOTATIONS));
}

Object *reflect_method(Thread *thread, Method *method) {
    const Class *holder = method->holder;
    const char *descriptor = method_descriptor(method);
    AttributeList attributes = method->info->attributes;
    bool is_constructor = method_is_constructor(method);

    HANDLE_SCOPE(thread);
    Handle member;
    bool made =
        new_member(thread, is_constructor ? CONSTRUCTOR_CLASS : METHOD_CLASS, holder, attributes, &member) &&
        FILL_NAMED_REFERENCE(thread, member, "parameterTypes", load_parameter_types(thread, holder, descriptor)) &&
        FILL_NAMED_REFERENCE(thread, member, "exceptionTypes", exception_types(thread, method)) &&
        FILL_NAMED_REFERENCE(thread, member, "parameterAnnotations",
                             reflect_attribute(thread, holder, attributes, ATTRIBUTE_PARAMETER_ANNOTATIONS));
    if (made && !is_constructor)
        made = FILL_NAMED_REFERENCE(thread, member, "name", intern_utf8(thread, method_name(method))) &&
               FILL_NAMED_REFERENCE(thread, member, "returnType",
                                    type_mirror(thread, holder, descriptor_result(descriptor))) &&
               FILL_NAMED_REFERENCE(thread, member, "annotationDefault",
                                    reflect_attribute(thread, holder, attributes, ATTRIBUTE_ANNOTATION_DEFAULT));
    if (!made) return NULL;

    Object *object = handle_get(member);
    NAMED_PRIMITIVE(int32_t, object, "slot") = method_index(method);
    NAMED_PRIMITIVE(int32_t, object, "modifiers") = method_declared_flags(method) & METHOD_MODIFIERS;
    return object;
}

Object *reflect_field(Thread *thread, Field *field) {
    const Class *holder = field_holder(field);
    HANDLE_SCOPE(thread);
    Handle member;
    bool made = new_member(thread, FIELD_CLASS, holder, field_info(field)->attributes, &member) &&
                FILL_NAMED_REFERENCE(thread, member, "name", intern_utf8(thread, field_name(field))) &&
                FILL_NAMED_REFERENCE(thread, member, "type", type_mirror(thread, holder, field_descriptor(field)));
    if (!made) return NULL;

    Object *object = handle_get(member);
    NAMED_PRIMITIVE(int32_t, object, "slot") = field_index(field);
    NAMED_PRIMITIVE(int32_t, object, "modifiers") = field->access_flags & FIELD_MODIFIERS;
    NAMED_PRIMITIVE(uint8_t, object, "trustedFinal") = field_is_trusted_final(field);
    return object;
}

Method *method_of_reflected(const Object *executable) {
    return &mirror_class(NAMED_REFERENCE(executable, "clazz"))->methods[NAMED_PRIMITIVE(int32_t, executable, "slot")];
}

Field *field_of_reflected(const Object *field) {
    return &mirror_class(NAMED_REFERENCE(field, "clazz"))->fields[NAMED_PRIMITIVE(int32_t, field, "slot")];
}

// Arrays of reflective objects.

// `make` gives the element that stands for one item of `owner`.
typedef struct ReflectedList {
    const char *element_class;
    Object *(*make)(Thread *thread, void *owner, int item);
    bool (*includes)(const void *owner, int item, bool public_only);  // NULL to include every item.
} ReflectedList;

MAY_THROW static Object *reflect_list(Thread *thread, const ReflectedList *list, void *owner, int item_count,
                                      bool public_only) {
    int32_t length = 0;
    for (int item = 0; item < item_count; item++) length += !list->includes || list->includes(owner, item, public_only);

    Class *element_class = require_boot_class(thread, list->element_class);
    if (!element_class) return NULL;
    HANDLE_SCOPE(thread);
    Handle array = handle_new(thread, new_object_array(thread, element_class, length));
    if (!handle_get(array)) return NULL;

    for (int item = 0, index = 0; index < length; item++) {
        if (list->includes && !list->includes(owner, item, public_only)) continue;
        Object *element = list->make(thread, owner, item);
        if (!element) return NULL;
        array_store_reference(handle_get(array), index++, element);
    }
    return handle_get(array);
}

static bool is_wanted(uint16_t access_flags, bool public_only) { return !public_only || (access_flags & ACC_PUBLIC); }

static bool includes_field(const void *class, int item, bool public_only) {
    return is_wanted(((const Class *)class)->fields[item].access_flags, public_only);
}

static bool includes_method(const void *class, int item, bool public_only) {
    const Method *method = &((const Class *)class)->methods[item];
    return is_wanted(method->access_flags, public_only) && method_name(method)[0] != '<';
}

static bool includes_constructor(const void *class, int item, bool public_only) {
    const Method *method = &((const Class *)class)->methods[item];
    return is_wanted(method->access_flags, public_only) && method_is_constructor(method);
}

static Object *make_field(Thread *thread, void *class, int item) {
    return reflect_field(thread, &((Class *)class)->fields[item]);
}

static Object *make_method(Thread *thread, void *class, int item) {
    return reflect_method(thread, &((Class *)class)->methods[item]);
}

static jobjectArray declared_members(Thread *thread, const ReflectedList *list, Class *class, int count,
                                     bool public_only) {
    if (class->file && !link_class(thread, class)) return NULL;
    return local_reference(thread, reflect_list(thread, list, class, count, public_only));
}

EXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass reference, jboolean public_only) {
    ENTER_VM(env);
    static const ReflectedList fields = {FIELD_CLASS, make_field, includes_field};
    Class *class = class_of_jclass(reference);
    return declared_members(thread, &fields, class, class->field_count, public_only);
}

EXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass reference, jboolean public_only) {
    ENTER_VM(env);
    static const ReflectedList methods = {METHOD_CLASS, make_method, includes_method};
    Class *class = class_of_jclass(reference);
    return declared_members(thread, &methods, class, class->method_count, public_only);
}

EXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass reference, jboolean public_only) {
    ENTER_VM(env);
    static const ReflectedList constructors = {CONSTRUCTOR_CLASS, make_method, includes_constructor};
    Class *class = class_of_jclass(reference);
    return declared_members(thread, &constructors, class, class->method_count, public_only);
}

// Record components.

#define RECORD_COMPONENT_CLASS "java/lang/reflect/RecordComponent"

static Attribute record_components(const Class *class) {
    return class->file ? attribute_find(class->file, class->file->attributes, ATTRIBUTE_RECORD) : (Attribute){0};
}

static Object *make_record_component(Thread *thread, void *owner, int item) {
    const Class *class = owner;
    RecordComponent component = ((const RecordComponent *)record_components(class).data)[item];
    const char *name = constant_utf8(class->file, component.name_index);
    const char *descriptor = constant_utf8(class->file, component.descriptor_index);
    AUTO_FREE char *accessor_descriptor = checked_format("()%s", descriptor);
    Method *accessor = lookup_method(class, name, accessor_descriptor);

    HANDLE_SCOPE(thread);
    Handle member;
    bool made =
        new_member(thread, RECORD_COMPONENT_CLASS, class, component.attributes, &member) &&
        FILL_NAMED_REFERENCE(thread, member, "name", intern_utf8(thread, name)) &&
        FILL_NAMED_REFERENCE(thread, member, "type", type_mirror(thread, class, descriptor)) &&
        FILL_NAMED_REFERENCE(thread, member, "accessor", accessor ? reflect_method(thread, accessor) : NULL) &&
        FILL_NAMED_REFERENCE(thread, member, "typeAnnotations",
                             reflect_attribute(thread, class, component.attributes, ATTRIBUTE_TYPE_ANNOTATIONS));
    return made ? handle_get(member) : NULL;
}

EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass reference) {
    ENTER_VM(env);
    static const ReflectedList components = {RECORD_COMPONENT_CLASS, make_record_component, NULL};
    Class *class = class_of_jclass(reference);
    Attribute attribute = record_components(class);
    if (!attribute.data) return NULL;
    return local_reference(
        thread, reflect_list(thread, &components, class, ATTRIBUTE_COUNT(attribute, RecordComponent), false));
}

EXPORT jboolean JVM_IsRecord(JNIEnv *env, jclass reference) {
    ENTER_VM_LEAF(env);
    const Class *class = class_of_jclass(reference);
    return record_components(class).data && class_is_final(class) &&
           strcmp(class->super->name, "java/lang/Record") == 0;
}

// Parameters.

#define PARAMETER_CLASS "java/lang/reflect/Parameter"

typedef struct ParameterSource {
    Handle executable;
    const ClassFile *file;
    const MethodParameter *parameters;
} ParameterSource;

static Object *make_parameter(Thread *thread, void *owner, int item) {
    const ParameterSource *source = owner;
    MethodParameter parameter = source->parameters[item];
    if (parameter.name_index && !check_constant(thread, source->file, parameter.name_index, TAG_SET(CONSTANT_UTF8)))
        return NULL;
    const char *name = constant_utf8_or_null(source->file, parameter.name_index);

    Class *class = require_boot_class(thread, PARAMETER_CLASS);
    Object *object = class ? new_object(thread, class) : NULL;
    if (!object) return NULL;
    NAMED_PRIMITIVE(int32_t, object, "modifiers") = parameter.access_flags;
    NAMED_PRIMITIVE(int32_t, object, "index") = item;
    SET_NAMED_REFERENCE(object, "executable", handle_get(source->executable));

    HANDLE_SCOPE(thread);
    Handle made = handle_new(thread, object);
    if (name && !FILL_NAMED_REFERENCE(thread, made, "name", string_from_utf8(thread, name))) return NULL;
    return handle_get(made);
}

EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable) {
    ENTER_VM(env);
    static const ReflectedList parameters = {PARAMETER_CLASS, make_parameter, NULL};
    const Method *method = method_of_reflected(object_of(executable));
    const ClassFile *file = method->holder->file;
    Attribute attribute = attribute_find(file, method->info->attributes, ATTRIBUTE_METHOD_PARAMETERS);
    if (!attribute.data) return NULL;
    ParameterSource source = {handle_of(executable), file, attribute.data};
    return local_reference(
        thread, reflect_list(thread, &parameters, &source, ATTRIBUTE_COUNT(attribute, MethodParameter), false));
}

// Type annotations, which are fetched only when asked for.

EXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject executable) {
    ENTER_VM(env);
    const Method *method = method_of_reflected(object_of(executable));
    return local_reference(
        thread, reflect_attribute(thread, method->holder, method->info->attributes, ATTRIBUTE_TYPE_ANNOTATIONS));
}

EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject reflected) {
    ENTER_VM(env);
    const Field *field = field_of_reflected(object_of(reflected));
    return local_reference(thread, reflect_attribute(thread, field_holder(field), field_info(field)->attributes,
                                                     ATTRIBUTE_TYPE_ANNOTATIONS));
}
