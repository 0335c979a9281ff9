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

// The inputs are those that the length was measured from.
static Instruction *add_filled_array(Builder *builder, Producer producer, Inputs inputs, Instruction *length,
                                     Join *declined) {
    enum { MAX_INPUTS = 3 };
    Instruction *values[MAX_INPUTS + 1];
    memcpy(values, inputs.values, inputs.count * sizeof(Instruction *));
    values[inputs.count] = add_blank_array(builder, producer, length);
    add_fill(builder, producer, (Inputs){values, inputs.count + 1}, declined);
    return values[inputs.count];
}

// From the method's first two arguments.
static Instruction *add_product(Builder *builder, Producer producer, Instruction *const *arguments, Join *declined) {
    Inputs inputs = {arguments, 2};
    return add_filled_array(builder, producer, inputs, add_measure(builder, producer, inputs, declined), declined);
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

static void initialize_string(Builder *builder, Instruction *string, Instruction *text, Instruction *coding) {
    add_store(builder, address_in(string, library.string, OFFSET_OF(string, value), TYPE_REFERENCE), text);
    add_store(builder, address_in(string, library.string, OFFSET_OF(string, coder), TYPE_BYTE), coding);
}

// A new string in Latin-1, or `unchanged` if the measure is 0.
static void build_changed_text(Builder *builder, Call *call, Producer producer, Inputs inputs, Instruction *unchanged,
                               Join *declined) {
    Instruction *length = add_measure(builder, producer, inputs, declined);
    join_if(builder, test_of(length, IF_EQUAL, int_constant(builder, 0)), 0.5f, &call->results, unchanged);
    Instruction *text = add_filled_array(builder, producer, inputs, length, declined);
    Instruction *string = add_new_instance(builder, library.string);
    initialize_string(builder, string, text, int_constant(builder, LATIN1));
    join(builder, &call->results, string);
}

// NULL if the object is not known to have such a field.
static Instruction *load_named_field(Builder *builder, Instruction *object, const char *name, const char *descriptor) {
    const Class *class = object ? known_type(builder, object).class : NULL;
    const Field *field = class ? class_declared_field(class, name, descriptor) : NULL;
    if (!field) return NULL;
    require(builder, object, IF_NOT_EQUAL, null_constant(builder));
    return is_reachable(builder) ? load_field(builder, object, field) : NULL;
}

// StringLatin1.toLowerCase(string, bytes, locale), and its twin.
static void build_change_of_case(Builder *builder, Call *call, Producer producer, Join *declined) {
    Instruction *base = load_named_field(builder, call->arguments[2], "baseLocale", "Lsun/util/locale/BaseLocale;");
    Instruction *language = load_named_field(builder, base, "language", "Ljava/lang/String;");
    if (language)
        build_changed_text(builder, call, producer, INPUTS(call->arguments[1], language), call->arguments[0], declined);
}

static bool is_utf8(const Instruction *charset) {
    return charset->operation == IR_OBJECT && charset->class->loader->named == boot_loader &&
           strcmp(charset->class->name, "sun/nio/cs/UTF_8") == 0;
}

// String(bytes, start, count, charset), which is far too large to be inlined.
static void build_decoding(Builder *builder, Call *call, Producer producer, Join *declined) {
    if (!is_utf8(call->arguments[4])) return;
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

    initialize_string(builder, string, text, coding);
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
    switch (method->intrinsic) {
    case INTRINSIC_BIG_MULTIPLY_BY_WORD: build_multiple(builder, call, method->holder, producer, declined); break;
    case INTRINSIC_STRING_OF_BYTES: build_decoding(builder, call, producer, declined); break;
    case INTRINSIC_LATIN1_TO_LOWER_CASE:
    case INTRINSIC_LATIN1_TO_UPPER_CASE: build_change_of_case(builder, call, producer, declined); break;
    case INTRINSIC_LATIN1_REPLACE:
        build_changed_text(builder, call, producer, (Inputs){call->arguments, call->count}, null_constant(builder),
                           declined);
        break;
    default: join(builder, &call->results, add_product(builder, producer, call->arguments, declined));
    }
    join(builder, &rest, NULL);
    merge(builder, &rest, IR_VOID);
}
