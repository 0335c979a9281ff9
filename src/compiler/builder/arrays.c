// arrays.c: array elements, and the allocation of arrays and instances.
#include "compiler/builder/intrinsics.h"

#include "compiler/helpers.h"
#include "compiler/throwers.h"

static void check_element(Builder *builder, Instruction *array, Instruction *index) {
    check_not_null(builder, array);
    Instruction *length = add_array_length(builder, array);
    check(builder, test_of(index, IF_BELOW, length), TRAP_RANGE_CHECK, throw_hot_array_index, INPUTS(index, length));
}

static Instruction *fold_stable_element(Builder *builder, const Address *address, BasicType type) {
    KnownObject *array = address->base->operation == IR_OBJECT ? address->base->object : NULL;
    if (!array || !array->stable_dimensions || address->index || !is_reachable(builder)) return NULL;
    const Answer *answer = ask_value(builder->compilation, array, (uint32_t)address->access.offset, type, true);
    if (answer && answer->object) answer->object->stable_dimensions |= array->stable_dimensions - 1;
    return answer ? constant_from(builder, answer, type) : NULL;
}

void build_array_load(Builder *builder, BasicType type) {
    Instruction *index = pop(builder), *array = pop(builder);
    check_element(builder, array, index);
    Address address = element_address(array, index, type);
    Instruction *value = fold_stable_element(builder, &address, type);
    if (!value) value = add_load(builder, address);
    if (type == TYPE_REFERENCE && is_latest(builder, value)) {
        const Class *class = known_type(builder, array).class;
        set_declared_class(value, class ? class->component_type : NULL);
    }
    push(builder, value);
}

// A bastore keeps one bit for a boolean array, and eight for a byte array.
static Instruction *narrow_for_array(Builder *builder, Instruction *array, Instruction *value) {
    Range range = range_of(value);
    const Class *class = known_type(builder, array).class;
    if (class && class_is_array(class)) return narrow(builder, value, class->element_type);
    if (range.low >= 0 && range.high <= 1) return value;
    Instruction *bytes = class_symbol(builder, library.primitive_arrays[TYPE_BYTE]);
    Test holds_bytes = test_of(add_class_of(builder, array), IF_EQUAL, bytes);
    if (!has_trapped(builder, TRAP_CLASS_GUESS)) guard(builder, holds_bytes, TRAP_CLASS_GUESS);
    return add_select(builder, holds_bytes, narrow(builder, value, TYPE_BYTE), narrow(builder, value, TYPE_BOOLEAN));
}

static bool is_element_of(const Instruction *value, const Instruction *array) {
    return value->operation == IR_LOAD && value->inputs[0] == array;
}

static Instruction *component_type_of(Builder *builder, Instruction *array) {
    KnownType type = known_type(builder, array);
    if (!type.is_exact) {
        SeenClasses seen = seen_classes(builder, array);
        Class *guess =
            seen.is_complete && seen.count == 1 ? adopt_profiled_class(builder->compilation, seen.classes[0]) : NULL;
        if (guess)
            guard(builder, test_of(add_class_of(builder, array), IF_EQUAL, class_symbol(builder, guess)), seen.reason);
        else if (type.class && class_is_array(type.class) && has_no_subtypes(builder, type.class))
            return class_symbol(builder, type.class->component_type);
    }
    Instruction *class = add_class_of(builder, array);
    if (symbol_class(class) && symbol_class(class)->component_type)
        return class_symbol(builder, symbol_class(class)->component_type);
    return add_metadata_load(builder, class, offsetof(Class, component_type), MEMORY_LONG);
}

static void check_storable(Builder *builder, Instruction *array, Instruction *value) {
    if (is_constant(value) || is_element_of(value, array)) return;
    add_class_profile(builder, array);
    Instruction *component = component_type_of(builder, array);
    if (symbol_class(component) && is_known_instance(builder, value, symbol_class(component)) == ALWAYS) return;
    Join storable = {0};
    join_if(builder, test_of(value, IF_EQUAL, null_constant(builder)), 0.1f, &storable, NULL);
    check(builder, instance_test(builder, value, component), TRAP_CAST, throw_hot_array_store,
          INPUTS(add_class_of(builder, value)));
    join(builder, &storable, NULL);
    merge(builder, &storable, IR_VOID);
}

void build_array_store(Builder *builder, BasicType type) {
    Instruction *value = pop(builder), *index = pop(builder), *array = pop(builder);
    check_element(builder, array, index);
    if (type == TYPE_REFERENCE) check_storable(builder, array, value);
    value = type == TYPE_BYTE ? narrow_for_array(builder, array, value) : narrow(builder, value, type);
    add_store(builder, element_address(array, index, type), value);
}

