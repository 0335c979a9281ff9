// method_handles.c: resolution of method types, method handles and dynamically-computed entities (JVMS 5.4.3.5 and
// 5.4.3.6). The VM resolves the ingredients, and a static method of MethodHandleNatives does the rest.
#include "runtime/method_handles.h"

#include "heap/access.h"
#include "runtime/allocation.h"
#include "runtime/boxes.h"
#include "runtime/call_sites/call_sites.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/member_names.h"
#include "runtime/method_types.h"
#include "runtime/strings.h"

#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define STRING "Ljava/lang/String;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"

typedef struct Upcall {
    const char *name, *descriptor;
    Method *method;  // NULL until it is first needed.
} Upcall;

static Upcall find_type_upcall = {"findMethodHandleType", "(" CLASS "[" CLASS ")Ljava/lang/invoke/MethodType;", NULL};
static Upcall handle_upcall = {"linkMethodHandleConstant",
                               "(" CLASS "I" CLASS STRING OBJECT ")Ljava/lang/invoke/MethodHandle;", NULL};
static Upcall method_upcall = {"linkMethod", "(" CLASS "I" CLASS STRING OBJECT "[" OBJECT ")" MEMBER_NAME, NULL};
static Upcall call_site_upcall = {"linkCallSite", "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")" MEMBER_NAME,
                                  NULL};
static Upcall constant_upcall = {"linkDynamicConstant", "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT ")" OBJECT, NULL};

MAY_THROW static Method *upcall_method(Thread *thread, Upcall *upcall) {
    Method *method = LOAD_ACQUIRE(&upcall->method);
    if (method) return method;
    Class *natives = require_boot_class(thread, "java/lang/invoke/MethodHandleNatives");
    if (!natives) return NULL;
    method = class_declared_method(natives, upcall->name, upcall->descriptor);
    CHECK(method);
    STORE_RELEASE(&upcall->method, method);
    return method;
}

static Value mirror_value(const Class *class) { return reference_value(class_mirror(class)); }

// Keeps the result of a MAY_THROW function that gives an object, and passes on whether it succeeded.
MAY_THROW static bool keep(Thread *thread, Handle *handle, Object *object) {
    *handle = handle_new(thread, object);
    return object;
}

Object *resolve_method_type(Thread *thread, Class *current, const char *descriptor) {
    DescriptorIterator parameter = descriptor_iterate(descriptor);
    while (descriptor_next(&parameter))
        if (parameter.type == TYPE_REFERENCE && !resolve_type(thread, current, parameter.start)) return NULL;
    Class *result_type = resolve_type(thread, current, parameter.start);
    if (!result_type) return NULL;

    Method *upcall = upcall_method(thread, &find_type_upcall);
    if (!upcall) return NULL;
    Object *parameter_types = load_parameter_types(thread, current, descriptor);
    if (!parameter_types) return NULL;
    Value type;
    if (!call_method(thread, upcall, ARGUMENTS(mirror_value(result_type), reference_value(parameter_types)), &type))
        return NULL;
    return type.ref;
}

// A MethodType for a method descriptor, a Class for a field descriptor.
MAY_THROW static Object *resolve_type_object(Thread *thread, Class *current, const char *descriptor) {
    if (descriptor[0] == '(') return resolve_method_type(thread, current, descriptor);
    Class *class = resolve_type(thread, current, descriptor);
    return class ? class_mirror(class) : NULL;
}

// The library would report a bad reference as a reflective exception; resolving it first throws what an instruction
// does.
bool resolve_handle_member(Thread *thread, Class *current, uint16_t index, Class **referenced, void **target) {
    const ClassFile *file = current->file;
    ReferenceKind kind = constant_method_handle_kind(file, index);
    int member = constant_method_handle_member(file, index);
    Class *class = resolve_class(thread, current, (uint16_t)constant_member_class_index(file, member));
    *target = NULL;
    if (!(*referenced = class)) return false;
    const char *name = constant_member_name(file, member);
    const char *descriptor = constant_member_descriptor(file, member);
    if (is_field_kind(kind)) return (*target = link_field(thread, NULL, class, name, descriptor));

    bool is_interface = constant_tag(file, member) == CONSTANT_INTERFACE_METHODREF;
    if (is_interface != class_is_interface(class)) {
        static const char *const tags[] = {"CONSTANT_MethodRef", "CONSTANT_InterfaceMethodRef"};
        return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR,
                         "Inconsistent constant pool data in classfile for class %s. Method '%s' at index %d is %s and "
                         "should be %s",
                         class->name, signature_external_name(class, name, descriptor).text, member, tags[is_interface],
                         tags[!is_interface]);
    }
    return is_signature_polymorphic(class, name) ||
           (*target = link_method_of_kind(thread, class_identity(current), class, kind, name, descriptor));
}

Object *link_method_handle_constant(Thread *thread, Class *current, uint16_t index) {
    const ClassFile *file = current->file;
    ReferenceKind kind = constant_method_handle_kind(file, index);
    int member = constant_method_handle_member(file, index);
    Class *class;
    if (!resolve_handle_member(thread, current, index, &class, &(void *){NULL})) return NULL;

    HANDLE_SCOPE(thread);
    Handle name, type;
    Value handle;
    Method *upcall = upcall_method(thread, &handle_upcall);
    bool linked = upcall && keep(thread, &name, intern_utf8(thread, constant_member_name(file, member))) &&
                  keep(thread, &type, resolve_type_object(thread, current, constant_member_descriptor(file, member))) &&
                  call_method(thread, upcall,
                              ARGUMENTS(mirror_value(current), int_value(kind), mirror_value(class), handle_value(name),
                                        handle_value(type)),
                              &handle);
    return linked ? handle.ref : NULL;
}

