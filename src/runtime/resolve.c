#include "runtime/resolve.h"

#include "classfile/opcodes.h"
#include "runtime/access_control.h"
#include "runtime/boxes.h"
#include "runtime/class_extras.h"
#include "runtime/exceptions.h"
#include "runtime/link_failure.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/method_handles.h"
#include "runtime/package_access.h"
#include "runtime/strings.h"

// Of threads that race to resolve an entry, the first decides for all.
static void *record(Class *class, uint16_t index, const void *answer) {
    LowAddress earlier = 0;
    return COMPARE_AND_SET(&class->resolved[index], &earlier, low_address(answer)) ? (void *)answer
                                                                                   : low_pointer(earlier);
}

static bool failed_to_link(const Thread *thread) {
    return is_instance(thread->pending_exception, library.linkage_error);
}

// A class or a constant either resolves or fails for ever (JVMS 5.4.3). The lock keeps racing threads from doing both.
static Mutex outcome_lock;

static const LinkFailure *earlier_failure(const Class *class, uint16_t index) {
    return class_extra(class, EXTRA_RESOLUTION_ERROR, index);
}

// Returns the answer that stands, or NULL if that is a failure.
static void *record_success(Class *class, uint16_t index, const void *answer) {
    MUTEX_SCOPE(&outcome_lock);
    return earlier_failure(class, index) ? NULL : record(class, index, answer);
}

// Returns the answer if another thread has succeeded meanwhile; else the exception stays pending.
static void *record_failure(Thread *thread, Class *class, uint16_t index) {
    if (!failed_to_link(thread)) return NULL;
    MUTEX_SCOPE(&outcome_lock);
    void *answer = resolved_entry(class, index);
    if (answer)
        thread->pending_exception = NULL;
    else if (!earlier_failure(class, index))
        class_extra_add(class, EXTRA_RESOLUTION_ERROR, index,
                        link_failure_of(class->loader, thread->pending_exception));
    return answer;
}

static const char *name_of_entry(const ClassFile *file, uint16_t index) {
    switch (constant_tag(file, index)) {
    case CONSTANT_CLASS: return constant_class_name(file, index);
    case CONSTANT_METHOD_TYPE: return constant_method_type(file, index);
    case CONSTANT_METHOD_HANDLE: return constant_member_name(file, constant_method_handle_member(file, index));
    case CONSTANT_DYNAMIC: return constant_member_name(file, index);
    default: return NULL;
    }
}

static void *repeat_failure(Thread *thread, const Class *class, uint16_t index) {
    return throw_link_failure(thread, earlier_failure(class, index), name_of_entry(class->file, index));
}

// ---- Classes

Class *resolve_class(Thread *thread, Class *current, uint16_t index) {
    Class *class = resolved_entry(current, index);
    if (class) return class;
    if (earlier_failure(current, index)) return repeat_failure(thread, current, index);
    const ClassFile *file = current->file;
    class = load_class(thread, current->loader, constant_class_name(file, index));
    bool is_usable =
        class && check_package_access(thread, current, class) && check_class_access(thread, current, class);
    current = class_version(current, file);
    if (!is_usable) return record_failure(thread, current, index);
    class = record_success(current, index, class);
    return class ? class : repeat_failure(thread, current, index);
}

Class *peek_class(Class *current, uint16_t index) {
    Class *class = resolved_entry(current, index);
    if (class || package_access_is_checked(current)) return class;
    class = peek_loaded_class(current->loader, constant_class_name(current->file, index));
    return class && can_access_class(current, class) ? record_success(current, index, class) : NULL;
}

typedef struct {
    uint16_t class_index;
    const char *name, *descriptor;
    bool is_interface;
} MemberReference;

static MemberReference member_reference(const Class *current, uint16_t index) {
    const ClassFile *file = current->file;
    return (MemberReference){(uint16_t)constant_member_class_index(file, index), constant_member_name(file, index),
                             constant_member_descriptor(file, index),
                             constant_tag(file, index) == CONSTANT_INTERFACE_METHODREF};
}

// ---- Fields

static bool has_wrong_staticness(const Field *field, uint8_t opcode) {
    return field_is_static(field) != (opcode == OP_GETSTATIC || opcode == OP_PUTSTATIC);
}

static bool is_illegal_update(const Method *user, const Field *field, uint8_t opcode) {
    if (!field_is_final(field) || opcode == OP_GETFIELD || opcode == OP_GETSTATIC) return false;
    return field_holder(field) != class_identity(user->holder) ||
           (user->holder->file->major_version >= JAVA_9_VERSION &&
            strcmp(method_name(user), field_is_static(field) ? "<clinit>" : "<init>") != 0);
}

static void *throw_illegal_update(Thread *thread, const Method *user, const Field *field) {
    const char *kind = field_is_static(field) ? "static" : "non-static";
    if (field_holder(field) != class_identity(user->holder))
        return throw_new(thread, ILLEGAL_ACCESS_ERROR,
                         "Update to %s final field %s.%s attempted from a different class (%s) than the field's "
                         "declaring class",
                         kind, external_name(field_holder(field)).text, field_name(field),
                         external_name(user->holder).text);
    return throw_new(
        thread, ILLEGAL_ACCESS_ERROR,
        "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ", kind,
        external_name(user->holder).text, field_name(field), method_name(user),
        field_is_static(field) ? "<clinit>" : "<init>");
}

