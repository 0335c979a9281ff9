// linked_sites.c: the forms of instructions whose references are resolved when they first run (compiler/links.h).
#include "compiler/builder/builder.h"

#include "compiler/links.h"
#include "runtime/allocation.h"
#include "runtime/lookup.h"

// Instructions of one method that would fill their cells alike share them.
struct Link {
    Link *next;
    const Method *user;
    uint32_t reference;  // The opcode and the index in the pool; or the bci of an invokedynamic.
    Instruction *latest;
};

static uint32_t request_of(const Instruction *link) { return (uint32_t)link->inputs[0]->bits; }

// A site that has run once in an activation would find the same again.
static Instruction *add_link(Builder *builder, LinkKind kind) {
    const Scope *scope = builder->scope;
    Opcode opcode = current_opcode(builder);
    uint32_t reference = opcode == OP_INVOKEDYNAMIC ? (uint32_t)scope->bci : opcode << 16 | current_index(builder);
    Link **bucket = &builder->links[reference % COUNT_OF(builder->links)], *link = *bucket;
    while (link && (link->reference != reference || link->user != scope->method ||
                    requested_kind(request_of(link->latest)) != kind))
        link = link->next;
    if (link && (!is_reachable(builder) || block_dominates(link->latest->block, builder->path.block)))
        return link->latest;

    uint32_t request = link ? request_of(link->latest) : link_request(kind, builder->compilation->link_count);
    Instruction *value = add_safepoint(builder, IR_LINK, IR_LONG, INPUTS(int_constant(builder, request)));
    if (!is_reachable(builder)) return value;
    if (!link) {
        builder->compilation->link_count += link_cell_count(kind);
        link = ARENA_NEW(builder->arena, Link);
        *link = (Link){*bucket, scope->method, reference, NULL};
        *bucket = link;
    }
    return link->latest = value;
}

static Instruction *add_second_value(Builder *builder, const Instruction *link) {
    size_t offset = (requested_cell(request_of(link)) + 1) * sizeof(LowAddress);
    Instruction *cells = graph_symbol(builder->graph, TARGET_LINKS, builder->compilation);
    return add_load(builder, address_of(cells, offset, MEMORY_LOW_ADDRESS, ALIAS_VM));
}

static Instruction *add_root_load(Builder *builder, Instruction *root) {
    return add_load(builder, address_of(root, 0, MEMORY_ROOT, ALIAS_VM));
}

// ---- Constants and fields

Instruction *add_linked_constant(Builder *builder) { return add_root_load(builder, add_link(builder, LINK_CONSTANT)); }

void access_linked_field(Builder *builder, Instruction *object, Instruction *value) {
    const Scope *scope = builder->scope;
    BasicType type = basic_type_of(*constant_member_descriptor(scope->file, (int)current_index(builder)));
    const Field *likely = guess_field(scope->method, current_index(builder), current_opcode(builder));
    bool is_plain = likely && is_plain_field(likely);
    Instruction *offset;
    if (object) {
        offset = add_link(builder, is_plain ? LINK_PLAIN_FIELD : LINK_FIELD);
        check_not_null(builder, object);
    } else {
        Instruction *root = add_link(builder, is_plain ? LINK_PLAIN_STATIC_FIELD : LINK_STATIC_FIELD);
        offset = add_second_value(builder, root);
        object = add_root_load(builder, root);
        object->flags |= IS_NON_NULL;
    }

    Address address = address_of(object, 0, memory_type_of(type), ALIAS_ANY);
    address.index = offset;
    if (value) {
        add_store(builder, address, narrow(builder, value, type));
    } else {
        Instruction *loaded = add_load(builder, address);
        push(builder, is_plain ? loaded : add_keep_alive(builder, loaded));
    }
    if (!is_plain) add_fence(builder, value ? FENCE_FULL : FENCE_ACQUIRE);
}

// ---- Classes

Instruction *add_linked_class(Builder *builder) {
    Opcode opcode = current_opcode(builder);
    if (opcode == OP_ANEWARRAY) return add_link(builder, LINK_ARRAY_CLASS);
    const Class *likely = guess_class(builder->scope->method->holder, current_index(builder));
    bool is_in_display = opcode != OP_MULTIANEWARRAY && likely && likely->depth < DISPLAY_SIZE;
    return add_link(builder, is_in_display ? LINK_CLASS_AT_DEPTH + likely->depth : LINK_CLASS);
}