MAY_THROW static bool unpack_invoker(Thread *thread, const Object *member_name, Handle appendix_box, Invoker *invoker) {
    invoker->method = member_name ? member_name_target(member_name) : NULL;
    if (!invoker->method) return throw_new(thread, LINKAGE_ERROR, "bad value from MethodHandleNatives");
    handle_new(thread, class_mirror(invoker->method->holder));  // Often a hidden class that nothing else refers to.
    if (!initialize_class(thread, invoker->method->holder)) return false;
    invoker->appendix = array_load_reference(handle_get(appendix_box), 0);
    return true;
}

bool link_polymorphic_call(Thread *thread, Class *current, Class *class, const char *name, const char *descriptor,
                           Invoker *invoker) {
    HANDLE_SCOPE(thread);
    Handle name_string, type, appendix_box;
    Value member_name;
    Method *upcall = upcall_method(thread, &method_upcall);
    return upcall && keep(thread, &type, resolve_method_type(thread, current, descriptor)) &&
           keep(thread, &name_string, intern_utf8(thread, name)) &&
           keep(thread, &appendix_box, new_array(thread, library.object_array, 1)) &&
           call_method(thread, upcall,
                       ARGUMENTS(mirror_value(current), int_value(REF_INVOKE_VIRTUAL), mirror_value(class),
                                 handle_value(name_string), handle_value(type), handle_value(appendix_box)),
                       &member_name) &&
           unpack_invoker(thread, member_name.ref, appendix_box, invoker);
}

bool load_boxed_constant(Thread *thread, Class *current, uint16_t index, Object **object) {
    Value value;
    BasicType type = constant_tag(current->file, index) == CONSTANT_DYNAMIC
                         ? basic_type_of(constant_member_descriptor(current->file, index)[0])
                         : constant_loadable_type(current->file, index);
    if (!load_constant(thread, current, index, &value)) return false;
    *object = type == TYPE_REFERENCE ? value.ref : new_box(thread, type, value);
    return type == TYPE_REFERENCE || *object;
}

// The library takes null for no arguments, a single one as it is unless that is ambiguous, or else an Object[].
MAY_THROW static bool resolve_static_arguments(Thread *thread, Class *current, IndexList indices, Handle arguments) {
    if (indices.count == 0) return true;
    const ClassFile *file = current->file;
    handle_set(arguments, new_array(thread, library.object_array, indices.count));
    if (!handle_get(arguments)) return false;

    Object *argument = NULL;
    for (int position = 0; position < indices.count; position++) {
        if (!load_boxed_constant(thread, class_version(current, file), indices.items[position], &argument))
            return false;
        array_store_reference(handle_get(arguments), position, argument);
    }
    if (indices.count == 1 && argument && !class_is_array(class_of(argument))) handle_set(arguments, argument);
    return true;
}

// Resolves a bootstrap specifier and passes it up. Only the upcall for call sites has a parameter for `appendix_box`.
MAY_THROW static bool try_bootstrap(Thread *thread, Class *current, uint16_t index, Upcall *upcall, Handle appendix_box,
                                    Value *result) {
    // A constant that is among its own arguments recurses without entering Java, and must fail this way (JVMS 5.4.3.6).
    if (native_stack_is_exhausted(thread)) return throw_stack_overflow(thread);

    const ClassFile *file = current->file;
    BootstrapMethod bootstrap = constant_bootstrap_method(file, index);
    Object **handle = resolve_constant(thread, current, (uint16_t)bootstrap.method_handle_index);
    if (!handle) return false;

    HANDLE_SCOPE(thread);
    Handle name, type, arguments = handle_new(thread, NULL);
    Method *method = upcall_method(thread, upcall);
    return method && keep(thread, &name, intern_utf8(thread, constant_member_name(file, index))) &&
           keep(thread, &type, resolve_type_object(thread, current, constant_member_descriptor(file, index))) &&
           resolve_static_arguments(thread, class_version(current, file), bootstrap.arguments, arguments) &&
           call_method(thread, method,
                       ARGUMENTS(mirror_value(current), int_value(index), reference_value(*handle), handle_value(name),
                                 handle_value(type), handle_value(arguments), handle_value(appendix_box)),
                       result);
}

static void *throw_bootstrap_failure(Thread *thread) {
    if (is_instance(thread->pending_exception, library.error)) return NULL;
    return throw_wrapping_pending(thread, BOOTSTRAP_METHOD_ERROR, NULL);
}

bool link_call_site(Thread *thread, Class *current, uint16_t index, Invoker *invoker) {
    const ClassFile *file = current->file;
    if (!link_known_call_site(thread, current, index, invoker)) return throw_bootstrap_failure(thread);
    if (invoker->method) return true;

    HANDLE_SCOPE(thread);
    Handle appendix_box;
    Value member_name;
    if (!keep(thread, &appendix_box, new_array(thread, library.object_array, 1)) ||
        !try_bootstrap(thread, class_version(current, file), index, &call_site_upcall, appendix_box, &member_name))
        return throw_bootstrap_failure(thread);
    return unpack_invoker(thread, member_name.ref, appendix_box, invoker);
}

bool link_dynamic_constant(Thread *thread, Class *current, uint16_t index, Object **boxed_value) {
    HANDLE_SCOPE(thread);
    Value value;
    if (!try_bootstrap(thread, current, index, &constant_upcall, handle_new(thread, NULL), &value))
        return throw_bootstrap_failure(thread);
    *boxed_value = value.ref;
    return true;
}
