// producers.c: library methods that return a new array, or an object around one. A leaf cannot allocate, so one leaf
// measures the array and another fills it (PRODUCERS in compiler/leaves/leaves.h).
#include "compiler/builder/intrinsics.h"

#include "compiler/leaves/leaves.h"

typedef struct {
    const void *measure, *fill;
    BasicType element_type;
} Producer;

#define AS_PRODUCER(intrinsic, ...) \
    case INTRINSIC_##intrinsic: return (Producer){__VA_ARGS__};
static Producer producer_for(Intrinsic intrinsic) {
    switch (intrinsic) {
        PRODUCERS(AS_PRODUCER)
    default: return (Producer){0};
    }
}

static Instruction *add_measure(Builder *builder, Producer producer, Inputs inputs, Join *declined) {
    Instruction *measure = add_leaf_call(builder, producer.measure, IR_INT, inputs, WRITES_NOTHING);
    decline_if(builder, test_of(measure, IF_LESS, int_constant(builder, 0)), declined);
    return measure;
}

static Instruction *add_blank_array(Builder *builder, Producer producer, Instruction *length) {
    BasicType type = producer.element_type;
    return add_new_array(builder, class_symbol(builder, library.primitive_arrays[type]), type, length);
}

static void add_fill(Builder *builder, Producer producer, Inputs inputs, Join *declined) {
    Instruction *outcome = add_leaf_call(builder, producer.fill, IR_INT, inputs, WRITES_ONLY_PRIMITIVES);
    decline_if(builder, test_of(outcome, IF_EQUAL, int_constant(builder, LEAF_DECLINED)), declined);
}

// From the method's first two arguments.
static Instruction *add_product(Builder *builder, Producer producer, Instruction *const *arguments, Join *declined) {
    Instruction *length = add_measure(builder, producer, (Inputs){arguments, 2}, declined);
    Instruction *array = add_blank_array(builder, producer, length);
    add_fill(builder, producer, INPUTS(arguments[0], arguments[1], array), declined);
    return array;
}

static void initialize_field(Builder *builder, Instruction *object, const Field *field, Instruction *value) {
    add_store(builder, address_in(object, field_holder(field), field->offset, field->type), value);
}

// BigInteger.multiplyByInt(magnitude, factor, sign). The other fields are caches, for which zero means empty.
static void build_multiple(Builder *builder, Call *call, Class *class, Producer producer, Join *declined) {
    const Field *sign = class_declared_field(class, "signum", "I"),
                *magnitude = class_declared_field(class, "mag", "[I");
    if (!sign || !magnitude) return;
    Instruction *words = add_product(builder, producer, call->arguments, declined);
    Instruction *number = add_new_instance(builder, class);
    initialize_field(builder, number, sign, call->arguments[2]);
    initialize_field(builder, number, magnitude, words);
    join(builder, &call->results, number);
}

static bool is_utf8(const Instruction *charset) {
    return charset->operation == IR_OBJECT && charset->class->loader->named == boot_loader &&
           strcmp(charset->class->name, "sun/nio/cs/UTF_8") == 0;
}

// String(bytes, start, count, charset), which is far too large to be inlined.
static void build_decoding(Builder *builder, Call *call, Class *class, Producer producer, Join *declined) {
    const Field *value = class_declared_field(class, "value", "[B"), *coder = class_declared_field(class, "coder", "B");
    if (!value || !coder || !is_utf8(call->arguments[4])) return;
    Instruction *string = call->arguments[0], *bytes = call->arguments[1], *start = call->arguments[2];
    Instruction *count = call->arguments[3];
    Instruction *plan = add_measure(builder, producer, INPUTS(bytes, start, count), declined);
    Instruction *size = add_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, plan, int_constant(builder, DECODED_SIZE_SHIFT));
    Instruction *coding = add_binary(builder, IR_AND, plan, int_constant(builder, UTF16));
    Instruction *text = add_blank_array(builder, producer, size);

    Join filled = {0};
    Path other = split(builder, test_of(plan, IF_NO_BITS, int_constant(builder, DECODED_IS_ASCII)), 0.2f);
    add_copy(builder, INPUTS(bytes, start, text, int_constant(builder, 0), size), TYPE_BYTE);
    join(builder, &filled, NULL);
    resume(builder, other);
    add_fill(builder, producer, INPUTS(bytes, start, count, text, coding), declined);
    join(builder, &filled, NULL);
    merge(builder, &filled, IR_VOID);

    initialize_field(builder, string, value, text);
    initialize_field(builder, string, coder, coding);
    join(builder, &call->results, NULL);
}

// Returns the path on which the numbers are so short that the method's own loops cost less than two calls.
static Path split_short_numbers(Builder *builder, const Call *call) {
    enum { MIN_WORDS = 8 };
    Instruction *words = int_constant(builder, 0);
    for (int index = 0; index < 2 && call->arguments[index]->type == IR_REFERENCE; index++) {
        require(builder, call->arguments[index], IF_NOT_EQUAL, null_constant(builder));
        if (is_reachable(builder))
            words = add_binary(builder, IR_OR, words, add_array_length(builder, call->arguments[index]));
    }
    return split(builder, test_of(words, IF_LESS, int_constant(builder, MIN_WORDS)), 0.5f);
}

void begin_producer(Builder *builder, Call *call, Method *method) {
    Producer producer = producer_for(method->intrinsic);
    if (!producer.measure) return;
    Join rest = {0}, *declined = expects_declining(builder) ? &rest : NULL;
    if (producer.element_type == TYPE_INT) join_path(builder, &rest, split_short_numbers(builder, call), NULL);
    if (method->intrinsic == INTRINSIC_BIG_MULTIPLY_BY_WORD)
        build_multiple(builder, call, method->holder, producer, declined);
    else if (method->intrinsic == INTRINSIC_STRING_OF_BYTES)
        build_decoding(builder, call, method->holder, producer, declined);
    else
        join(builder, &call->results, add_product(builder, producer, call->arguments, declined));
    join(builder, &rest, NULL);
    merge(builder, &rest, IR_VOID);
}
