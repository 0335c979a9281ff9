// copies.c: Object.clone and System.arraycopy. What is small and of a known size becomes loads and stores, which cost
// less than a call and let escape analysis take both objects apart.
#include "compiler/builder/intrinsics.h"

#include "heap/access.h"

enum { MAX_CLONED_VALUES = 16, MAX_COPIED_ELEMENTS = 8 };

static bool is_at_most(const Instruction *count, int64_t limit) {
    return is_constant(count) && count->bits >= 0 && count->bits <= limit;
}

static Address element_after(Builder *builder, Instruction *array, Instruction *start, int distance, BasicType type) {
    return element_address(array, add_binary(builder, IR_ADD, start, int_constant(builder, distance)), type);
}

static void copy_elements(Builder *builder, Instruction *original, Instruction *clone, BasicType type) {
    for (int index = 0; index < clone->inputs[1]->bits; index++) {
        Instruction *at = int_constant(builder, index);
        add_store(builder, element_address(clone, at, type), add_load(builder, element_address(original, at, type)));
    }
}

// The library's classes may have fields that only the VM knows of.
static bool has_few_plain_fields(const Class *class) {
    int count = 0;
    for (; class != library.object; class = class->super) {
        if (class->loader->named == boot_loader) return false;
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (!field_is_static(field) && (field_is_volatile(field) || ++count > MAX_CLONED_VALUES)) return false;
    }
    return true;
}

static void copy_fields(Builder *builder, Instruction *original, Instruction *clone) {
    for (const Class *class = clone->class; class; class = class->super)
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (!field_is_static(field))
                add_store(builder, address_in(clone, class, field->offset, field->type),
                          add_load(builder, address_in(original, class, field->offset, field->type)));
}

static Instruction *clone_array(Builder *builder, Instruction *original, Class *class) {
    Instruction *length = add_array_length(builder, original);
    Instruction *clone = add_new_array(builder, add_class_of(builder, original), class->element_type, length);
    if (!(clone->flags & IS_EXACT)) clone->class = class;
    // The bytecode reads an array of booleans as bytes.
    BasicType type = class->element_type == TYPE_BOOLEAN ? TYPE_BYTE : class->element_type;
    if (builder->is_full && is_at_most(length, MAX_CLONED_VALUES))
        copy_elements(builder, original, clone, type);
    else
        add_leaf_call(builder, object_copy_contents, IR_VOID, INPUTS(original, clone),
                      is_primitive_array(class) ? WRITES_ONLY_PRIMITIVES : 0);
    return clone;
}

static Instruction *clone_instance(Builder *builder, Instruction *original, Class *class) {
    Instruction *clone = add_new_instance(builder, class);
    if (builder->is_full && has_few_plain_fields(class))
        copy_fields(builder, original, clone);
    else
        add_leaf_call(builder, object_copy_contents, IR_VOID, INPUTS(original, clone), 0);
    return clone;
}

bool build_clone(Builder *builder, Call *call) {
    Instruction *original = call->arguments[0];
    KnownType type = known_type(builder, original);
    Class *class = type.class;
    if (!class) return false;
    if (class_is_array(class))
        join(builder, &call->results, clone_array(builder, original, class));
    else if (class->is_cloneable && class->kind == KIND_INSTANCE && !class->has_finalizer &&
             (type.is_exact || has_no_subtypes(builder, class)))
        join(builder, &call->results, clone_instance(builder, original, class));
    else
        return false;
    return true;
}

static void require_elements(Builder *builder, Instruction *array, Instruction *start, int count) {
    guard(builder, test_of(array, IF_NOT_EQUAL, null_constant(builder)), TRAP_UNREACHED);
    if (!is_reachable(builder)) return;
    Instruction *length = add_array_length(builder, array);
    Instruction *last = add_binary(builder, IR_ADD, start, int_constant(builder, count - 1));
    guard(builder, test_of(start, IF_BELOW, length), TRAP_UNREACHED);
    guard(builder, test_of(last, IF_BELOW, length), TRAP_UNREACHED);
}

// All elements are read before any is written, so the ranges may overlap.
bool build_short_copy(Builder *builder, Call *call) {
    Instruction **arguments = call->arguments, *values[MAX_COPIED_ELEMENTS];
    const Class *class = known_type(builder, arguments[0]).class;
    if (!is_at_most(arguments[4], MAX_COPIED_ELEMENTS) || arguments[4]->bits == 0 || !is_primitive_array(class) ||
        class->element_type == TYPE_BOOLEAN || known_type(builder, arguments[2]).class != class ||
        has_trapped(builder, TRAP_UNREACHED))
        return false;
    int count = (int)arguments[4]->bits;
    require_elements(builder, arguments[0], arguments[1], count);
    require_elements(builder, arguments[2], arguments[3], count);
    for (int index = 0; index < count; index++)
        values[index] =
            add_load(builder, element_after(builder, arguments[0], arguments[1], index, class->element_type));
    for (int index = 0; index < count; index++)
        add_store(builder, element_after(builder, arguments[2], arguments[3], index, class->element_type),
                  values[index]);
    join(builder, &call->results, NULL);
    return true;
}
