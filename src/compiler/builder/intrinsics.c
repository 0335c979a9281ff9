// intrinsics.c: library methods written as IR.
//
// An intrinsic handles the common case. For the rest it deoptimizes, after which the call site does without it, or it
// makes an ordinary call.
#include "compiler/builder/intrinsics.h"

#include "compiler/helpers.h"
#include "thread/thread.h"

static Instruction *if_supported(Builder *builder, Operation operation, IrType type, Inputs inputs, uint32_t index) {
    if (!machine_supports(operation)) return NULL;
    Instruction *instruction = make(builder, operation, type, inputs);
    instruction->index = index;
    return append_shared(builder, instruction);
}

static Instruction *add_exact_product(Builder *builder, Instruction *left, Instruction *right) {
    Instruction *product = add_binary(builder, IR_MULTIPLY, left, right);
    Instruction *sign = add_binary(builder, IR_SHIFT_RIGHT, product, int_constant(builder, 63));
    require(builder, add_binary(builder, IR_MULTIPLY_HIGH, left, right), IF_EQUAL, sign);
    return product;
}

// Without branches, whose profile all callers would share. A test of the result folds into one comparison. Floats are
// taken to differ, since -0.0 and NaN have an order of their own.
static Instruction *add_order(Builder *builder, Instruction *left, Instruction *right) {
    bool is_float = is_floating(left->type);
    if (is_float) require(builder, left, IF_NOT_EQUAL, right);
    Instruction *rest = is_float ? int_constant(builder, 1) : add_truth(builder, test_of(left, IF_GREATER, right));
    return add_select(builder, test_of(left, IF_LESS, right), int_constant(builder, -1), rest);
}

static bool is_two(const Instruction *value) {
    return value->operation == IR_CONSTANT && (Value){.j = value->bits}.d == 2;
}

