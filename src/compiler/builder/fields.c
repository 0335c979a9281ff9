// fields.c: constants, and accesses to fields.
#include "compiler/builder/builder.h"

#include "base/text.h"
#include "compiler/helpers.h"

Instruction *constant_from(Builder *builder, const Answer *answer, BasicType type) {
    return type == TYPE_REFERENCE ? object_or_null(builder, answer->object)
                                  : graph_constant(builder->graph, ir_type_of(type), answer->bits);
}

static Instruction *load_unresolved_constant(Builder *builder, IrType type) {
    if (type == IR_REFERENCE) return add_linked_constant(builder);
    const Scope *scope = builder->scope;
    IrType bits_type = type == IR_FLOAT ? IR_INT : type == IR_DOUBLE ? IR_LONG : type;
    Instruction *bits =
        add_runtime_call(builder, helper_load_constant, bits_type,
                         INPUTS(method_symbol(builder, scope->method), int_constant(builder, scope->bci)));
    return is_floating(type) ? add_unary(builder, IR_REINTERPRET, type, bits) : bits;
}

const Field *value_field(const Class *box) {
    const Field *field = box->fields;
    while (field_is_static(field)) field++;
    return field;
}

// NULL if the entry is not resolved.
static Instruction *resolved_constant(Builder *builder, uint32_t index, BasicType type) {
    const ClassFile *file = builder->scope->file;
    Class *holder = builder->scope->method->holder;
    switch (constant_tag(file, (int)index)) {
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: return graph_constant(builder->graph, ir_type_of(type), constant_integer(file, (int)index));
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: return graph_constant(builder->graph, ir_type_of(type), constant_long(file, (int)index));
    case CONSTANT_CLASS: {
        Class *class = ask_class(builder->compilation, holder, index);
        return class ? add_mirror_of(builder, class_symbol(builder, class)) : NULL;
    }
    default: {
        const Answer *answer = ask_constant(builder->compilation, holder, index);
        if (answer && type != TYPE_REFERENCE) {
            const Field *boxed = value_field(answer->object->class);
            answer = ask_value(builder->compilation, answer->object, boxed->offset, boxed->type, false);
        }
        return answer ? constant_from(builder, answer, type) : NULL;
    }
    }
}

void build_constant(Builder *builder) {
    uint32_t index = current_index(builder);
    BasicType type = constant_loadable_type(builder->scope->file, (int)index);
    Instruction *value = resolved_constant(builder, index, type);
    if (!value && !needs_unresolved_form(builder)) return;
    push(builder, value ? value : load_unresolved_constant(builder, ir_type_of(type)));
}

static bool is_library_class(const Class *class) { return class->loader->named == boot_loader; }

// Whether nothing, not even reflection, changes the field once its object or class is initialized.
static bool is_trusted(const Field *field) {
    static const char *const trusted_prefixes[] = {"java/lang/invoke/",     "sun/invoke/",
                                                   "java/lang/String",      "java/lang/Enum",
                                                   "java/lang/Integer",     "java/lang/Long",
                                                   "java/lang/Short",       "java/lang/Byte",
                                                   "java/lang/Character",   "java/lang/Boolean",
                                                   "java/lang/Float",       "java/lang/Double",
                                                   "java/util/Optional",    "java/util/concurrent/atomic/Atomic",
                                                   "jdk/internal/foreign/", "jdk/internal/reflect/"};
    const Class *holder = field_holder(field);
    if (!field_is_final(field)) return false;
    // System.setOut and its kin change static finals, and a call site's target is final only in name.
    if (holder == library.system || holder == library.call_site) return false;
    if (field_is_trusted_final(field) || holder == library.class) return true;
    for (size_t index = 0; is_library_class(holder) && index < COUNT_OF(trusted_prefixes); index++)
        if (starts_with(holder->name, trusted_prefixes[index])) return true;
    return false;
}

static bool is_field(const Field *field, const Class *holder, uint32_t offset) {
    return field_holder(field) == holder && field->offset == offset && !field_is_static(field);
}

// NULL if the value is not constant. A program's object may be known before its constructor has finished.
static Instruction *fold_field(Builder *builder, KnownObject *object, const Field *field) {
    Compilation *compilation = builder->compilation;
    if (is_field(field, library.call_site, OFFSET_OF(call_site, target)) && builder->is_full) {
        KnownObject *target = assume_call_site_target(compilation, object);
        return target ? graph_object(builder->graph, target) : NULL;
    }
    bool is_final = is_trusted(field);
    if (!is_final && !(field->is_stable && builder->is_full)) return NULL;
    if (field_is_static(field) && !ask_is_initialized(compilation, field_holder(field))) return NULL;
    bool is_settled = is_final && (field_is_static(field) || is_library_class(field_holder(field)));
    const Answer *answer = ask_value(compilation, object, field->offset, field->type, !is_settled);
    if (!answer) return NULL;
    if (answer->object && field->is_stable)
        answer->object->stable_dimensions = (uint8_t)strspn(field_descriptor(field), "[");
    return constant_from(builder, answer, field->type);
}

