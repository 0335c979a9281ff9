// copies.c: Object.clone, System.arraycopy and Arrays.copyOf. What is small and of a known size becomes loads and
// stores, which let escape analysis take both objects apart.
#include "compiler/builder/intrinsics.h"

#include "compiler/leaves/leaves.h"
#include "heap/access.h"

enum { MAX_CLONED_VALUES = 16, MAX_COPIED_ELEMENTS = 8 };

static bool is_at_most(const Instruction *count, int64_t limit) {
    return is_constant(count) && count->bits >= 0 && count->bits <= limit;
}

static Address element_after(Builder *builder, Instruction *array, Instruction *start, int distance, BasicType type) {
    return element_address(array, add_binary(builder, IR_ADD, start, int_constant(builder, distance)), type);
}

// The bytecode reads an array of booleans as bytes.
static BasicType type_of_elements(BasicType type) { return type == TYPE_BOOLEAN ? TYPE_BYTE : type; }

// All elements are read before any is written, so the ranges may overlap.
static void copy_one_by_one(Builder *builder, Inputs inputs, BasicType type) {
    Instruction *const *arguments = inputs.values, *values[MAX_CLONED_VALUES];
    int count = (int)arguments[4]->bits;
    for (int index = 0; index < count; index++)
        values[index] = add_load(builder, element_after(builder, arguments[0], arguments[1], index, type));
    for (int index = 0; index < count; index++)
        add_store(builder, element_after(builder, arguments[2], arguments[3], index, type), values[index]);
}

// The inputs are those of System.arraycopy, and have passed its checks. References are copied with their barriers,
// until the pass that removes barriers shows that they need none.
static void copy_elements(Builder *builder, Inputs inputs, BasicType type, int max_single_elements) {
    type = type_of_elements(type);
    bool is_constant_text = type == TYPE_BYTE && inputs.values[0]->operation == IR_OBJECT;
    if (builder->is_full && is_at_most(inputs.values[4], max_single_elements) && !is_constant_text)
        copy_one_by_one(builder, inputs, type);
    else if (type == TYPE_REFERENCE)
        add_leaf_call(builder, array_copy_references, IR_VOID, inputs, 0);
    else
        add_copy(builder, inputs, type);
}

// ---- Cloning ----

static bool has_added_fields(const Class *class) {
    for (size_t index = 0; index < library_added_field_count; index++)
        if (*library_added_fields[index].class == class) return true;
    return false;
}

static bool has_few_plain_fields(const Class *class) {
    int count = 0;
    for (; class != library.object; class = class->super) {
        if (has_added_fields(class)) return false;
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
    Instruction *zero = int_constant(builder, 0);
    copy_elements(builder, INPUTS(original, zero, clone, zero, length), class->element_type, MAX_CLONED_VALUES);
    return clone;
}

static bool can_clone_by_fields(Builder *builder, KnownType type) {
    Class *class = type.class;
    return builder->is_full && class && class->is_cloneable && class->kind == KIND_INSTANCE && !class->has_finalizer &&
           has_few_plain_fields(class) && (type.is_exact || has_no_subtypes(builder, class));
}

// The call is one of its own, since that of the site may already hold what other receivers' overrides return.
static Instruction *clone_in_leaf(Builder *builder, Instruction *original, Method *method) {
    Call call = {.arguments = &original, .count = 1, .result_type = IR_REFERENCE};
    // It is no mere reader, as two calls must give two objects.
    Instruction *clone = add_leaf_call(builder, leaf_clone, IR_REFERENCE, INPUTS(add_thread(builder), original), 0);
    Path failed = split(builder, test_of(clone, IF_EQUAL, null_constant(builder)), 0.002f);
    join(builder, &call.results, clone);
    resume(builder, failed);
    call_without_inlining(builder, &call, method);
    return merge(builder, &call.results, IR_REFERENCE);
}

bool build_clone(Builder *builder, Call *call, Method *method) {
    Instruction *original = call->arguments[0], *clone;
    KnownType type = known_type(builder, original);
    if (type.class && class_is_array(type.class)) {
        clone = clone_array(builder, original, type.class);
    } else if (can_clone_by_fields(builder, type)) {
        clone = add_new_instance(builder, type.class);
        copy_fields(builder, original, clone);
    } else {
        clone = clone_in_leaf(builder, original, method);
        refine(builder, clone, type);
    }
    join(builder, &call->results, clone);
    return true;
}

// ---- Copying ----

Instruction *add_copy_of_range(Builder *builder, Instruction *original, Instruction *start, Instruction *end,
                               Instruction *class, BasicType type) {
    Instruction *last = add_extremum(builder, IF_LESS, end, add_array_length(builder, original));
    Instruction *count = add_binary(builder, IR_SUBTRACT, last, start);
    Instruction *copy = add_new_array(builder, class, type, add_binary(builder, IR_SUBTRACT, end, start));
    copy_elements(builder, INPUTS(original, start, copy, int_constant(builder, 0), count), type, MAX_COPIED_ELEMENTS);
    return copy;
}

// The method's leaf remains for a call that loses this bet.
static void expect(Builder *builder, Instruction *left, Relation relation, Instruction *right) {
    guard(builder, test_of(left, relation, right), TRAP_UNREACHED);
}

static void expect_range(Builder *builder, Instruction *array, Class *class, Instruction *start, Instruction *count) {
    expect(builder, array, IF_NOT_EQUAL, null_constant(builder));
    if (is_primitive_array(class) && known_type(builder, array).class != class && is_reachable(builder))
        expect(builder, add_class_of(builder, array), IF_EQUAL, class_symbol(builder, class));
    if (!is_reachable(builder)) return;
    Instruction *length = add_array_length(builder, array);
    if (is_constant(count) && count->bits > 0) {
        // These are the usual checks of an index, which loops can do without.
        expect(builder, start, IF_BELOW, length);
        expect(builder, add_binary(builder, IR_ADD, start, int_constant(builder, count->bits - 1)), IF_BELOW, length);
    } else {
        expect(builder, start, IF_BELOW_OR_EQUAL, length);
        expect(builder, count, IF_BELOW_OR_EQUAL, add_binary(builder, IR_SUBTRACT, length, start));
    }
}

// The class that both arrays are likely to have if they hold primitives, or else that of a new destination which can
// take any element of the source; or NULL.
static Class *class_for_copy(const Builder *builder, const Instruction *source, const Instruction *destination) {
    Class *from = known_type(builder, source).class, *to = known_type(builder, destination).class;
    if (is_primitive_array(from) || is_primitive_array(to)) return is_primitive_array(from) ? from : to;
    bool is_new = destination->operation == IR_NEW_ARRAY && (destination->flags & IS_EXACT);
    return is_new && from && class_is_array(from) && is_subtype(from, to) ? to : NULL;
}

bool build_array_copy(Builder *builder, Call *call) {
    Instruction **arguments = call->arguments;
    Class *class = class_for_copy(builder, arguments[0], arguments[2]);
    if (!class || has_trapped(builder, TRAP_UNREACHED)) return false;
    expect_range(builder, arguments[0], class, arguments[1], arguments[4]);
    expect_range(builder, arguments[2], class, arguments[3], arguments[4]);
    if (is_reachable(builder))
        copy_elements(builder, (Inputs){arguments, call->count}, class->element_type, MAX_COPIED_ELEMENTS);
    join(builder, &call->results, NULL);
    return true;
}
