// method_handle_natives.c: the natives of java.lang.invoke.
//
// Two that MethodHandleNatives declares are absent because nothing reaches them: getMembers, whose callers are unused,
// and copyOutBootstrapArguments, which serves a VM that passes bootstrap arguments unresolved.
#include "jdk/entry.h"
#include "jdk/natives.h"
#include "jdk/reflection.h"
#include "runtime/allocation.h"
#include "runtime/boxes.h"
#include "runtime/calls.h"
#include "runtime/hooks.h"
#include "runtime/member_names.h"
#include "runtime/method_handles.h"

// The lookup mode of MethodHandles.publicLookup, which must add no loader constraints for its stand-in caller.
enum { LOOKUP_UNCONDITIONAL = 0x20 };

// A signature-polymorphic method is left unresolved, for the library to treat specially.
static bool init(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    Object *member_name = ARGUMENT(0).ref;
    const Object *reflected = ARGUMENT(1).ref;
    if (strcmp(class_of(reflected)->name, "java/lang/reflect/Field") == 0) {
        member_name_set_field(member_name, field_of_reflected(reflected), false);
        return true;
    }
    Method *method = method_of_reflected(reflected);
    if (!is_signature_polymorphic(method->holder, method_name(method))) member_name_set_method(member_name, method);
    return true;
}

static bool expand(Thread *thread, Value *locals, UNUSED Value *result) {
    return member_name_expand(thread, HANDLE_ARGUMENT(0));
}

static bool resolve(Thread *thread, Value *locals, Value *result) {
    const Object *caller_mirror = ARGUMENT(1).ref;
    Class *caller = caller_mirror && ARGUMENT(2).i != LOOKUP_UNCONDITIONAL ? mirror_class(caller_mirror) : NULL;
    bool is_speculative = ARGUMENT(3).i;

    bool found;
    if (!member_name_resolve(thread, HANDLE_ARGUMENT(0), caller, !is_speculative, &found)) {
        if (!is_speculative || !is_instance(thread->pending_exception, library.linkage_error)) return false;
        take_pending_exception(thread);
        found = false;
    }
    result->ref = found ? ARGUMENT(0).ref : NULL;
    return true;
}

MAY_THROW static const Field *resolved_field(Thread *thread, const Object *member_name, bool is_static) {
    const Field *field = member_name_target(member_name);
    if (!field) return throw_new(thread, INTERNAL_ERROR, "mname not resolved");
    if (!(member_name_flags(member_name) & MEMBER_IS_FIELD) || field_is_static(field) != is_static)
        return throw_new(thread, INTERNAL_ERROR, "%s field required", is_static ? "static" : "non-static");
    return field;
}

static bool object_field_offset(Thread *thread, Value *locals, Value *result) {
    const Field *field = resolved_field(thread, ARGUMENT(0).ref, false);
    if (field) result->j = field->offset;
    return field;
}

static bool static_field_offset(Thread *thread, Value *locals, Value *result) {
    const Field *field = resolved_field(thread, ARGUMENT(0).ref, true);
    if (field) result->j = field->offset;
    return field;
}

static bool static_field_base(Thread *thread, Value *locals, Value *result) {
    const Field *field = resolved_field(thread, ARGUMENT(0).ref, true);
    if (field) result->ref = class_mirror(field_holder(field));
    return field;
}

// For the library's assertions: a field's offset and class, or a method's dispatch index and MemberName. The index is
// negative exactly when there is no dispatch.
static bool get_member_vm_info(Thread *thread, Value *locals, Value *result) {
    ReferenceKind kind = member_name_kind(ARGUMENT(0).ref);
    const void *target = member_name_target(ARGUMENT(0).ref);
    int64_t index = DISPATCH_DIRECT;
    if (is_field_kind(kind))
        index = ((const Field *)target)->offset;
    else if (kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE)
        index = MAXIMUM(((const Method *)target)->vtable_index, 0);

    HANDLE_SCOPE(thread);
    Handle boxed_index = handle_new(thread, new_box(thread, TYPE_LONG, long_value(index)));
    Object *info = handle_get(boxed_index) ? new_array(thread, library.object_array, 2) : NULL;
    if (!info) return false;
    array_store_reference(info, 0, handle_get(boxed_index));
    array_store_reference(info, 1, is_field_kind(kind) ? class_mirror(field_holder(target)) : ARGUMENT(0).ref);
    result->ref = info;
    return true;
}

// Also for assertions, which compare the constants that the VM chooses to name. It names none.
static bool get_named_constant(UNUSED Thread *thread, UNUSED Value *locals, Value *result) {
    result->i = 0;
    return true;
}

static bool set_call_site_target(Thread *thread, Value *locals, UNUSED Value *result) {
    store_reference_volatile(ARGUMENT(0).ref, OFFSET_OF(call_site, target), ARGUMENT(1).ref);
    if (runtime_hooks.call_site_changed) runtime_hooks.call_site_changed(thread, ARGUMENT(0).ref);
    return true;
}

// clang-format off
VM_NATIVES(method_handle_natives, "java/lang/invoke/MethodHandleNatives",
           {"registerNatives", NULL, native_does_nothing},
           {"init", NULL, init},
           {"expand", NULL, expand},
           {"resolve", NULL, resolve},
           {"objectFieldOffset", NULL, object_field_offset},
           {"staticFieldOffset", NULL, static_field_offset},
           {"staticFieldBase", NULL, static_field_base},
           {"getMemberVMInfo", NULL, get_member_vm_info},
           {"getNamedCon", NULL, get_named_constant},
           {"setCallSiteTargetNormal", NULL, set_call_site_target},
           {"setCallSiteTargetVolatile", NULL, set_call_site_target},
           {"clearCallSiteContext", NULL, native_does_nothing});
// clang-format on

// Bytecode links these two through the library, so only reflection and JNI can reach the methods themselves.

static bool refuse_invoke(Thread *thread, UNUSED Value *locals, UNUSED Value *result) {
    return throw_new(thread, UNSUPPORTED_OPERATION_EXCEPTION, "MethodHandle.invoke cannot be invoked reflectively");
}

static bool refuse_invoke_exact(Thread *thread, UNUSED Value *locals, UNUSED Value *result) {
    return throw_new(thread, UNSUPPORTED_OPERATION_EXCEPTION,
                     "MethodHandle.invokeExact cannot be invoked reflectively");
}

// clang-format off
VM_NATIVES(method_handle, "java/lang/invoke/MethodHandle",
           {"invoke", NULL, refuse_invoke},
           {"invokeExact", NULL, refuse_invoke_exact});
// clang-format on