// NULL if the method is none of these.
static Instruction *numeric_intrinsic(Builder *builder, const Call *call, Intrinsic intrinsic) {
    Inputs all = {call->arguments, call->count};
    Instruction *first = call->arguments[0], *second = call->count > 1 ? call->arguments[1] : NULL;
    IrType type = call->result_type;
    switch (intrinsic) {
    case INTRINSIC_MATH_SQRT:
    case INTRINSIC_STRICT_MATH_SQRT: return add_unary(builder, IR_SQUARE_ROOT, type, first);
    case INTRINSIC_ABS_FLOAT:
    case INTRINSIC_ABS_DOUBLE: return add_unary(builder, IR_ABSOLUTE, type, first);
    case INTRINSIC_ABS_INT:
    case INTRINSIC_ABS_LONG:
        return add_select(builder, test_of(first, IF_LESS, graph_constant(builder->graph, type, 0)),
                          add_unary(builder, IR_NEGATE, type, first), first);
    case INTRINSIC_MIN_INT:
    case INTRINSIC_MIN_LONG: return add_extremum(builder, IF_LESS, first, second);
    case INTRINSIC_MAX_INT:
    case INTRINSIC_MAX_LONG: return add_extremum(builder, IF_GREATER, first, second);
    case INTRINSIC_INTEGER_COMPARE ... INTRINSIC_DOUBLE_COMPARE: return add_order(builder, first, second);
    case INTRINSIC_MIN_FLOAT:
    case INTRINSIC_MIN_DOUBLE: return if_supported(builder, IR_FLOAT_MINIMUM, type, all, 0);
    case INTRINSIC_MAX_FLOAT:
    case INTRINSIC_MAX_DOUBLE: return if_supported(builder, IR_FLOAT_MAXIMUM, type, all, 0);
    case INTRINSIC_FLOOR: return if_supported(builder, IR_ROUND, type, all, ROUND_DOWN);
    case INTRINSIC_CEIL: return if_supported(builder, IR_ROUND, type, all, ROUND_UP);
    case INTRINSIC_RINT: return if_supported(builder, IR_ROUND, type, all, ROUND_TO_EVEN);
    case INTRINSIC_FMA_FLOAT:
    case INTRINSIC_FMA_DOUBLE: return if_supported(builder, IR_FUSED_MULTIPLY_ADD, type, all, 0);
    case INTRINSIC_MULTIPLY_HIGH: return add_binary(builder, IR_MULTIPLY_HIGH, first, second);
    case INTRINSIC_MULTIPLY_EXACT_LONG: return add_exact_product(builder, first, second);
    case INTRINSIC_MATH_POW: return is_two(second) ? add_binary(builder, IR_MULTIPLY, first, first) : NULL;
    case INTRINSIC_FLOAT_TO_RAW_INT_BITS:
    case INTRINSIC_INT_BITS_TO_FLOAT:
    case INTRINSIC_DOUBLE_TO_RAW_LONG_BITS:
    case INTRINSIC_LONG_BITS_TO_DOUBLE: return add_unary(builder, IR_REINTERPRET, type, first);
    case INTRINSIC_INTEGER_BIT_COUNT:
    case INTRINSIC_LONG_BIT_COUNT: return if_supported(builder, IR_COUNT_ONES, type, all, 0);
    case INTRINSIC_INTEGER_LEADING_ZEROS:
    case INTRINSIC_LONG_LEADING_ZEROS: return if_supported(builder, IR_COUNT_LEADING_ZEROS, type, all, 0);
    case INTRINSIC_INTEGER_TRAILING_ZEROS:
    case INTRINSIC_LONG_TRAILING_ZEROS: return if_supported(builder, IR_COUNT_TRAILING_ZEROS, type, all, 0);
    case INTRINSIC_INTEGER_REVERSE_BYTES:
    case INTRINSIC_LONG_REVERSE_BYTES: return add_unary(builder, IR_REVERSE_BYTES, type, first);
    case INTRINSIC_SHORT_REVERSE_BYTES:
    case INTRINSIC_CHAR_REVERSE_BYTES:
        return add_binary(builder,
                          intrinsic == INTRINSIC_SHORT_REVERSE_BYTES ? IR_SHIFT_RIGHT : IR_SHIFT_RIGHT_UNSIGNED,
                          add_unary(builder, IR_REVERSE_BYTES, type, first), int_constant(builder, 16));
    case INTRINSIC_INTEGER_ROTATE_LEFT:
    case INTRINSIC_LONG_ROTATE_LEFT: return add_binary(builder, IR_ROTATE_LEFT, first, second);
    case INTRINSIC_INTEGER_ROTATE_RIGHT:
    case INTRINSIC_LONG_ROTATE_RIGHT:
        return add_binary(builder, IR_ROTATE_LEFT, first, add_unary(builder, IR_NEGATE, IR_INT, second));
    default: return NULL;
    }
}

// ---- Objects and classes ----

static Instruction *required_class(Builder *builder, Instruction *mirror) {
    require(builder, mirror, IF_NOT_EQUAL, null_constant(builder));
    return add_mirrored_class(builder, mirror);
}

// A member of Class of one or two bytes, which is fixed when the class is defined.
static Instruction *class_property(Builder *builder, Instruction *class, size_t offset, size_t size) {
    const uint8_t *known = (const uint8_t *)symbol_class(class);
    if (known) return int_constant(builder, size == 1 ? known[offset] : *(const uint16_t *)(known + offset));
    return add_metadata_load(builder, class, offset, size == 1 ? MEMORY_UNSIGNED_BYTE : MEMORY_CHAR);
}

#define CLASS_PROPERTY(builder, class, member) \
    class_property(builder, class, offsetof(Class, member), sizeof(((Class *)0)->member))

static Test is_array_test(Builder *builder, Instruction *class) {
    _Static_assert(KIND_PRIMITIVE_ARRAY == KIND_OBJECT_ARRAY + 1, "the kinds of arrays are adjacent");
    Instruction *kind = CLASS_PROPERTY(builder, class, kind);
    return test_of(add_binary(builder, IR_SUBTRACT, kind, int_constant(builder, KIND_OBJECT_ARRAY)), IF_BELOW,
                   int_constant(builder, 2));
}