Field *resolve_field(Thread *thread, Method *user, uint16_t index, uint8_t opcode) {
    Class *current = user->holder;
    Field *field = resolved_entry(current, index);
    if (!field) {
        MemberReference reference = member_reference(current, index);
        const ClassFile *file = current->file;
        Class *class = resolve_class(thread, current, reference.class_index);
        if (!class ||
            !(field = link_field(thread, class_identity(current), class, reference.name, reference.descriptor)))
            return NULL;
        record(class_version(current, file), index, field);
    }
    if (has_wrong_staticness(field, opcode))
        return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR, "Expected %sstatic field %s.%s",
                         field_is_static(field) ? "non-" : "", external_name(field_holder(field)).text,
                         field_name(field));
    return is_illegal_update(user, field, opcode) ? throw_illegal_update(thread, user, field) : field;
}

Field *peek_field(Method *user, uint16_t index, uint8_t opcode) {
    Class *current = user->holder;
    Field *field = resolved_entry(current, index);
    if (!field) {
        MemberReference reference = member_reference(current, index);
        Class *class = peek_class(current, reference.class_index);
        if (!class || !(field = peek_linked_field(current, class, reference.name, reference.descriptor))) return NULL;
        record(current, index, field);
    }
    return has_wrong_staticness(field, opcode) || is_illegal_update(user, field, opcode) ? NULL : field;
}

// ---- Calls

static LinkedCall keep_invoker(Class *current, Invoker invoker) {
    loader_depend_on(current->loader, invoker.method->holder->loader);
    return (LinkedCall){invoker.method, invoker.appendix ? root_new(&current->loader->roots, invoker.appendix) : NULL};
}

static bool is_invoker(const void *entry) { return (uintptr_t)entry & LINKED_CALL_TAG; }

static LinkedCall call_of_entry(void *entry) {
    return is_invoker(entry) ? *(LinkedCall *)((char *)entry - LINKED_CALL_TAG) : (LinkedCall){entry, NULL};
}

// The linkers are package-private.
static Method *accessible_linker(const Class *current, const Class *class, MemberReference reference) {
    return class == library.method_handle && in_same_package(current, class)
               ? find_linker(reference.name, reference.descriptor)
               : NULL;
}

MAY_THROW static void *resolve_polymorphic(Thread *thread, Class *current, Class *class, MemberReference reference) {
    Method *linker = accessible_linker(current, class, reference);
    if (linker) return linker;
    if (class == library.method_handle && strcmp(reference.name, "invoke") != 0 &&
        strcmp(reference.name, "invokeExact") != 0)
        return throw_new(thread, ILLEGAL_ACCESS_ERROR, "class %s tried to access method '%s'",
                         external_name(current).text,
                         signature_external_name(class, reference.name, reference.descriptor).text);
    Invoker invoker;
    if (!link_polymorphic_call(thread, current, class, reference.name, reference.descriptor, &invoker)) return NULL;
    LinkedCall *call = loader_allocate(current->loader, sizeof *call);
    *call = keep_invoker(current, invoker);
    return (char *)call + LINKED_CALL_TAG;
}

MAY_THROW static void *resolve_method_entry(Thread *thread, Class *current, uint16_t index) {
    MemberReference reference = member_reference(current, index);
    const ClassFile *file = current->file;
    Class *class = resolve_class(thread, current, reference.class_index);
    if (!class) return NULL;
    current = class_identity(current);
    void *entry =
        !reference.is_interface && is_signature_polymorphic(class, reference.name)
            ? resolve_polymorphic(thread, current, class, reference)
            : link_method(thread, current, class, reference.name, reference.descriptor, reference.is_interface);
    return entry ? record(class_version(current, file), index, entry) : NULL;
}

static bool suits_opcode(void *entry, uint8_t opcode) {
    return is_invoker(entry) ? opcode == OP_INVOKEVIRTUAL : method_is_static(entry) == (opcode == OP_INVOKESTATIC);
}

static Class *referenced_class(const Class *current, uint16_t index) {
    return resolved_entry(current, (uint16_t)constant_member_class_index(current->file, index));
}

bool resolve_call(Thread *thread, Class *current, uint16_t index, uint8_t opcode, LinkedCall *call) {
    void *entry = resolved_entry(current, index);
    const ClassFile *file = current->file;
    if (!entry && !(entry = resolve_method_entry(thread, current, index))) return false;
    current = class_version(current, file);
    *call = call_of_entry(entry);
    if (!suits_opcode(entry, opcode)) {
        MemberReference reference = member_reference(current, index);
        return throw_new(
            thread, INCOMPATIBLE_CLASS_CHANGE_ERROR, "%s method '%s'",
            opcode == OP_INVOKESTATIC    ? "Expected static"
            : opcode == OP_INVOKEVIRTUAL ? "Expecting non-static"
                                         : "Expected instance not static",
            signature_external_name(referenced_class(current, index), reference.name, reference.descriptor).text);
    }
    return opcode != OP_INVOKESPECIAL ||
           (call->method =
                select_special(thread, class_identity(current), referenced_class(current, index), call->method));
}

