// calls.c: finds the methods that an invoke instruction may run, as few as can be shown or guessed.
#include "compiler/builder/builder.h"

#include "runtime/lookup.h"
#include "runtime/method_handles.h"

// A class is tested for, with a virtual call for the rest, only if it has this share of the receivers.
#define MIN_RECEIVER_SHARE 0.25f

static Instruction *add_call(Builder *builder, const Call *call, Instruction *method) {
    Instruction *instruction = instruction_new(builder->graph, IR_CALL, call->result_type, 1 + call->count);
    instruction->inputs[0] = method;
    for (uint32_t index = 0; index < call->count; index++) instruction->inputs[1 + index] = call->arguments[index];
    return append_call(builder, instruction, false);
}

static void call_declared(Builder *builder, Call *call, Instruction *target, Method *declared) {
    if (!is_reachable(builder)) return;
    Instruction *result = add_call(builder, call, target);
    if (declared && result->type == IR_REFERENCE)
        set_declared_type(builder, result, declared->holder, declared->info->descriptor_index,
                          descriptor_result(method_descriptor(declared)));
    join(builder, &call->results, result);
}

void call_without_inlining(Builder *builder, Call *call, Method *method) {
    call_declared(builder, call, method_symbol(builder, method), method);
}

static void call_directly(Builder *builder, Call *call, Method *method) {
    if (!is_reachable(builder) || (method_may_be_bypassed(method) && try_intrinsic(builder, call, method)) ||
        try_inlining(builder, call, method))
        return;
    call_without_inlining(builder, call, method);
}

static Instruction *add_selection(Builder *builder, Instruction *receiver, Method *method) {
    Instruction *class = add_class_of(builder, receiver);
    if (method->vtable_index == DISPATCH_INTERFACE)
        return add_safepoint(builder, IR_FIND_INTERFACE_METHOD, IR_LONG, INPUTS(class, method_symbol(builder, method)));
    return add_metadata_load(builder, class,
                             offsetof(Class, vtable) + (size_t)method->vtable_index * sizeof(LowAddress),
                             MEMORY_LOW_ADDRESS);
}

static Method *concrete_selection(Builder *builder, Class *class, Class *referenced, Method *method) {
    if (!is_subtype(class, referenced)) return NULL;
    Method *selected = ask_selected_method(builder->compilation, class, method);
    return selected && !method_is_abstract(selected) ? selected : NULL;
}

// The one method that the call can run, from the receiver's type and the hierarchy; or NULL.
static Method *proven_target(Builder *builder, Instruction *receiver, Class *referenced, Method *method) {
    KnownType type = known_type(builder, receiver);
    if (type.is_exact) return concrete_selection(builder, type.class, referenced, method);
    Class *context = type.class && is_subtype(type.class, referenced) ? type.class : referenced;
    if (!builder->is_full || class_is_interface(context) || class_is_array(context)) return NULL;
    Method *only = assume_one_method(builder->compilation, context, method);
    if (only || !class_is_abstract(context)) return only;
    Class *implementor = assume_one_implementor(builder->compilation, context);
    if (!implementor) return NULL;
    refine(builder, receiver, (KnownType){implementor, true, true});
    return concrete_selection(builder, implementor, referenced, method);
}

// Many classes of one hierarchy often share a method, which one test of the vtable's entry covers.
static void call_if_selected(Builder *builder, Call *call, Method *method, Method *likely, float probability) {
    Instruction *receiver = call->arguments[0];
    Test is_likely = test_of(add_selection(builder, receiver, method), IF_EQUAL, method_symbol(builder, likely));
    Path other = split(builder, test_negated(is_likely), 1 - probability);
    refine(builder, receiver, (KnownType){likely->holder, false, true});
    call_directly(builder, call, likely);
    resume(builder, other);
}

// The seen classes that select one method, and so share one copy of it.
typedef struct {
    Method *target;  // NULL if the call would throw.
    int class_count;
    float share;
    KnownType type;
    Join paths;
} ReceiverGroup;