Instruction *add_new_instance(Builder *builder, Class *class) {
    Instruction *object = add_safepoint(builder, IR_NEW_INSTANCE, IR_REFERENCE, INPUTS(class_symbol(builder, class)));
    object->index = class->instance_size;
    set_type(object, (KnownType){class, true, true});
    remember_allocation(builder, object);
    return object;
}

Instruction *add_new_array(Builder *builder, Instruction *class, BasicType element_type, Instruction *length) {
    Instruction *array = add_safepoint(builder, IR_NEW_ARRAY, IR_REFERENCE, INPUTS(class, length));
    array->access = element_address(array, array, element_type).access;
    set_type(array,
             (KnownType){symbol_class(class) ? symbol_class(class) : library.object_array, symbol_class(class), true});
    remember_allocation(builder, array);
    return array;
}

static Instruction *allocate_instance(Builder *builder) {
    Class *class = ask_class(builder->compilation, builder->scope->method->holder, current_index(builder));
    if (class && !class_is_abstract(class) && !class_is_interface(class) && class != library.class) {
        ensure_initialized(builder, class);
        return add_new_instance(builder, class);
    }
    needs_unresolved_form(builder);
    return add_linked_instance(builder);
}

static Instruction *class_of_new_array(Builder *builder, Opcode opcode) {
    Class *class = ask_class(builder->compilation, builder->scope->method->holder, current_index(builder));
    if (class && opcode == OP_ANEWARRAY) class = ask_array_class(builder->compilation, class);
    if (class) return class_symbol(builder, class);
    needs_unresolved_form(builder);
    return add_linked_class(builder);
}

static Instruction *pop_length(Builder *builder) {
    Instruction *length = pop(builder);
    check(builder, test_of(length, IF_GREATER_OR_EQUAL, int_constant(builder, 0)), TRAP_RANGE_CHECK,
          helper_throw_negative_size, INPUTS(length));
    return length;
}

static Instruction *allocate_array(Builder *builder, Instruction *class, BasicType element_type) {
    return add_new_array(builder, class, element_type, roomier_length(builder, pop_length(builder)));
}

static bool is_small_matrix(const Builder *builder, const Instruction *class, int dimensions) {
    enum { MAX_ROWS = 8 };
    if (!builder->is_full || dimensions != 2 || !symbol_class(class)) return false;
    const Instruction *rows = builder->scope->stack[builder->scope->stack_count - 2];
    return is_constant(rows) && rows->bits > 0 && rows->bits <= MAX_ROWS;
}

static Instruction *allocate_small_matrix(Builder *builder, Instruction *class) {
    Instruction *columns = pop_length(builder), *rows = pop(builder);
    Class *row_class = symbol_class(class)->component_type;
    Instruction *matrix = add_new_array(builder, class, TYPE_REFERENCE, rows);
    for (int row = 0; row < rows->bits; row++)
        add_store(builder, element_address(matrix, int_constant(builder, row), TYPE_REFERENCE),
                  add_new_array(builder, class_symbol(builder, row_class), row_class->element_type, columns));
    return matrix;
}

static Instruction *allocate_multiarray(Builder *builder, Instruction *class, int dimensions) {
    if (is_small_matrix(builder, class, dimensions)) return allocate_small_matrix(builder, class);
    Instruction *ints = class_symbol(builder, library.primitive_arrays[TYPE_INT]);
    Instruction *counts = add_new_array(builder, ints, TYPE_INT, int_constant(builder, dimensions));
    while (dimensions-- > 0)
        add_store(builder, element_address(counts, int_constant(builder, dimensions), TYPE_INT), pop(builder));
    Instruction *array = add_runtime_call(builder, helper_new_multiarray, IR_REFERENCE, INPUTS(class, counts));
    set_type(array, (KnownType){symbol_class(class), symbol_class(class), true});
    return array;
}

void build_allocation(Builder *builder, Opcode opcode) {
    const uint8_t *code = builder->scope->code + builder->scope->bci;
    switch (opcode) {
    case OP_NEW: push(builder, allocate_instance(builder)); break;
    case OP_NEWARRAY:
        push(builder, allocate_array(builder, class_symbol(builder, library.primitive_arrays[code[1]]), code[1]));
        break;
    case OP_ANEWARRAY:
        push(builder, allocate_array(builder, class_of_new_array(builder, opcode), TYPE_REFERENCE));
        break;
    default: push(builder, allocate_multiarray(builder, class_of_new_array(builder, opcode), code[3]));
    }
}