// Object's constructor does nothing, but that calling it registers an object that has a finalizer.
static bool build_object_constructor(Builder *builder, Call *call, Method *method) {
    Instruction *has_finalizer = CLASS_PROPERTY(builder, add_class_of(builder, call->arguments[0]), has_finalizer);
    Test has_none = test_of(has_finalizer, IF_EQUAL, int_constant(builder, 0));
    if (has_trapped(builder, TRAP_INTRINSIC)) {
        join_if(builder, has_none, 1 - RARELY, &call->results, NULL);
    } else {
        guard(builder, has_none, TRAP_INTRINSIC);
        join(builder, &call->results, NULL);
    }
    call_without_inlining(builder, call, method);
    return true;
}

static void build_identity_hash(Builder *builder, Call *call, Instruction *object) {
    join_if(builder, test_of(object, IF_EQUAL, null_constant(builder)), 0.01f, &call->results,
            int_constant(builder, 0));
    Instruction *mark = add_load(builder, address_of(object, offsetof(Object, mark), MEMORY_INT, ALIAS_VM));
    Instruction *hash = add_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, mark, int_constant(builder, MARK_HASH_SHIFT));
    join_if(builder, test_of(hash, IF_NOT_EQUAL, int_constant(builder, 0)), 1 - RARELY, &call->results, hash);
    join(builder, &call->results, add_leaf_call(builder, helper_identity_hash, IR_INT, INPUTS(object), WRITES_NOTHING));
}

static void build_is_instance(Builder *builder, Call *call, Instruction *class, Instruction *object) {
    Instruction *no = int_constant(builder, 0);
    join_if(builder, test_of(object, IF_EQUAL, null_constant(builder)), 0.1f, &call->results, no);
    join_if(builder, test_negated(instance_test(builder, object, class)), 0.3f, &call->results, no);
    if (symbol_class(class)) refine(builder, object, (KnownType){symbol_class(class), false, true});
    join(builder, &call->results, int_constant(builder, 1));
}

static void build_cast(Builder *builder, Call *call, Instruction *class, Instruction *object) {
    if (!symbol_class(class) || is_known_instance(builder, object, symbol_class(class)) != ALWAYS) {
        Join passed = {0};
        join_if(builder, test_of(object, IF_EQUAL, null_constant(builder)), 0.1f, &passed, NULL);
        guard(builder, instance_test(builder, object, class), TRAP_INTRINSIC);
        join(builder, &passed, NULL);
        merge(builder, &passed, IR_VOID);
        refine(builder, object, (KnownType){.class = symbol_class(class)});
    }
    join(builder, &call->results, object);
}

// Arrays of references only, unless the class is constant. Others, and array classes not yet made, take the call.
static void build_new_array(Builder *builder, Call *call, Method *method) {
    Instruction *component = required_class(builder, call->arguments[0]), *length = call->arguments[1];
    require(builder, length, IF_GREATER_OR_EQUAL, int_constant(builder, 0));
    Class *known = symbol_class(component) ? ask_array_class(builder->compilation, symbol_class(component)) : NULL;
    if (known) {
        join(builder, &call->results,
             add_new_array(builder, class_symbol(builder, known), known->element_type, length));
        return;
    }
    Join slow = {0};
    Instruction *class = add_load(builder, address_of(component, offsetof(Class, array_class), MEMORY_LONG, ALIAS_VM));
    join_if(builder, test_of(class, IF_EQUAL, long_constant(builder, 0)), RARELY, &slow, NULL);
    Instruction *kind = CLASS_PROPERTY(builder, class, kind);
    join_if(builder, test_of(kind, IF_NOT_EQUAL, int_constant(builder, KIND_OBJECT_ARRAY)), 0.01f, &slow, NULL);
    join(builder, &call->results, add_new_array(builder, class, TYPE_REFERENCE, length));
    merge(builder, &slow, IR_VOID);
    call_without_inlining(builder, call, method);
}