int known_depth(const Instruction *class) {
    if (symbol_class(class)) return symbol_class(class)->depth;
    LinkKind kind = class->operation == IR_LINK ? requested_kind(request_of(class)) : LINK_CLASS;
    return kind >= LINK_CLASS_AT_DEPTH ? (int)(kind - LINK_CLASS_AT_DEPTH) : NOT_IN_DISPLAY;
}

// The passes of full code take an allocation's class to be known.
Instruction *add_linked_instance(Builder *builder) {
    Inputs class = INPUTS(add_link(builder, LINK_NEW));
    Instruction *object = builder->is_full ? add_runtime_call(builder, new_object, IR_REFERENCE, class)
                                           : add_safepoint(builder, IR_NEW_INSTANCE, IR_REFERENCE, class);
    object->flags |= IS_NON_NULL;
    return object;
}

// ---- Calls

static bool may_be_polymorphic(const ClassFile *file, int index) {
    const char *class = constant_member_class_name(file, index), *name = constant_member_name(file, index);
    return strcmp(class, "java/lang/invoke/VarHandle") == 0 ||
           (strcmp(class, "java/lang/invoke/MethodHandle") == 0 &&
            (strcmp(name, "invoke") == 0 || strcmp(name, "invokeExact") == 0));
}

static LinkKind likely_kind_of_call(const Builder *builder, Opcode opcode) {
    const Scope *scope = builder->scope;
    if (opcode == OP_INVOKEDYNAMIC) return LINK_INVOKER_CALL;
    if (opcode == OP_INVOKESTATIC || opcode == OP_INVOKESPECIAL) return LINK_DIRECT_CALL;
    int index = (int)current_index(builder);
    const Method *likely = guess_call(scope->method->holder, (uint32_t)index, opcode);
    if (!likely) return may_be_polymorphic(scope->file, index) ? LINK_INVOKER_CALL : LINK_VIRTUAL_CALL;
    uint32_t class_index = (uint32_t)constant_member_class_index(scope->file, index);
    return link_kind_of_call(opcode, guess_class(scope->method->holder, class_index), likely);
}

static Instruction *select_linked(Builder *builder, Instruction *receiver, Instruction *link) {
    LinkKind kind = requested_kind(request_of(link));
    if (kind == LINK_DIRECT_CALL || kind == LINK_INVOKER_CALL) return link;
    add_class_profile(builder, receiver);
    Instruction *class = add_class_of(builder, receiver);
    if (kind == LINK_VTABLE_CALL)
        return add_load(builder, (Address){class, link, {.type = MEMORY_LOW_ADDRESS, .alias = ALIAS_IMMUTABLE}});
    if (kind == LINK_INTERFACE_CALL)
        return add_safepoint(builder, IR_FIND_INTERFACE_METHOD, IR_LONG, INPUTS(class, link));
    if (current_opcode(builder) == OP_INVOKEINTERFACE)
        check_receiver(builder, receiver, add_second_value(builder, link), throw_not_implementing);
    return add_dynamic_selection(builder, receiver, link);
}

// A method ignores an argument too many, so an invoker always gets an appendix.
Instruction *add_linked_callee(Builder *builder, Call *call, Opcode opcode) {
    const Scope *scope = builder->scope;
    LinkKind kind = likely_kind_of_call(builder, opcode);
    Instruction *link = add_link(builder, kind);
    if (kind == LINK_INVOKER_CALL)
        call->arguments[call->count++] = add_root_load(builder, add_second_value(builder, link));
    if (opcode == OP_INVOKESTATIC || opcode == OP_INVOKEDYNAMIC) return link;

    Instruction *receiver = call->arguments[0];
    check_not_null(builder, receiver);
    if (opcode == OP_INVOKESPECIAL && class_is_interface(scope->method->holder) &&
        strcmp(constant_member_name(scope->file, (int)current_index(builder)), "<init>") != 0)
        check_receiver(builder, receiver, class_symbol(builder, scope->method->holder), throw_foreign_receiver);
    return select_linked(builder, receiver, link);
}