typedef struct {
    Class *referenced;
    Method *method;
    SeenClasses seen;
    ReceiverGroup groups[PROFILED_CLASSES];  // That of the most frequent class is first.
    ReceiverGroup *group_of[PROFILED_CLASSES];
} Receivers;

static void group_receivers(Receivers *receivers) {
    SeenClasses *seen = &receivers->seen;
    for (int row = 0; row < seen->count; row++) {
        Class *class = seen->classes[row];
        Method *target =
            is_subtype(class, receivers->referenced) ? peek_selected_method(class, receivers->method) : NULL;
        if (target && method_is_abstract(target)) target = NULL;
        seen->is_complete &= target != NULL;
        ReceiverGroup *group = receivers->groups;
        while (group->class_count && group->target != target) group++;
        KnownType type = {class, true, true};
        group->type = group->class_count++ ? common_type(group->type, type) : type;
        group->target = target;
        group->share += seen->shares[row];
        receivers->group_of[row] = group;
    }
}

// Only a class that the code tests for becomes a fact, so saved code does not wait for the others to be loaded.
static Class *rely_on_receiver(Builder *builder, const Receivers *receivers, int row) {
    Class *class = adopt_profiled_class(builder->compilation, receivers->seen.classes[row]);
    ask_selected_method(builder->compilation, class, receivers->method);
    return class;
}

static void call_seen_classes(Builder *builder, Call *call, Receivers *receivers) {
    const SeenClasses *seen = &receivers->seen;
    Instruction *class = add_class_of(builder, call->arguments[0]);
    float remaining = 1;
    for (int row = 0; row < seen->count; remaining = MAXIMUM(remaining - seen->shares[row], RARELY), row++) {
        ReceiverGroup *group = receivers->group_of[row];
        bool is_worth_testing =
            seen->shares[row] >= MIN_RECEIVER_SHARE && group->target && may_inline(builder, group->target);
        if (!seen->is_complete && !is_worth_testing) break;
        Test is_it = test_of(class, IF_EQUAL, class_symbol(builder, rely_on_receiver(builder, receivers, row)));
        if (seen->is_complete && row == seen->count - 1) guard(builder, is_it, seen->reason);
        Path other = split(builder, test_negated(is_it), MAXIMUM(1 - seen->shares[row] / remaining, 0.01f));
        join(builder, &group->paths, NULL);
        resume(builder, other);
    }
    Path rest = suspend(builder);
    for (ReceiverGroup *group = receivers->groups; group < receivers->groups + PROFILED_CLASSES; group++) {
        if (!group->paths.count) continue;
        merge(builder, &group->paths, IR_VOID);
        refine(builder, call->arguments[0], group->type);
        call_directly(builder, call, group->target);
    }
    resume(builder, rest);
}

static void call_by_profile(Builder *builder, Call *call, Class *referenced, Method *method) {
    Receivers receivers = {referenced, method, .seen = seen_classes(builder, call->arguments[0])};
    group_receivers(&receivers);
    const ReceiverGroup *first = receivers.groups;
    bool shares_method = !receivers.seen.is_complete && first->target && first->class_count > 1 &&
                         !class_is_interface(referenced) && method->vtable_index >= 0;
    if (shares_method && may_inline(builder, first->target)) {
        rely_on_receiver(builder, &receivers, 0);
        call_if_selected(builder, call, method, first->target, MAXIMUM(first->share, 0.5f) * 0.99f);
    } else if (receivers.seen.count) {
        call_seen_classes(builder, call, &receivers);
    }
}

void check_receiver(Builder *builder, Instruction *receiver, Instruction *interface, const void *thrower) {
    check(builder, instance_test(builder, receiver, interface), TRAP_CAST, thrower,
          INPUTS(add_class_of(builder, receiver), interface));
}

// The verifier does not check that a receiver implements an interface. The search of an interface table does, but
// only for the one that declares the method.
static void check_implements(Builder *builder, Instruction *receiver, Class *referenced, const Method *method) {
    if (!class_is_interface(referenced) || (method->vtable_index == DISPATCH_INTERFACE && method->holder == referenced))
        return;
    check_receiver(builder, receiver, class_symbol(builder, referenced), throw_not_implementing);
}

