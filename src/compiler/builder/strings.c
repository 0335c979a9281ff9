// strings.c: the comparison of short strings, and the capacity of a builder that only concatenates.
#include "compiler/builder/intrinsics.h"

// ---- Equality ----

enum { WORD_SIZE = sizeof(uint64_t), MAX_SHORT_LENGTH = 2 * WORD_SIZE };

// Below this many executions for each entry of the method, the leaf alone will do.
#define MIN_FREQUENCY 0.2f

static Instruction *difference_at(Builder *builder, Instruction *left, Instruction *right, Instruction *index) {
    Access word = {.offset = ARRAY_BASE_ALIGNED, .type = MEMORY_LONG, .alias = ALIAS_RAW};
    if (is_constant(index)) word.offset += (int32_t)index->bits, index = NULL;
    Instruction *first = add_load(builder, (Address){left, index, word});
    return add_binary(builder, IR_XOR, first, add_load(builder, (Address){right, index, word}));
}

// An array of bytes takes up whole words, so its last one can be read, and what lies beyond its length shifted out.
static void compare_short_texts(Builder *builder, Call *call) {
    Instruction *left = call->arguments[0], *right = call->arguments[1], *no = int_constant(builder, 0);
    require(builder, left, IF_NOT_EQUAL, null_constant(builder));
    require(builder, right, IF_NOT_EQUAL, null_constant(builder));
    if (!is_reachable(builder)) return;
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

// ---- Concatenation ----

enum { MAX_CAPACITY = 240, MAX_CHAIN_SIZE = 400, USUAL_NUMBER_LENGTH = 8, USUAL_TEXT_LENGTH = 20 };

static bool calls_builder(const Scope *scope, int bci, const char *name) {
    if (scope->code[bci] != OP_INVOKEVIRTUAL) return false;
    int index = bytecode_constant_index(scope->code, bci);
    return strcmp(constant_member_class_name(scope->file, index), "java/lang/StringBuilder") == 0 &&
           strcmp(constant_member_name(scope->file, index), name) == 0;
}

// Of what the call at `bci` appends. `previous` is the instruction before it.
static int likely_length(const Scope *scope, int previous, int bci) {
    if (scope->code[previous] == OP_LDC || scope->code[previous] == OP_LDC_W) {
        int index = bytecode_constant_index(scope->code, previous);
        if (constant_tag(scope->file, index) == CONSTANT_STRING)
            return (int)strlen(constant_string(scope->file, index));
    }
    char type = constant_member_descriptor(scope->file, bytecode_constant_index(scope->code, bci))[1];
    return type == 'C' ? 1 : type == 'L' || type == '[' ? USUAL_TEXT_LENGTH : USUAL_NUMBER_LENGTH;
}

// Follows the builder that is on top of the operand stack. If it is only appended to and then turned into a string,
// which is how `+` is compiled for Java 8, nothing can see its capacity. Returns the likely length then, or else 0.
static int length_of_concatenation(const Scope *scope) {
    int length = 0, above = 0;  // Slots on top of the builder.
    for (int previous = scope->bci, bci = scope->next_bci; bci < scope->bci + MAX_CHAIN_SIZE;
         previous = bci, bci += bytecode_length(scope->code, bci)) {
        if (opcode_has(bytecode_opcode(scope->code, bci), OPCODE_BRANCHES | OPCODE_SWITCHES | OPCODE_ENDS)) break;
        StackEffect effect = bytecode_stack_effect(scope->file, scope->code, bci);
        if (effect.pops <= above) {
            above += effect.pushes - effect.pops;
        } else if (effect.pops == above + 1 && calls_builder(scope, bci, "append")) {
            length += likely_length(scope, previous, bci);
            above = 0;
        } else {
            return above == 0 && calls_builder(scope, bci, "toString") ? length : 0;
        }
    }
    return 0;
}

static bool is_only_on_top(const Scope *scope, const Instruction *object) {
    if (!scope->stack_count) return false;
    Instruction *const *top = &scope->stack[scope->stack_count - 1];
    for (Instruction *const *slot = scope->locals; slot < top; slot++)
        if (*slot == object) return false;
    return *top == object;
}

// The call is the one by which StringBuilder's plainest constructor passes on the default capacity.
static void make_room_for_concatenation(Builder *builder, Call *call) {
    const Scope *constructor = builder->scope, *maker = constructor->caller;
    if (!maker || !is_allocation(call->arguments[0]) || !is_constant(call->arguments[1]) ||
        strcmp(method_descriptor(constructor->method), "()V") != 0 || !is_only_on_top(maker, call->arguments[0]))
        return;
    int64_t length = (int64_t)align_up((size_t)length_of_concatenation(maker), WORD_SIZE);
    call->arguments[1] = int_constant(builder, MAXIMUM(call->arguments[1]->bits, MINIMUM(length, MAX_CAPACITY)));
}

void begin_string_intrinsic(Builder *builder, Call *call, Intrinsic intrinsic) {
    if (intrinsic == INTRINSIC_BUILDER_INIT) make_room_for_concatenation(builder, call);
    if ((intrinsic == INTRINSIC_LATIN1_EQUALS || intrinsic == INTRINSIC_UTF16_EQUALS) &&
        current_frequency(builder) >= MIN_FREQUENCY)
        compare_short_texts(builder, call);
}