// Arrays.copyOf and copyOfRange. An array whose elements need checking takes the call.
static void build_copy_of(Builder *builder, Call *call, Method *method) {
    const char *descriptor = method_descriptor(method);
    bool holds_references = descriptor[2] == 'L', has_start = call->count - holds_references == 3;
    BasicType type = holds_references ? TYPE_REFERENCE : basic_type_of(descriptor[2]);
    Instruction *original = call->arguments[0], *end = call->arguments[1 + has_start];
    Instruction *start = has_start ? call->arguments[1] : int_constant(builder, 0);
    Instruction *class = holds_references ? required_class(builder, call->arguments[call->count - 1])
                                          : class_symbol(builder, library.primitive_arrays[type]);
    require(builder, original, IF_NOT_EQUAL, null_constant(builder));
    if (holds_references)
        require(builder, CLASS_PROPERTY(builder, class, kind), IF_EQUAL, int_constant(builder, KIND_OBJECT_ARRAY));
    if (!is_reachable(builder)) return;
    require(builder, start, IF_BELOW_OR_EQUAL, add_array_length(builder, original));
    require(builder, end, IF_GREATER_OR_EQUAL, start);

    Path unchecked = {0};
    if (holds_references && symbol_class(class) != library.object_array && class != add_class_of(builder, original))
        unchecked = split(builder, test_negated(instance_test(builder, original, class)), 0.01f);
    if (is_reachable(builder))
        join(builder, &call->results, add_copy_of_range(builder, original, start, end, class, type));
    resume(builder, unchecked);
    call_without_inlining(builder, call, method);
}

static void build_allocate_instance(Builder *builder, Call *call, Method *method) {
    Instruction *class = required_class(builder, call->arguments[1]);
    Class *known = symbol_class(class);
    if (known && has_plain_instances(known) && ask_is_initialized(builder->compilation, known)) {
        join(builder, &call->results, add_new_instance(builder, known));
        return;
    }
    Instruction *object =
        add_leaf_call(builder, helper_try_new_instance, IR_REFERENCE, INPUTS(add_thread(builder), class), 0);
    join_if(builder, test_of(object, IF_NOT_EQUAL, null_constant(builder)), 0.998f, &call->results, object);
    call_without_inlining(builder, call, method);
}

// Frames that may merely pass the call on are left to the native method, which knows which to skip.
static bool build_caller_class(Builder *builder, Call *call) {
    static const char reflection[] = "jdk/internal/reflect/";
    const Scope *caller = builder->scope->caller;
    if (!caller || !method_is_caller_sensitive(builder->scope->method) || method_is_caller_sensitive(caller->method) ||
        (caller->method->info->flags & ANNOTATED_LAMBDA_FORM) ||
        strncmp(caller->method->holder->name, reflection, strlen(reflection)) == 0)
        return false;
    join(builder, &call->results, add_mirror_of(builder, class_symbol(builder, caller->method->holder)));
    return true;
}

static void build_superclass(Builder *builder, Call *call, Instruction *class) {
    Instruction *flags = CLASS_PROPERTY(builder, class, access_flags), *none = null_constant(builder);
    join_if(builder, test_of(flags, IF_ANY_BITS, int_constant(builder, ACC_INTERFACE)), 0.1f, &call->results, none);
    const Class *known = symbol_class(class);
    Instruction *super = !known         ? add_metadata_load(builder, class, offsetof(Class, super), MEMORY_LONG)
                         : known->super ? class_symbol(builder, known->super)
                                        : long_constant(builder, 0);
    join_if(builder, test_of(super, IF_EQUAL, long_constant(builder, 0)), 0.1f, &call->results, none);
    join(builder, &call->results, add_mirror_of(builder, super));
}

