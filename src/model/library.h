// library.h: the classes and fields of the Java library that the VM itself touches.
//
// Fields are found by name, since their order differs between updates of the JDK. Each class is loaded at boot, in the
// order given, and the offsets of its fields are valid from then on.
#pragma once

#include "model/class.h"

// clang-format off
#define LIBRARY_CLASSES(CLASS) \
    CLASS(object, "java/lang/Object") \
    CLASS(class, "java/lang/Class") \
    CLASS(cloneable, "java/lang/Cloneable") \
    CLASS(serializable, "java/io/Serializable") \
    CLASS(string, "java/lang/String") \
    CLASS(class_loader, "java/lang/ClassLoader") \
    CLASS(module, "java/lang/Module") \
    CLASS(system, "java/lang/System") \
    CLASS(throwable, "java/lang/Throwable") \
    CLASS(error, "java/lang/Error") \
    CLASS(linkage_error, "java/lang/LinkageError") \
    CLASS(reference, "java/lang/ref/Reference") \
    CLASS(soft_reference, "java/lang/ref/SoftReference") \
    CLASS(thread, "java/lang/Thread") \
    CLASS(thread_group, "java/lang/ThreadGroup") \
    CLASS(stack_trace_element, "java/lang/StackTraceElement") \
    CLASS(method_handle, "java/lang/invoke/MethodHandle") \
    CLASS(method_type, "java/lang/invoke/MethodType") \
    CLASS(lambda_form, "java/lang/invoke/LambdaForm") \
    CLASS(member_name, "java/lang/invoke/MemberName") \
    CLASS(call_site, "java/lang/invoke/CallSite")

// FIELD(class, identifier, name) is declared by the library; ADDED(class, identifier, BasicType) by the VM alone.
// An added TYPE_INT that names a VM structure holds its LowAddress.
#define LIBRARY_FIELDS(FIELD, ADDED) \
    FIELD(class, class_loader, "classLoader") \
    FIELD(class, module, "module") \
    FIELD(class, component_type, "componentType") \
    FIELD(class, name, "name") \
    FIELD(class, class_data, "classData") \
    ADDED(class, vm_class, TYPE_INT) \
    ADDED(class, size, TYPE_INT)                    /* Of the mirror, with its static fields. */ \
    ADDED(class, static_reference_count, TYPE_INT)  /* So that a mirror can be walked without its Class. */ \
    ADDED(class, protection_domain, TYPE_REFERENCE) \
    ADDED(class, signers, TYPE_REFERENCE) \
    FIELD(string, value, "value") \
    FIELD(string, coder, "coder") \
    FIELD(class_loader, parent, "parent") \
    FIELD(class_loader, name, "name") \
    FIELD(class_loader, name_and_id, "nameAndId") \
    FIELD(class_loader, unnamed_module, "unnamedModule") \
    FIELD(class_loader, parallel_lock_map, "parallelLockMap") \
    ADDED(class_loader, vm_loader, TYPE_INT)        /* 0 until the VM first meets the loader. */ \
    FIELD(module, loader, "loader") \
    FIELD(module, name, "name") \
    ADDED(module, vm_module, TYPE_INT) \
    FIELD(system, security, "security")             /* Static. */ \
    FIELD(throwable, backtrace, "backtrace") \
    FIELD(throwable, depth, "depth") \
    FIELD(throwable, detail_message, "detailMessage") \
    FIELD(throwable, cause, "cause") \
    FIELD(throwable, stack_trace, "stackTrace") \
    FIELD(reference, referent, "referent") \
    FIELD(reference, discovered, "discovered") \
    FIELD(reference, next, "next") \
    FIELD(soft_reference, timestamp, "timestamp") \
    FIELD(soft_reference, clock, "clock")           /* Static: in the mirror. */ \
    FIELD(thread, eetop, "eetop") \
    FIELD(thread, status, "threadStatus") \
    FIELD(thread, interrupted, "interrupted") \
    FIELD(thread, priority, "priority") \
    FIELD(thread, daemon, "daemon") \
    FIELD(thread, stack_size, "stackSize") \
    FIELD(thread, group, "group") \
    FIELD(thread, name, "name") \
    FIELD(thread, tid, "tid") \
    FIELD(thread, park_blocker, "parkBlocker") \
    FIELD(thread, context_class_loader, "contextClassLoader") \
    FIELD(thread, inherited_access_control_context, "inheritedAccessControlContext") \
    FIELD(stack_trace_element, declaring_class_object, "declaringClassObject") \
    FIELD(stack_trace_element, class_loader_name, "classLoaderName") \
    FIELD(stack_trace_element, module_name, "moduleName") \
    FIELD(stack_trace_element, module_version, "moduleVersion") \
    FIELD(stack_trace_element, declaring_class, "declaringClass") \
    FIELD(stack_trace_element, method_name, "methodName") \
    FIELD(stack_trace_element, file_name, "fileName") \
    FIELD(stack_trace_element, line_number, "lineNumber") \
    FIELD(method_handle, form, "form") \
    FIELD(method_type, rtype, "rtype") \
    FIELD(method_type, ptypes, "ptypes") \
    FIELD(lambda_form, vmentry, "vmentry") \
    FIELD(member_name, clazz, "clazz") \
    FIELD(member_name, name, "name") \
    FIELD(member_name, type, "type") \
    FIELD(member_name, flags, "flags") \
    ADDED(member_name, vm_member, TYPE_INT)         /* The resolved Method or Field; set once. */ \
    FIELD(call_site, target, "target")