// `is_profiled` is false when the call comes from a linker, whose profile is not about this receiver.
static void call_virtually(Builder *builder, Call *call, Class *referenced, Method *method, bool is_profiled) {
    Instruction *receiver = call->arguments[0];
    check_not_null(builder, receiver);
    if (class_is_array(referenced) && !class_is_interface(class_element(referenced)))
        refine(builder, receiver, (KnownType){.class = referenced});
    bool is_bound = method_is_statically_bound(method) || class_is_array(referenced);
    if (!is_bound && is_profiled) add_class_profile(builder, receiver);
    Method *target = is_bound ? method : proven_target(builder, receiver, referenced, method);
    if (target) {
        check_implements(builder, receiver, referenced, method);
        call_directly(builder, call, target);
        return;
    }
    if (is_profiled) call_by_profile(builder, call, referenced, method);
    check_implements(builder, receiver, referenced, method);
    if (method->intrinsic == INTRINSIC_OBJECT_HASH_CODE && builder->is_full)
        call_if_selected(builder, call, method, method, 0.5f);
    call_declared(builder, call, add_selection(builder, receiver, method), method);
}

// ---- Method handles ----

static Instruction *add_member_method(Builder *builder, Instruction *member_name) {
    return add_metadata_load(builder, member_name, OFFSET_OF(member_name, vm_member), MEMORY_LOW_ADDRESS);
}

static void invoke_basic(Builder *builder, Call *call) {
    Instruction *handle = call->arguments[0];
    check_not_null(builder, handle);
    Method *entry = handle->operation == IR_OBJECT ? ask_handle_entry(builder->compilation, handle->object) : NULL;
    if (entry) {
        call_directly(builder, call, entry);
        return;
    }
    Instruction *form =
        add_load(builder, address_in(handle, library.method_handle, OFFSET_OF(method_handle, form), TYPE_REFERENCE));
    Instruction *member =
        add_load(builder, address_in(form, library.lambda_form, OFFSET_OF(lambda_form, vmentry), TYPE_REFERENCE));
    call_declared(builder, call, add_member_method(builder, member), NULL);
}

Instruction *add_dynamic_selection(Builder *builder, Instruction *receiver, Instruction *method) {
    Instruction *class = add_class_of(builder, receiver);
    Instruction *index = add_metadata_load(builder, method, offsetof(Method, vtable_index), MEMORY_INT);
    Join selected = {0};
    join_if(builder, test_of(index, IF_EQUAL, int_constant(builder, DISPATCH_DIRECT)), 0.3f, &selected, method);
    Path in_vtable = split(builder, test_of(index, IF_GREATER_OR_EQUAL, int_constant(builder, 0)), 0.5f);
    join(builder, &selected, add_safepoint(builder, IR_FIND_INTERFACE_METHOD, IR_LONG, INPUTS(class, method)));
    resume(builder, in_vtable);
    Address entry = {class, index, {offsetof(Class, vtable), 2, MEMORY_LOW_ADDRESS, ALIAS_IMMUTABLE, 0}};
    join(builder, &selected, add_load(builder, entry));
    return merge(builder, &selected, IR_LONG);
}

// A lambda form passes every reference as an Object, having made the casts that the target's descriptor needs.
static void restore_argument_types(Builder *builder, const Call *call, Method *method) {
    uint32_t index = !method_is_static(method);
    if (index && !class_is_interface(method->holder))
        refine(builder, call->arguments[0], (KnownType){.class = method->holder});
    for (DescriptorIterator each = descriptor_iterate(method_descriptor(method)); descriptor_next(&each); index++) {
        if (each.type != TYPE_REFERENCE) continue;
        Class *class =
            ask_declared_class(builder->compilation, method->holder, method->info->descriptor_index, each.start);
        if (class && !class_is_interface(class_element(class)))
            refine(builder, call->arguments[index], (KnownType){.class = class});
    }
}