// The cache is the one array that valueOf reads from a static field.
static Instruction *box_cache(Builder *builder, Method *value_of) {
    const uint8_t *code = method_info_code(value_of->holder->file, value_of->info);
    for (int bci = 0; bci < value_of->info->code_length; bci += bytecode_length(code, bci)) {
        if (code[bci] != OP_GETSTATIC) continue;
        const Field *field =
            ask_field(builder->compilation, value_of, (uint32_t)bytecode_constant_index(code, bci), OP_GETSTATIC);
        if (!field || field->type != TYPE_REFERENCE || !ask_is_initialized(builder->compilation, field_holder(field)))
            continue;
        return load_field(builder, add_mirror_of(builder, class_symbol(builder, field_holder(field))), field);
    }
    return NULL;
}

static bool build_box(Builder *builder, Call *call, Method *value_of) {
    Instruction *cache = builder->is_full ? box_cache(builder, value_of) : NULL;
    if (!cache || cache->operation != IR_OBJECT) return false;
    Class *class = value_of->holder;
    const Field *field = value_field(class);
    Instruction *box =
        add_safepoint(builder, IR_BOX, IR_REFERENCE,
                      INPUTS(class_symbol(builder, class), narrow(builder, call->arguments[0], field->type), cache,
                             add_array_length(builder, cache)));
    box->access = address_in(box, class, field->offset, field->type).access;
    set_type(box, (KnownType){class, true, true});
    join(builder, &call->results, box);
    return true;
}

static bool give(Builder *builder, Call *call, Instruction *result) {
    join(builder, &call->results, result);
    return true;
}

static bool class_intrinsic(Builder *builder, Call *call, Intrinsic intrinsic) {
    Instruction *class = add_mirrored_class(builder, call->arguments[0]);
    switch (intrinsic) {
    case INTRINSIC_CLASS_IS_INSTANCE: build_is_instance(builder, call, class, call->arguments[1]); return true;
    case INTRINSIC_CLASS_CAST: build_cast(builder, call, class, call->arguments[1]); return true;
    case INTRINSIC_CLASS_IS_ASSIGNABLE_FROM:
        return give(builder, call,
                    add_truth(builder, subtype_test(builder, required_class(builder, call->arguments[1]), class)));
    case INTRINSIC_CLASS_GET_SUPERCLASS: build_superclass(builder, call, class); return true;
    case INTRINSIC_CLASS_IS_ARRAY: return give(builder, call, add_truth(builder, is_array_test(builder, class)));
    case INTRINSIC_CLASS_IS_PRIMITIVE:
        return give(builder, call,
                    add_truth(builder, test_of(CLASS_PROPERTY(builder, class, kind), IF_EQUAL,
                                               int_constant(builder, KIND_PRIMITIVE))));
    case INTRINSIC_CLASS_IS_INTERFACE:
        return give(builder, call,
                    add_truth(builder, test_of(CLASS_PROPERTY(builder, class, access_flags), IF_ANY_BITS,
                                               int_constant(builder, ACC_INTERFACE))));
    default: return give(builder, call, CLASS_PROPERTY(builder, class, is_hidden));
    }
}