// clang-format on

// library.string is a class; OFFSET_OF(string, value) is the offset of one of its fields.
typedef struct Library {
#define AS_CLASS(identifier, name) Class *identifier;
#define AS_OFFSET(class, identifier, detail) uint32_t class##_##identifier;
    LIBRARY_CLASSES(AS_CLASS)
    struct {
        LIBRARY_FIELDS(AS_OFFSET, AS_OFFSET)
    } offsets;
#undef AS_CLASS
#undef AS_OFFSET
    Class *object_array;
    Class *array_interfaces[2];
    Class *primitives[TYPE_VOID + 1];        // By BasicType.
    Class *primitive_arrays[TYPE_LONG + 1];  // By BasicType.
} Library;

extern Library library;

// A field that the VM adds to a class of the library, and where its offset is to be recorded.
typedef struct AddedField {
    Class **class;  // In `library`.
    BasicType type;
    uint32_t *offset;
} AddedField;

// While the classes are being loaded: the member of `library` for a class of the boot loader, or NULL.
Class **library_entry_for(const char *class_name);
extern const AddedField library_added_fields[];
extern const size_t library_added_field_count;

// Records a class that has just been laid out in its entry, with the offsets of its fields.
void library_bind(Class **entry, Class *class);

#define OFFSET_OF(class, field) (library.offsets.class##_##field)

// A mirror's Class; a primitive type has one too.
static inline Class *mirror_class(const Object *mirror) {
    return low_pointer(PRIMITIVE_FIELD(LowAddress, mirror, OFFSET_OF(class, vm_class)));
}

static inline uint32_t mirror_statics_offset(void) { return library.class->instance_size; }

// The Loader of a ClassLoader, or NULL if the VM has not met it yet.
static inline Loader *class_loader_record(const Object *class_loader) {
    return low_pointer(PRIMITIVE_FIELD(LowAddress, class_loader, OFFSET_OF(class_loader, vm_loader)));
}

// The size of an object of the given class, which a collector may have read before it overwrote the header.
static ALWAYS_INLINE size_t object_size_as(const Object *object, const Class *class) {
    if (class_is_array(class)) return array_size(class, array_length(object));
    if (UNLIKELY(class->kind == KIND_MIRROR)) return PRIMITIVE_FIELD(uint32_t, object, OFFSET_OF(class, size));
    return class->instance_size;
}

static inline size_t object_size(const Object *object) { return object_size_as(object, class_of(object)); }