static void call_linker(Builder *builder, Call *call, Linker linker) {
    if (linker == LINKER_INVOKE_BASIC) {
        invoke_basic(builder, call);
        return;
    }
    Instruction *member = call->arguments[--call->count];
    Method *method = member->operation == IR_OBJECT ? ask_member_method(builder->compilation, member->object) : NULL;
    bool dispatches = linker == LINKER_TO_VIRTUAL || linker == LINKER_TO_INTERFACE;
    if (linker != LINKER_TO_STATIC) check_not_null(builder, call->arguments[0]);
    if (method && method->linker) {
        call_linker(builder, call, method->linker);
        return;
    }
    if (!method) {
        Instruction *target = add_member_method(builder, member);
        call_declared(builder, call, dispatches ? add_dynamic_selection(builder, call->arguments[0], target) : target,
                      NULL);
        return;
    }
    restore_argument_types(builder, call, method);
    if (dispatches)
        call_virtually(builder, call, method->holder, method, false);
    else
        call_directly(builder, call, method);
}

// ---- The instructions ----

static bool has_receiver(Opcode opcode) { return opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC; }

static Call pop_arguments(Builder *builder, Opcode opcode) {
    const char *descriptor = constant_member_descriptor(builder->scope->file, (int)current_index(builder));
    DescriptorIterator each = descriptor_iterate(descriptor);
    Call call = {.count = has_receiver(opcode)};
    while (descriptor_next(&each)) call.count++;
    call.result_type = ir_type_of(each.type);
    call.arguments = ARENA_ARRAY(builder->arena, Instruction *, call.count + 1);  // With room for an appendix.
    for (uint32_t index = call.count; index-- > 0;) call.arguments[index] = pop(builder);
    return call;
}

// The linkers are package-private.
static Method *named_linker(const Builder *builder, Opcode opcode) {
    const ClassFile *file = builder->scope->file;
    int index = (int)current_index(builder);
    if (opcode == OP_INVOKEDYNAMIC || builder->scope->method->holder->loader->named != boot_loader ||
        strcmp(constant_member_class_name(file, index), "java/lang/invoke/MethodHandle") != 0)
        return NULL;
    return find_linker(constant_member_name(file, index), constant_member_descriptor(file, index));
}

static void call_unresolved(Builder *builder, Call *call, Opcode opcode) {
    Method *linker = named_linker(builder, opcode);
    if (linker)
        call_linker(builder, call, linker->linker);
    else if (needs_unresolved_form(builder))
        call_declared(builder, call, add_linked_callee(builder, call, opcode), NULL);
}

static void call_resolved(Builder *builder, Call *call, Opcode opcode, const Answer *linked) {
    const Scope *scope = builder->scope;
    Method *method = linked->member;
    if (!method->linker && !linked->object) add_argument_profiles(builder, method);
    if (method->linker) {
        call_linker(builder, call, method->linker);
    } else if (method_is_static(method) || opcode == OP_INVOKESPECIAL) {
        if (has_receiver(opcode)) check_not_null(builder, call->arguments[0]);
        if (checks_special_receiver(scope->method->holder, opcode, method))
            check_receiver(builder, call->arguments[0], class_symbol(builder, scope->method->holder),
                           throw_foreign_receiver);
        if (opcode == OP_INVOKESTATIC) ensure_initialized(builder, method->holder);
        if (linked->object) call->arguments[call->count++] = graph_object(builder->graph, linked->object);
        call_directly(builder, call, method);
    } else {
        uint32_t index = (uint32_t)constant_member_class_index(scope->file, (int)current_index(builder));
        Class *referenced = ask_class(builder->compilation, scope->method->holder, index);
        call_virtually(builder, call, referenced ? referenced : method->holder, method, true);
    }
}

void build_invoke(Builder *builder, Opcode opcode) {
    Scope *scope = builder->scope;
    Call call = pop_arguments(builder, opcode);
    scope->passed = call.arguments + has_receiver(opcode);
    const Answer *linked = opcode == OP_INVOKEDYNAMIC
                               ? ask_dynamic_call(builder->compilation, scope->method, (uint32_t)scope->bci)
                               : ask_call(builder->compilation, scope->method->holder, current_index(builder), opcode);
    if (linked)
        call_resolved(builder, &call, opcode, linked);
    else
        call_unresolved(builder, &call, opcode);
    finish_instruction(builder, &call.results, call.result_type);
}
