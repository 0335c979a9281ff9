// leaf_calls.c: calls the C function that stands for a library method (compiler/leaves/leaves.h).
#include "compiler/builder/builder.h"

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

// The bits of a primitive, in the low end of an integer; a reference as it is.
static Instruction *add_bits(Builder *builder, Instruction *value) {
    if (!is_floating(value->type)) return value;
    return add_unary(builder, IR_REINTERPRET, value->type == IR_FLOAT ? IR_INT : IR_LONG, value);
}

// Every form of Arrays.fill becomes (array, start, end, bits).
static uint32_t prepare_fill(Builder *builder, Instruction **arguments, uint32_t count, Join *declined) {
    arguments[3] = add_bits(builder, arguments[count - 1]);
    if (count == 2) {
        join_if(builder, is_null_test(builder, arguments[0]), RARELY, declined, NULL);
        arguments[1] = int_constant(builder, 0);
        arguments[2] = is_reachable(builder) ? add_array_length(builder, arguments[0]) : arguments[1];
    }
    return 4;
}

// A leaf cannot allocate, which BigInteger's multiplication does when it is given no array for the product.
static void prepare_product(Builder *builder, Instruction **arguments, Join *declined) {
    Instruction *length = add_binary(builder, IR_ADD, arguments[1], arguments[3]);
    join_if(builder, test_of(length, IF_LESS, int_constant(builder, 0)), RARELY, declined, NULL);
    Join ready = {0};
    join_if(builder, test_negated(is_null_test(builder, arguments[4])), 0.1f, &ready, arguments[4]);
    join(builder, &ready,
         add_new_array(builder, class_symbol(builder, library.primitive_arrays[TYPE_INT]), TYPE_INT, length));
    arguments[4] = merge(builder, &ready, IR_REFERENCE);
}

// Sends what the function does to `call->results`, and continues where it has declined.
static void add_attempt(Builder *builder, Call *call, Intrinsic intrinsic) {
    const Leaf *leaf = &leaves[intrinsic];
    Instruction **arguments = ARENA_ARRAY(builder->arena, Instruction *, MAXIMUM(call->count, 4));
    memcpy(arguments, call->arguments, call->count * sizeof(Instruction *));
    Inputs inputs = {arguments, call->count};
    Join declined = {0};
    if (intrinsic >= INTRINSIC_FILL_BOOLEANS && intrinsic <= INTRINSIC_FILL_RANGE_OF_REFERENCES)
        inputs.count = prepare_fill(builder, arguments, call->count, &declined);
    if (intrinsic == INTRINSIC_BIG_MULTIPLY) prepare_product(builder, arguments, &declined);

    IrType type = is_floating(call->result_type) ? call->result_type : leaf->is_widened ? IR_LONG : IR_INT;
    Instruction *result = add_leaf_call(builder, leaf->function, type, inputs, leaf->effect == WRITES);
    if (!is_floating(type))
        join_if(builder, test_of(result, IF_EQUAL, graph_constant(builder->graph, type, LEAF_DECLINED)), RARELY,
                &declined, NULL);
    if (leaf->is_widened) result = add_unary(builder, IR_CONVERT, IR_INT, result);
    join(builder, &call->results, call->result_type == IR_REFERENCE ? arguments[leaf->returned_argument] : result);
    merge(builder, &declined, IR_VOID);
}

// Whether the function declines only calls that throw, and gets an array that calling the method would make escape.
static bool prunes_declined_call(const Builder *builder, const Call *call, Intrinsic intrinsic) {
    bool is_fill = intrinsic >= INTRINSIC_FILL_BOOLEANS && intrinsic <= INTRINSIC_FILL_RANGE_OF_DOUBLES;
    if (!builder->is_full || !(is_fill || intrinsic == INTRINSIC_ARRAYCOPY)) return false;
    for (uint32_t index = 0; index < call->count; index++) {
        const Instruction *array = call->arguments[index];
        if (array->operation == IR_NEW_ARRAY && is_constant(array->inputs[1]) &&
            class_is_primitive(array->class->component_type))
            return true;
    }
    return false;
}

bool try_leaf_call(Builder *builder, Call *call, Method *method) {
    if (!is_available(&leaves[method->intrinsic])) return false;
    add_attempt(builder, call, method->intrinsic);
    if (prunes_declined_call(builder, call, method->intrinsic)) add_deoptimization(builder, TRAP_INTRINSIC);
    call_without_inlining(builder, call, method);
    return true;
}

void return_from_leaf(Builder *builder, Instruction **parameters, uint32_t count) {
    const Method *method = builder->scope->method;
    if (!is_available(&leaves[method->intrinsic])) return;
    Call call = {.arguments = parameters, .count = count, .result_type = ir_type_of(method->return_type)};
    add_attempt(builder, &call, method->intrinsic);
    Path declined = suspend(builder);
    Instruction *result = merge(builder, &call.results, call.result_type);
    terminate(builder, make(builder, IR_RETURN, IR_VOID, result ? INPUTS(result) : NO_INPUTS));
    resume(builder, declined);
}