static Method *peek_method_entry(Class *current, uint16_t index) {
    MemberReference reference = member_reference(current, index);
    Class *class = peek_class(current, reference.class_index);
    if (!class) return NULL;
    Method *method =
        is_signature_polymorphic(class, reference.name)
            ? accessible_linker(current, class, reference)
            : peek_linked_method(current, class, reference.name, reference.descriptor, reference.is_interface);
    return method ? record(current, index, method) : NULL;
}

bool peek_call(Class *current, uint16_t index, uint8_t opcode, LinkedCall *call) {
    void *entry = resolved_entry(current, index);
    if ((!entry && !(entry = peek_method_entry(current, index))) || !suits_opcode(entry, opcode)) return false;
    *call = call_of_entry(entry);
    return opcode != OP_INVOKESPECIAL ||
           (call->method = peek_special(current, referenced_class(current, index), call->method));
}

// ---- invokedynamic

typedef struct DynamicCall {
    LinkedCall call;  // It has no method if the site has failed.
    const LinkFailure *failure;
} DynamicCall;

static uint32_t site_key(const Method *user, uint32_t bci) { return (uint32_t)method_index(user) << 16 | bci; }

// Returns the outcome that stands, or NULL with this thread's own exception pending.
static const DynamicCall *link_dynamic_call(Thread *thread, Method *user, uint32_t bci, uint16_t index) {
    Class *current = user->holder;
    const ClassFile *file = current->file;
    Invoker invoker;
    bool is_linked = link_call_site(thread, current, index, &invoker);
    if (!is_linked && !failed_to_link(thread)) return NULL;

    current = class_version(current, file);
    DynamicCall *own = loader_allocate(current->loader, sizeof *own);
    if (is_linked)
        own->call = keep_invoker(current, invoker);
    else
        own->failure = link_failure_of(current->loader, thread->pending_exception);
    const DynamicCall *site = class_extra_add(current, EXTRA_DYNAMIC_CALL, site_key(user, bci), own);
    if (site == own && !is_linked) return NULL;
    thread->pending_exception = NULL;
    return site;
}

bool resolve_dynamic_call(Thread *thread, Method *user, uint32_t bci, uint16_t index, LinkedCall *call) {
    const DynamicCall *site = class_extra(user->holder, EXTRA_DYNAMIC_CALL, site_key(user, bci));
    if (!site && !(site = link_dynamic_call(thread, user, bci, index))) return false;
    *call = site->call;
    return !site->failure || throw_link_failure(thread, site->failure, NULL);
}

bool peek_dynamic_call(const Method *user, uint32_t bci, LinkedCall *call) {
    const DynamicCall *site = class_extra(user->holder, EXTRA_DYNAMIC_CALL, site_key(user, bci));
    if (site) *call = site->call;
    return site && !site->failure;
}

// ---- Constants

MAY_THROW static bool make_constant(Thread *thread, Class *current, uint16_t index, Object **object) {
    const ClassFile *file = current->file;
    switch (constant_tag(file, index)) {
    case CONSTANT_STRING: return (*object = intern_utf8(thread, constant_string(file, index)));
    case CONSTANT_METHOD_TYPE:
        return (*object = resolve_method_type(thread, current, constant_method_type(file, index)));
    case CONSTANT_METHOD_HANDLE: return (*object = link_method_handle_constant(thread, current, index));
    default: return link_dynamic_constant(thread, current, index, object);
    }
}

Object **resolve_constant(Thread *thread, Class *current, uint16_t index) {
    if (constant_tag(current->file, index) == CONSTANT_CLASS) {
        Class *class = resolve_class(thread, current, index);
        return class ? class->mirror : NULL;
    }
    Object **root = resolved_entry(current, index);
    if (root) return root;
    if (earlier_failure(current, index)) return repeat_failure(thread, current, index);
    Object *object;
    const ClassFile *file = current->file;
    bool is_made = make_constant(thread, current, index, &object);
    current = class_version(current, file);
    if (!is_made) return record_failure(thread, current, index);
    root = root_new(&current->loader->roots, object);
    Object **recorded = record_success(current, index, root);
    if (recorded != root) root_release(root);
    return recorded ? recorded : repeat_failure(thread, current, index);
}

bool load_constant(Thread *thread, Class *current, uint16_t index, Value *value) {
    const ClassFile *file = current->file;
    switch (constant_tag(file, index)) {
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: *value = (Value){.i = constant_integer(file, index)}; return true;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: *value = (Value){.j = constant_long(file, index)}; return true;
    default: break;
    }
    Object **root = resolve_constant(thread, current, index);
    if (!root) return false;
    value->ref = *root;
    if (constant_loadable_type(file, index) != TYPE_REFERENCE) unbox(*root, value);
    return true;
}
