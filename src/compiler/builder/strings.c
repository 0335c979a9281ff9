// strings.c: the characters of a string, and the comparison of short ones.
#include "compiler/builder/intrinsics.h"

#include "compiler/leaves/leaves.h"

// ---- Characters ----

// The index counts characters, and has been checked against the array of bytes.
static Address char_address(Instruction *bytes, Instruction *index) {
    return (Address){bytes, index, {ARRAY_BASE_ALIGNED, UTF16, MEMORY_CHAR, ALIAS_RAW, 0}};
}

// The library tests an index twice, and the access would do so once more. One test without sign does for all.
static Instruction *add_latin1_char(Builder *builder, Instruction *bytes, Instruction *index) {
    require(builder, bytes, IF_NOT_EQUAL, null_constant(builder));
    if (!is_reachable(builder)) return index;
    require(builder, index, IF_BELOW, add_array_length(builder, bytes));
    Instruction *byte = add_load(builder, element_address(bytes, index, TYPE_BYTE));
    return add_binary(builder, IR_AND, byte, int_constant(builder, UINT8_MAX));
}

bool try_string_intrinsic(Builder *builder, Call *call, Method *method) {
    Instruction **arguments = call->arguments, *result = NULL;
    switch (method->intrinsic) {
    case INTRINSIC_LATIN1_CHAR_AT: result = add_latin1_char(builder, arguments[0], arguments[1]); break;
    // Its callers pass a length, which is never negative.
    case INTRINSIC_STRING_CHECK_INDEX: require(builder, arguments[0], IF_BELOW, arguments[1]); break;
    case INTRINSIC_UTF16_GET_CHAR: result = add_load(builder, char_address(arguments[0], arguments[1])); break;
    case INTRINSIC_UTF16_PUT_CHAR: add_store(builder, char_address(arguments[0], arguments[1]), arguments[2]); break;
    case INTRINSIC_ENSURE_CAPACITY: return builder->is_full && build_ensure_capacity(builder, call, method->holder);
    default: return false;
    }
    join(builder, &call->results, result);
    return true;
}

// ---- Equality ----

enum { WORD_SIZE = sizeof(uint64_t), MAX_SHORT_LENGTH = 2 * WORD_SIZE };

// Below this many executions for each entry of the method, the leaf alone will do.
#define MIN_FREQUENCY 0.2f

static Instruction *add_word(Builder *builder, Instruction *bytes, Instruction *index) {
    Access word = {.offset = ARRAY_BASE_ALIGNED, .type = MEMORY_LONG, .alias = ALIAS_RAW};
    if (is_constant(index)) word.offset += (int32_t)index->bits, index = NULL;
    return add_load(builder, (Address){bytes, index, word});
}

static Instruction *difference_at(Builder *builder, Instruction *left, Instruction *right, Instruction *index) {
    Instruction *first = add_word(builder, left, index);
    return add_binary(builder, IR_XOR, first, add_word(builder, right, index));
}

// An array of bytes takes up whole words, so its last one can be read, and what lies beyond its length shifted out.
static void compare_short_texts(Builder *builder, Call *call) {
    Instruction *left = call->arguments[0], *right = call->arguments[1], *no = int_constant(builder, 0);
    Instruction *length = add_array_length(builder, left), *other_length = add_array_length(builder, right);
    join_if(builder, test_of(length, IF_NOT_EQUAL, other_length), 0.3f, &call->results, no);
    if (is_constant(other_length)) length = other_length;

    Instruction *last = add_binary(builder, IR_SUBTRACT, length, int_constant(builder, 1));
    Path longer = split(builder, test_of(last, IF_ABOVE_OR_EQUAL, int_constant(builder, MAX_SHORT_LENGTH)), 0.2f);
    Instruction *last_word = add_binary(builder, IR_AND, last, int_constant(builder, WORD_SIZE));
    Instruction *tail = add_binary(builder, IR_SHIFT_LEFT, difference_at(builder, left, right, last_word),
                                   add_binary(builder, IR_MULTIPLY, length, int_constant(builder, -8)));
    Instruction *none = long_constant(builder, 0);
    Instruction *head =
        add_select(builder, test_of(last_word, IF_EQUAL, no), none, difference_at(builder, left, right, no));
    join_if(builder, test_of(add_binary(builder, IR_OR, head, tail), IF_NOT_EQUAL, none), 0.3f, &call->results, no);
    join(builder, &call->results, int_constant(builder, 1));
    resume(builder, longer);
}

// ---- Order ----

static Instruction *char_in_word(Builder *builder, Instruction *word, Instruction *position, Coding coding) {
    Instruction *bits =
        add_unary(builder, IR_CONVERT, IR_INT, add_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, word, position));
    return add_binary(builder, IR_AND, bits, int_constant(builder, coding == UTF16 ? UINT16_MAX : UINT8_MAX));
}

// Most strings differ within their first word, or end there.
static void order_by_first_word(Builder *builder, Call *call, Coding coding) {
    Instruction *left = call->arguments[0], *right = call->arguments[1], *zero = int_constant(builder, 0);
    Instruction *left_size = add_array_length(builder, left), *right_size = add_array_length(builder, right);
    Instruction *common = add_extremum(builder, IF_LESS, left_size, right_size);
    Join undecided = {0};
    join_if(builder, test_of(common, IF_EQUAL, zero), 0.01f, &undecided, NULL);
    Instruction *first = add_word(builder, left, zero), *second = add_word(builder, right, zero);
    Instruction *bit = add_unary(builder, IR_COUNT_TRAILING_ZEROS, IR_INT, add_binary(builder, IR_XOR, first, second));
    Instruction *equal_bytes = add_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, bit, int_constant(builder, 3));
    Path ended = split(builder, test_of(equal_bytes, IF_GREATER_OR_EQUAL, common), 0.1f);
    join_if(builder, test_of(equal_bytes, IF_EQUAL, int_constant(builder, WORD_SIZE)), 0.1f, &undecided, NULL);
    Instruction *position = add_binary(builder, IR_AND, bit, int_constant(builder, -(8 << coding)));
    first = char_in_word(builder, first, position, coding);
    join(builder, &call->results,
         add_binary(builder, IR_SUBTRACT, first, char_in_word(builder, second, position, coding)));
    resume(builder, ended);
    join(builder, &call->results,
         add_binary(builder, IR_SHIFT_RIGHT, add_binary(builder, IR_SUBTRACT, left_size, right_size),
                    int_constant(builder, coding)));
    merge(builder, &undecided, IR_VOID);
}

void begin_string_intrinsic(Builder *builder, Call *call, Intrinsic intrinsic) {
    bool is_equality = intrinsic == INTRINSIC_LATIN1_EQUALS || intrinsic == INTRINSIC_UTF16_EQUALS;
    bool is_order = (intrinsic == INTRINSIC_LATIN1_COMPARE_TO || intrinsic == INTRINSIC_UTF16_COMPARE_TO) &&
                    machine_supports(IR_COUNT_TRAILING_ZEROS);
    if ((!is_equality && !is_order) || current_frequency(builder) < MIN_FREQUENCY) return;
    // A test for null costs nothing if it comes right before the load of the length.
    for (int index = 0; index < 2; index++) {
        require(builder, call->arguments[index], IF_NOT_EQUAL, null_constant(builder));
        if (is_reachable(builder)) add_array_length(builder, call->arguments[index]);
    }
    if (!is_reachable(builder)) return;
    if (is_equality)
        compare_short_texts(builder, call);
    else
        order_by_first_word(builder, call, intrinsic == INTRINSIC_UTF16_COMPARE_TO ? UTF16 : LATIN1);
}