static bool is_referent(const Field *field) {
    return is_field(field, library.reference, OFFSET_OF(reference, referent));
}

static Address field_address(Instruction *object, const Field *field) {
    // The collector clears a referent behind the code's back.
    if (field_is_volatile(field) || is_referent(field))
        return address_of(object, field->offset, memory_type_of(field->type), ALIAS_ANY);
    return address_in(object, field_holder(field), field->offset, field->type);
}

// A constructor may read its own fields before it assigns them.
static bool is_in_constructor(const Builder *builder) {
    for (const Scope *scope = builder->scope; scope; scope = scope->caller)
        if (method_is_constructor(scope->method)) return true;
    return false;
}

static bool is_final_instance_field(const Builder *builder, const Field *field) {
    return builder->is_full && field_is_final(field) && !field_is_static(field) &&
           field_holder(field) != library.call_site;
}

// The library's classes are closed to reflection, so what their constructors have stored is there to stay. A program's
// may be changed. It is still worth a bet that an object is there, because knowing it lets calls on it be inlined.
static Instruction *load_final_field(Builder *builder, const Field *field, Address address) {
    Instruction *earlier = final_value(builder, address);
    if (earlier && (is_trusted(field) || is_library_class(field_holder(field)))) return earlier;
    Instruction *value = add_load(builder, address);
    if (earlier && (earlier->flags & IS_EXACT) && !has_trapped(builder, TRAP_CLASS_GUESS)) {
        guard(builder, test_of(value, IF_EQUAL, earlier), TRAP_CLASS_GUESS);
        return earlier;
    }
    if (!is_allocation(address.base) && is_trusted(field) && !is_in_constructor(builder)) {
        if (is_latest(builder, value)) value->flags |= IS_FINAL_FIELD;
        remember_final_value(builder, address, value);
    }
    return value;
}

Instruction *load_field(Builder *builder, Instruction *object, const Field *field) {
    if (object->operation == IR_BOX && object->class == field_holder(field)) return object->inputs[1];
    bool is_known =
        object->operation == IR_OBJECT && (field_is_static(field) || is_subtype(object->class, field_holder(field)));
    Instruction *value = is_known && is_reachable(builder) ? fold_field(builder, object->object, field) : NULL;
    if (value) return value;

    Address address = field_address(object, field);
    value = is_final_instance_field(builder, field) ? load_final_field(builder, field, address)
                                                    : add_load(builder, address);
    if (is_latest(builder, value) && value->type == IR_REFERENCE)
        set_declared_type(builder, value, field_holder(field), field_info(field)->descriptor_index,
                          field_descriptor(field));
    if (field_is_volatile(field)) add_fence(builder, FENCE_ACQUIRE);
    return is_referent(field) ? add_keep_alive(builder, value) : value;
}

static void store_field(Builder *builder, Instruction *object, const Field *field, Instruction *value) {
    Address address = field_address(object, field);
    value = narrow(builder, value, field->type);
    if (field_is_volatile(field) && is_unpublished(builder, object)) {
        add_store(builder, address_in(object, field_holder(field), field->offset, field->type), value);
    } else if (field_is_volatile(field)) {
        add_fence(builder, FENCE_RELEASE);
        add_store(builder, address, value);
        add_fence(builder, FENCE_FULL);
    } else {
        add_store(builder, address, value);
        if (is_allocation(object) && is_final_instance_field(builder, field))
            remember_final_value(builder, address, value);
    }
}

void build_field_access(Builder *builder, Opcode opcode) {
    Instruction *value = opcode == OP_PUTFIELD || opcode == OP_PUTSTATIC ? pop(builder) : NULL;
    Instruction *object = opcode == OP_GETFIELD || opcode == OP_PUTFIELD ? pop(builder) : NULL;
    const Field *field = ask_field(builder->compilation, builder->scope->method, current_index(builder), opcode);
    if (!field) {
        if (needs_unresolved_form(builder)) access_linked_field(builder, object, value);
        return;
    }
    if (object) {
        check_not_null(builder, object);
    } else {
        ensure_initialized(builder, field_holder(field));
        object = add_mirror_of(builder, class_symbol(builder, field_holder(field)));
    }
    if (value)
        store_field(builder, object, field, value);
    else
        push(builder, load_field(builder, object, field));
}
