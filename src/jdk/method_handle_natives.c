// method_handle_natives.c: the natives of java.lang.invoke.
#include "base/memory.h"
#include "jdk/entry.h"
#include "jdk/natives.h"
#include "jdk/reflection.h"
#include "runtime/allocation.h"
#include "runtime/boxes.h"
#include "runtime/calls.h"
#include "runtime/hooks.h"
#include "runtime/member_names.h"
#include "runtime/method_handles.h"
#include "runtime/strings.h"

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

// A search for members, which fills the MemberNames of an array.
typedef struct MemberSearch {
    const char *name, *descriptor;  // NULL matches any.
    int32_t flags;
    int32_t count;  // Of those found, less those to be skipped. It may pass the length of the array.
    Object *results;
} MemberSearch;

// The MemberName to fill, or NULL.
static Object *match_member(MemberSearch *search, int32_t kind, const char *name, const char *descriptor) {
    if (!(search->flags & kind) || (search->name && strcmp(search->name, name) != 0) ||
        (search->descriptor && strcmp(search->descriptor, descriptor) != 0))
        return NULL;
    int32_t index = search->count++;
    return index >= 0 && index < array_length(search->results) ? array_load_reference(search->results, index) : NULL;
}

static void search_class(MemberSearch *search, const Class *class) {
    for (int index = 0; index < class->field_count; index++) {
        Field *field = &class->fields[index];
        Object *found = match_member(search, MEMBER_IS_FIELD, field_name(field), field_descriptor(field));
        if (found) member_name_set_field(found, field, false);
    }
    for (int index = 0; index < class->method_count; index++) {
        Method *method = &class->methods[index];
        int32_t kind = method_is_constructor(method) ? MEMBER_IS_CONSTRUCTOR
                       : *method_name(method) == '<' ? 0
                                                     : MEMBER_IS_METHOD;
        Object *found = match_member(search, kind, method_name(method), method_descriptor(method));
        if (found) member_name_set_method(found, method);
    }
}

// The library never asks for inherited members.
static bool get_members(UNUSED Thread *thread, Value *locals, Value *result) {
    result->i = -1;
    if (!ARGUMENT(0).ref || !ARGUMENT(6).ref) return true;
    const Class *class = mirror_class(ARGUMENT(0).ref);
    AUTO_FREE char *name = string_to_utf8(ARGUMENT(1).ref);
    AUTO_FREE char *descriptor = string_to_utf8(ARGUMENT(2).ref);
    MemberSearch search = {name, descriptor, ARGUMENT(3).i, -MAXIMUM(ARGUMENT(5).i, 0), ARGUMENT(6).ref};
    search_class(&search, class);
    result->i = MAXIMUM(search.count, 0);
    return true;
}

// Stores some static arguments of a bootstrap specifier, which is given as {their count, its index in the pool}.
// Without `resolves`, a stand-in takes the place of any whose resolution could run Java code.
static bool copy_out_bootstrap_arguments(Thread *thread, Value *locals, UNUSED Value *result) {
    enum { CALLER, SPECIFIER, START, END, BUFFER, POSITION, RESOLVES, STAND_IN };
    if (!ARGUMENT(CALLER).ref || !ARGUMENT(SPECIFIER).ref || !ARGUMENT(BUFFER).ref) return throw_null_pointer(thread);
    Class *caller = mirror_class(ARGUMENT(CALLER).ref);
    int32_t index =
        array_length(ARGUMENT(SPECIFIER).ref) == 2 ? ARRAY_ELEMENTS(int32_t, ARGUMENT(SPECIFIER).ref)[1] : 0;
    ConstantTag tag = caller->file && index > 0 ? constant_tag(caller->file, index) : CONSTANT_NONE;
    if (tag != CONSTANT_DYNAMIC && tag != CONSTANT_INVOKE_DYNAMIC)
        return throw_new(thread, INTERNAL_ERROR, "bad index info");

    IndexList arguments = constant_bootstrap_method(caller->file, index).arguments;
    int32_t start = ARGUMENT(START).i, end = ARGUMENT(END).i, position = ARGUMENT(POSITION).i;
    if (start < 0 || start > end || end > arguments.count || position < 0 ||
        end - start > array_length(ARGUMENT(BUFFER).ref) - position)
        return throw_new(thread, LINKAGE_ERROR, "bad BSM argument index");
    for (int32_t next = start; next < end; next++) {
        uint16_t constant = arguments.items[next];
        bool is_ready = resolved_entry(caller, constant) || constant_tag(caller->file, constant) <= CONSTANT_DOUBLE;
        Object *argument = ARGUMENT(STAND_IN).ref;
        if ((ARGUMENT(RESOLVES).i || is_ready) && !load_boxed_constant(thread, caller, constant, &argument))
            return false;
        array_store_reference(ARGUMENT(BUFFER).ref, position++, argument);
    }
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
           {"getMembers", NULL, get_members},
           {"copyOutBootstrapArguments", NULL, copy_out_bootstrap_arguments},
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
