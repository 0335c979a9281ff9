// leaf_calls.c: calls the C function that stands for a library method (compiler/leaves/leaves.h).
#include "compiler/builder/intrinsics.h"

#include "compiler/leaves/leaves.h"

typedef struct {
    const void *function;
    LeafEffect effect;
    CpuFeature needs;
    uint8_t returned_argument;  // Which of its arguments the method returns, if it returns an array.
    bool is_widened;            // The function returns a long.
} Leaf;

#define AS_LEAF(intrinsic, leaf, its_effect, ...) \
    [INTRINSIC_##intrinsic] = {.function = leaf, .effect = its_effect, __VA_ARGS__},
static const Leaf leaves[INTRINSIC_COUNT] = {LEAF_INTRINSICS(AS_LEAF)};

static bool is_available(const Leaf *leaf) { return leaf->function && (!leaf->needs || cpu_has(leaf->needs)); }

static Test is_null_test(Builder *builder, Instruction *value) {
    return test_of(value, IF_EQUAL, null_constant(builder));
}

void decline_if(Builder *builder, Test test, Join *declined) {
    if (declined)
        join_if(builder, test, RARELY, declined, NULL);
    else
        guard(builder, test_negated(test), TRAP_UNREACHED);
}

// The bits of a primitive, in the low end of an integer; a reference as it is.
static Instruction *add_bits(Builder *builder, Instruction *value) {
    if (!is_floating(value->type)) return value;
    return add_unary(builder, IR_REINTERPRET, value->type == IR_FLOAT ? IR_INT : IR_LONG, value);
}

// Every form of Arrays.fill becomes (array, start, end, bits).
static uint32_t prepare_fill(Builder *builder, Instruction **arguments, uint32_t count, Join *declined) {
    arguments[3] = add_bits(builder, arguments[count - 1]);
    if (count == 2) {
        decline_if(builder, is_null_test(builder, arguments[0]), declined);
        arguments[1] = int_constant(builder, 0);
        arguments[2] = is_reachable(builder) ? add_array_length(builder, arguments[0]) : arguments[1];
    }
    return 4;
}

// A leaf cannot allocate, which BigInteger's multiplication does when it is given no array for the product.
static void prepare_product(Builder *builder, Instruction **arguments, Join *declined) {
    Instruction *length = add_binary(builder, IR_ADD, arguments[1], arguments[3]);
    decline_if(builder, test_of(length, IF_LESS, int_constant(builder, 0)), declined);
    Join ready = {0};
    join_if(builder, test_negated(is_null_test(builder, arguments[4])), 0.1f, &ready, arguments[4]);
    join(builder, &ready,
         add_new_array(builder, class_symbol(builder, library.primitive_arrays[TYPE_INT]), TYPE_INT, length));
    arguments[4] = merge(builder, &ready, IR_REFERENCE);
}

static InstructionFlag effect_of(const Builder *builder, Intrinsic intrinsic, Instruction *const *arguments) {
    if (leaves[intrinsic].effect == READS) return WRITES_NOTHING;
    bool copies_primitives =
        intrinsic == INTRINSIC_ARRAYCOPY && (is_primitive_array(known_type(builder, arguments[0]).class) ||
                                             is_primitive_array(known_type(builder, arguments[2]).class));
    return copies_primitives || leaves[intrinsic].effect == WRITES_ARRAYS ? WRITES_ONLY_PRIMITIVES : 0;
}

// Sends what the function does to `call->results`, and continues where it has declined.
static void add_attempt(Builder *builder, Call *call, Intrinsic intrinsic, bool may_decline) {
    const Leaf *leaf = &leaves[intrinsic];
    Instruction **arguments = ARENA_ARRAY(builder->arena, Instruction *, MAXIMUM(call->count, 4));
    memcpy(arguments, call->arguments, call->count * sizeof(Instruction *));
    Inputs inputs = {arguments, call->count};
    Join paths = {0}, *declined = may_decline ? &paths : NULL;
    if (intrinsic >= INTRINSIC_FILL_BOOLEANS && intrinsic <= INTRINSIC_FILL_RANGE_OF_REFERENCES)
        inputs.count = prepare_fill(builder, arguments, call->count, declined);
    if (intrinsic == INTRINSIC_BIG_MULTIPLY) prepare_product(builder, arguments, declined);

    IrType type = is_floating(call->result_type) ? call->result_type : leaf->is_widened ? IR_LONG : IR_INT;
    Instruction *result =
        add_leaf_call(builder, leaf->function, type, inputs, effect_of(builder, intrinsic, arguments));
    if (!is_floating(type))
        decline_if(builder, test_of(result, IF_EQUAL, graph_constant(builder->graph, type, LEAF_DECLINED)), declined);
    if (leaf->is_widened) result = add_unary(builder, IR_CONVERT, IR_INT, result);
    join(builder, &call->results, call->result_type == IR_REFERENCE ? arguments[leaf->returned_argument] : result);
    merge(builder, &paths, IR_VOID);
}

bool try_leaf_call(Builder *builder, Call *call, Method *method) {
    if (!is_available(&leaves[method->intrinsic])) return false;
    add_attempt(builder, call, method->intrinsic, expects_declining(builder));
    call_without_inlining(builder, call, method);
    return true;
}

void return_from_leaf(Builder *builder, Instruction **parameters, uint32_t count) {
    const Method *method = builder->scope->method;
    if (!is_available(&leaves[method->intrinsic])) return;
    Call call = {.arguments = parameters, .count = count, .result_type = ir_type_of(method->return_type)};
    add_attempt(builder, &call, method->intrinsic, true);
    Path declined = suspend(builder);
    Instruction *result = merge(builder, &call.results, call.result_type);
    terminate(builder, make(builder, IR_RETURN, IR_VOID, result ? INPUTS(result) : NO_INPUTS));
    resume(builder, declined);
}