static bool object_intrinsic(Builder *builder, Call *call, Method *method) {
    Instruction **arguments = call->arguments;
    switch (method->intrinsic) {
    case INTRINSIC_OBJECT_GET_CLASS:
        return give(builder, call, add_mirror_of(builder, add_class_of(builder, arguments[0])));
    case INTRINSIC_OBJECT_HASH_CODE:
    case INTRINSIC_IDENTITY_HASH_CODE: build_identity_hash(builder, call, arguments[0]); return true;
    case INTRINSIC_OBJECT_CLONE: return build_clone(builder, call, method);
    case INTRINSIC_CLASS_IS_INSTANCE ... INTRINSIC_CLASS_IS_HIDDEN:
        return class_intrinsic(builder, call, method->intrinsic);
    case INTRINSIC_GET_CALLER_CLASS: return build_caller_class(builder, call);
    case INTRINSIC_SHORT_VALUE_OF:
    case INTRINSIC_INTEGER_VALUE_OF:
    case INTRINSIC_LONG_VALUE_OF: return build_box(builder, call, method);
    case INTRINSIC_NEW_ARRAY: build_new_array(builder, call, method); return true;
    case INTRINSIC_CLASS_GET_MODIFIERS:
        return give(builder, call, CLASS_PROPERTY(builder, add_mirrored_class(builder, arguments[0]), modifiers));
    case INTRINSIC_GET_CLASS_ACCESS_FLAGS: {
        Instruction *class = required_class(builder, arguments[0]);
        require(builder, CLASS_PROPERTY(builder, class, kind), IF_NOT_EQUAL, int_constant(builder, KIND_PRIMITIVE));
        return give(builder, call, CLASS_PROPERTY(builder, class, access_flags));
    }
    case INTRINSIC_COPY_OF ... INTRINSIC_COPY_OF_RANGE_OF_DOUBLES: build_copy_of(builder, call, method); return true;
    case INTRINSIC_ARRAY_GET_LENGTH:
        require(builder, arguments[0], IF_NOT_EQUAL, null_constant(builder));
        guard(builder, is_array_test(builder, add_class_of(builder, arguments[0])), TRAP_INTRINSIC);
        return give(builder, call, add_array_length(builder, arguments[0]));
    case INTRINSIC_UNSAFE_ALLOCATE_INSTANCE: build_allocate_instance(builder, call, method); return true;
    case INTRINSIC_CURRENT_THREAD: {
        Instruction *thread = add_thread_load(builder, offsetof(Thread, java_thread), MEMORY_ROOT, ALIAS_IMMUTABLE);
        set_type(thread, (KnownType){library.thread, false, true});
        return give(builder, call, thread);
    }
    case INTRINSIC_ON_SPIN_WAIT: return give(builder, call, add(builder, IR_SPIN_WAIT, IR_VOID, NO_INPUTS));
    case INTRINSIC_REACHABILITY_FENCE:
        if (!is_literal(arguments[0])) add(builder, IR_KEEP_ALIVE, IR_VOID, INPUTS(arguments[0]));
        return give(builder, call, NULL);
    case INTRINSIC_REFERS_TO:
    case INTRINSIC_PHANTOM_REFERS_TO: {
        Address referent = address_of(arguments[0], OFFSET_OF(reference, referent), MEMORY_REFERENCE, ALIAS_ANY);
        return give(builder, call, add_truth(builder, test_of(add_load(builder, referent), IF_EQUAL, arguments[1])));
    }
    case INTRINSIC_CHECK_INDEX:
    case INTRINSIC_CHECK_LONG_INDEX:
        require(builder, arguments[1], IF_GREATER_OR_EQUAL, graph_constant(builder->graph, call->result_type, 0));
        require(builder, arguments[0], IF_BELOW, arguments[1]);
        return give(builder, call, arguments[0]);
    // Handles count their uses and branches for a compiler's benefit, which full code need not go on doing.
    case INTRINSIC_IS_COMPILE_CONSTANT: return give(builder, call, int_constant(builder, is_literal(arguments[0])));
    case INTRINSIC_PROFILE_BOOLEAN: return give(builder, call, arguments[0]);
    default: return false;
    }
}

bool try_intrinsic(Builder *builder, Call *call, Method *method) {
    if (method->intrinsic == INTRINSIC_OBJECT_INIT) return build_object_constructor(builder, call, method);
    if (!method->intrinsic || has_trapped(builder, TRAP_INTRINSIC)) return false;
    // A linker may call a method for its effects alone.
    if (call->result_type != ir_type_of(method->return_type)) return false;
    Instruction *result = call->count ? numeric_intrinsic(builder, call, method->intrinsic) : NULL;
    if (result) return give(builder, call, result);
    if (builder->is_full && method->intrinsic == INTRINSIC_ARRAYCOPY && build_array_copy(builder, call)) return true;
    if (builder->is_full) begin_string_intrinsic(builder, call, method->intrinsic);
    if (builder->is_full) begin_producer(builder, call, method);
    return !is_reachable(builder) || try_leaf_call(builder, call, method) || object_intrinsic(builder, call, method) ||
           try_string_intrinsic(builder, call, method) || try_unsafe_intrinsic(builder, call, method);
}
