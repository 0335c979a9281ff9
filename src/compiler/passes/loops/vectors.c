// vectors.c: vectorizes maps and reductions over arrays.
//
// A VECTOR_LOOP before the loop makes as many of its trips as fill whole vectors, and the loop, which stays as it is,
// makes the rest. The loop must be one straight path without guards. Each trip's accesses keep their order, so they may
// overlap only at the same index; if two arrays that might break that rule turn out to be one, no vector runs.
#include "compiler/ir/vector_loop.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/optimizations.h"

enum { MAX_STEPS = 96, MAX_INPUTS = 40, NO_STEP = UINT8_MAX };
#define MIN_TRIPS 16.0f
#define MIN_DOUBLED_TRIPS 64.0f

// Until numbers are given out, a step names each vector by the position of the step that makes it.
typedef struct {
    LoopBody *body;
    bool has_failed;
    VectorLoop loop;
    VectorStep steps[MAX_STEPS];
    const Instruction *values[MAX_STEPS];  // What each step computes, where that is a value of the graph.
    Instruction *inputs[MAX_INPUTS];
    uint32_t input_count;
    const Instruction *first_accesses[MAX_VECTOR_STREAMS];
    bool is_written[MAX_VECTOR_STREAMS];
    Instruction *reduced;  // The phi, if there is a reduction.
} Vectorizer;

static uint8_t fail(Vectorizer *vectorizer) {
    vectorizer->has_failed = true;
    return 0;
}

static uint8_t add_input(Vectorizer *vectorizer, Instruction *value) {
    if (vectorizer->input_count == MAX_INPUTS) return fail(vectorizer);
    vectorizer->inputs[vectorizer->input_count] = value;
    return (uint8_t)vectorizer->input_count++;
}

static uint8_t add_step(Vectorizer *vectorizer, VectorStepKind kind, IrType type, uint8_t left, uint8_t right,
                        uint8_t operand) {
    VectorLoop *loop = &vectorizer->loop;
    if (loop->step_count == MAX_STEPS || type == IR_REFERENCE) return fail(vectorizer);
    if (type == IR_LONG || type == IR_DOUBLE) loop->lanes = VECTOR_BYTES / sizeof(int64_t);
    uint8_t position = loop->step_count++;
    vectorizer->steps[position] =
        (VectorStep){kind, type, kind == STEP_STORE ? NO_STEP : position, left, right, operand};
    return position;
}

// ---- Values ----

static bool has_all_arithmetic(IrType type) {
    return type == IR_INT || (type == IR_LONG && machine_vector_support().has_long_arithmetic);
}

static uint8_t vector_of(Vectorizer *vectorizer, Instruction *value);

static uint8_t broadcast(Vectorizer *vectorizer, Instruction *value) {
    return add_step(vectorizer, STEP_BROADCAST, value->type, NO_STEP, NO_STEP, add_input(vectorizer, value));
}

static uint8_t add_binary(Vectorizer *vectorizer, VectorStepKind kind, Instruction *left, Instruction *right) {
    uint8_t first = vector_of(vectorizer, left);
    return add_step(vectorizer, kind, left->type, first, vector_of(vectorizer, right), 0);
}

static uint8_t add_shift(Vectorizer *vectorizer, VectorStepKind kind, const Instruction *shift) {
    if (!is_constant(shift->inputs[1]) || (kind == STEP_SHIFT_RIGHT && !has_all_arithmetic(shift->type)))
        return fail(vectorizer);
    uint8_t distance = shift->inputs[1]->bits & (shift->type == IR_INT ? 31 : 63);
    return add_step(vectorizer, kind, shift->type, vector_of(vectorizer, shift->inputs[0]), NO_STEP, distance);
}

static uint8_t add_extension(Vectorizer *vectorizer, Instruction *value, uint8_t distance) {
    uint8_t raised = add_step(vectorizer, STEP_SHIFT_LEFT, IR_INT, vector_of(vectorizer, value), NO_STEP, distance);
    return add_step(vectorizer, STEP_SHIFT_RIGHT, IR_INT, raised, NO_STEP, distance);
}

// STEP_MINIMUM or STEP_MAXIMUM if the selection is one of those; else STEP_CHOOSE.
static VectorStepKind kind_of_selection(const Instruction *select) {
    Instruction *const *inputs = select->inputs;
    bool is_direct = inputs[0] == inputs[2] && inputs[1] == inputs[3];
    if (!has_all_arithmetic(select->type) || select->condition < IF_LESS || select->condition > IF_LESS_OR_EQUAL ||
        !(is_direct || (inputs[0] == inputs[3] && inputs[1] == inputs[2])))
        return STEP_CHOOSE;
    bool tests_less = select->condition == IF_LESS || select->condition == IF_LESS_OR_EQUAL;
    return tests_less == is_direct ? STEP_MINIMUM : STEP_MAXIMUM;
}

static uint8_t add_selection(Vectorizer *vectorizer, const Instruction *select) {
    Instruction *const *inputs = select->inputs;
    VectorStepKind kind = kind_of_selection(select);
    if (kind != STEP_CHOOSE) return add_binary(vectorizer, kind, inputs[0], inputs[1]);
    if (inputs[0]->type != select->type || is_floating(select->type) || select->condition >= IF_BELOW)
        return fail(vectorizer);
    int is_negated = select->condition & 1, is_swapped = select->condition - is_negated == IF_LESS;
    uint8_t if_set = vector_of(vectorizer, inputs[2 + is_negated]);
    uint8_t if_clear = vector_of(vectorizer, inputs[3 - is_negated]);
    uint8_t mask = add_binary(vectorizer, select->condition <= IF_NOT_EQUAL ? STEP_EQUAL : STEP_GREATER,
                              inputs[is_swapped], inputs[!is_swapped]);
    return add_step(vectorizer, STEP_CHOOSE, select->type, if_set, if_clear, mask);
}

static uint8_t translate(Vectorizer *vectorizer, Instruction *value) {
    Graph *graph = vectorizer->body->graph;
    Instruction **inputs = value->inputs;
    IrType type = value->type;
    int64_t sign = type == IR_FLOAT ? INT32_MIN : INT64_MIN;
    switch (value->operation) {
    case IR_ADD: return add_binary(vectorizer, STEP_ADD, inputs[0], inputs[1]);
    case IR_SUBTRACT: return add_binary(vectorizer, STEP_SUBTRACT, inputs[0], inputs[1]);
    case IR_MULTIPLY:
        if (!is_floating(type) && !has_all_arithmetic(type)) return fail(vectorizer);
        return add_binary(vectorizer, STEP_MULTIPLY, inputs[0], inputs[1]);
    case IR_FLOAT_DIVIDE: return add_binary(vectorizer, STEP_DIVIDE, inputs[0], inputs[1]);
    case IR_AND: return add_binary(vectorizer, STEP_AND, inputs[0], inputs[1]);
    case IR_OR: return add_binary(vectorizer, STEP_OR, inputs[0], inputs[1]);
    case IR_XOR: return add_binary(vectorizer, STEP_XOR, inputs[0], inputs[1]);
    case IR_ABSOLUTE: return add_binary(vectorizer, STEP_AND, inputs[0], graph_constant(graph, type, ~sign));
    case IR_NEGATE:
        return is_floating(type) ? add_binary(vectorizer, STEP_XOR, inputs[0], graph_constant(graph, type, sign))
                                 : add_binary(vectorizer, STEP_SUBTRACT, graph_constant(graph, type, 0), inputs[0]);
    case IR_SQUARE_ROOT:
        return add_step(vectorizer, STEP_SQUARE_ROOT, type, vector_of(vectorizer, inputs[0]), NO_STEP, 0);
    case IR_SHIFT_LEFT: return add_shift(vectorizer, STEP_SHIFT_LEFT, value);
    case IR_SHIFT_RIGHT: return add_shift(vectorizer, STEP_SHIFT_RIGHT, value);
    case IR_SHIFT_RIGHT_UNSIGNED: return add_shift(vectorizer, STEP_SHIFT_RIGHT_UNSIGNED, value);
    case IR_EXTEND_BYTE: return add_extension(vectorizer, inputs[0], 24);
    case IR_EXTEND_SHORT: return add_extension(vectorizer, inputs[0], 16);
    case IR_SELECT: return add_selection(vectorizer, value);
    case IR_CONVERT:
        if (!has_all_arithmetic(inputs[0]->type) && !(is_floating(inputs[0]->type) && is_floating(type)))
            return fail(vectorizer);
        return add_step(vectorizer, STEP_CONVERT, type, vector_of(vectorizer, inputs[0]), NO_STEP, inputs[0]->type);
    default: return fail(vectorizer);
    }
}

static uint8_t vector_of(Vectorizer *vectorizer, Instruction *value) {
    if (vectorizer->has_failed) return 0;
    for (uint8_t position = 0; position < vectorizer->loop.step_count; position++)
        if (vectorizer->values[position] == value) return position;
    uint8_t position =
        is_invariant(vectorizer->body, value) ? broadcast(vectorizer, value) : translate(vectorizer, value);
    vectorizer->values[position] = value;
    return position;
}

// ---- Memory ----

static bool have_same_index(const Instruction *left, const Instruction *right) {
    return left->inputs[1] == right->inputs[1] && left->access.offset == right->access.offset;
}

static uint8_t stream_of(Vectorizer *vectorizer, const Instruction *access) {
    VectorLoop *loop = &vectorizer->loop;
    Instruction *array = access->inputs[0], *index = access->inputs[1];
    for (uint8_t stream = 0; stream < loop->stream_count; stream++) {
        const Instruction *first = vectorizer->first_accesses[stream];
        if (first->inputs[0] == array && first->access.type == access->access.type && have_same_index(first, access))
            return stream;
    }
    int64_t stride;
    if (access->access.alias != ALIAS_ELEMENT || !is_invariant(vectorizer->body, array) || !index ||
        !find_stride(vectorizer->body, index, &stride) || stride != 1 || loop->stream_count == MAX_VECTOR_STREAMS)
        return fail(vectorizer);
    vectorizer->first_accesses[loop->stream_count] = access;
    loop->streams[loop->stream_count] = (VectorStream){
        add_input(vectorizer, array), add_input(vectorizer, first_value(vectorizer->body, index)), access->access};
    return loop->stream_count++;
}

static void add_store(Vectorizer *vectorizer, const Instruction *store) {
    Instruction *value = store->inputs[2];
    MemoryType type = store->access.type;
    if (value->operation == IR_EXTEND_BYTE ? type == MEMORY_BYTE
                                           : value->operation == IR_EXTEND_SHORT && type == MEMORY_SHORT)
        value = value->inputs[0];
    uint8_t vector = vector_of(vectorizer, value), stream = stream_of(vectorizer, store);
    vectorizer->is_written[stream] = true;
    add_step(vectorizer, STEP_STORE, value->type, vector, NO_STEP, stream);
}

// Other values are computed when a store or the reduction asks for them.
static void add_accesses(Vectorizer *vectorizer, const Block *block) {
    for (Instruction *instruction = block->first; instruction != block->last && !vectorizer->has_failed;
         instruction = instruction->next) {
        Operation operation = instruction->operation;
        if (operation == IR_LOAD)
            vectorizer->values[add_step(vectorizer, STEP_LOAD, instruction->type, NO_STEP, NO_STEP,
                                        stream_of(vectorizer, instruction))] = instruction;
        else if (operation == IR_STORE)
            add_store(vectorizer, instruction);
        else if (operation != IR_PHI && operation != IR_POLL && !has_property(instruction, IS_PURE))
            fail(vectorizer);
    }
}

// The number of trips to make in vectors.
static Instruction *vector_trips(Vectorizer *vectorizer, const Bound *bound) {
    Graph *graph = vectorizer->body->graph;
    Instruction *end = vectorizer->body->preheader->last, *none = graph_constant(graph, IR_INT, 0);
    Instruction *first = first_value(vectorizer->body, bound->counter);
    Instruction *trips = insert_binary(graph, end, IR_AND, insert_binary(graph, end, IR_SUBTRACT, bound->limit, first),
                                       graph_constant(graph, IR_INT, -(int64_t)vectorizer->loop.lanes));
    trips = insert_select(graph, end, test_of(first, IF_LESS, bound->limit), trips, none);
    for (uint32_t one = 0; one < vectorizer->loop.stream_count; one++) {
        for (uint32_t other = 0; other < one; other++) {
            const Instruction *left = vectorizer->first_accesses[one], *right = vectorizer->first_accesses[other];
            if ((vectorizer->is_written[one] || vectorizer->is_written[other]) &&
                left->access.type == right->access.type && !have_same_index(left, right))
                trips = insert_select(graph, end, test_of(left->inputs[0], IF_EQUAL, right->inputs[0]), none, trips);
        }
    }
    return trips;
}

// ---- Reductions. Only those of ints and longs give the same result in any order. ----

// STEP_CHOOSE if the instruction cannot be part of one.
static VectorStepKind kind_of_update(const Instruction *update) {
    switch (is_floating(update->type) ? IR_PHI : update->operation) {
    case IR_ADD:
    case IR_SUBTRACT: return STEP_ADD;
    case IR_AND: return STEP_AND;
    case IR_OR: return STEP_OR;
    case IR_XOR: return STEP_XOR;
    case IR_SELECT: return kind_of_selection(update);
    default: return STEP_CHOOSE;
    }
}

// The input through which a chain of updates of one kind leads back to the phi, or -1.
static int side_of_phi(const Vectorizer *vectorizer, const Instruction *update, int depth) {
    if (!depth || kind_of_update(update) != vectorizer->loop.combination) return -1;
    for (int side = 0; side < (update->operation == IR_SUBTRACT ? 1 : 2); side++)
        if (update->inputs[side] == vectorizer->reduced ||
            side_of_phi(vectorizer, update->inputs[side], depth - 1) >= 0)
            return side;
    return -1;
}

// Lanes may all start with the initial value only if it does no harm to combine it several times.
static bool is_idempotent(VectorStepKind kind) { return kind != STEP_ADD && kind != STEP_XOR; }

static void add_reduction(Vectorizer *vectorizer, Instruction *phi) {
    enum { MAX_UPDATES = 4 };
    VectorLoop *loop = &vectorizer->loop;
    loop->combination = kind_of_update(phi->inputs[1]);
    if (vectorizer->reduced || loop->combination == STEP_CHOOSE) fail(vectorizer);
    vectorizer->reduced = phi;
    loop->accumulator =
        broadcast(vectorizer, is_idempotent(loop->combination) ? phi->inputs[0]
                                                               : graph_constant(vectorizer->body->graph, phi->type, 0));
    for (Instruction *update = phi->inputs[1]; update != phi && !vectorizer->has_failed;) {
        int side = side_of_phi(vectorizer, update, MAX_UPDATES);
        if (side < 0 || is_invariant(vectorizer->body, update)) {
            fail(vectorizer);
            return;
        }
        VectorStepKind kind = update->operation == IR_SUBTRACT ? STEP_SUBTRACT : loop->combination;
        uint8_t step =
            add_step(vectorizer, kind, phi->type, loop->accumulator, vector_of(vectorizer, update->inputs[!side]), 0);
        vectorizer->steps[step].result = loop->accumulator;
        update = update->inputs[side];
    }
}

// ---- Putting it together ----

// A broadcast vector keeps its number throughout. Any other gives it up at its last use.
static void number_vectors(Vectorizer *vectorizer) {
    VectorLoop *loop = &vectorizer->loop;
    uint8_t numbers[MAX_STEPS], last_uses[MAX_STEPS] = {0};
    for (uint8_t position = 0; position < loop->step_count; position++) {
        const VectorStep *step = &vectorizer->steps[position];
        if (step->kind == STEP_BROADCAST) numbers[position] = loop->vector_count++;
        if (step->left != NO_STEP) last_uses[step->left] = position;
        if (step->right != NO_STEP) last_uses[step->right] = position;
        if (step->kind == STEP_CHOOSE) last_uses[step->operand] = position;
    }
    uint32_t kept = loop->vector_count;
    uint64_t unused = UINT64_MAX << kept;
    for (uint8_t position = 0; position < loop->step_count && loop->vector_count <= MAX_VECTORS; position++) {
        VectorStep *step = &vectorizer->steps[position];
        uint8_t *reads[] = {&step->left, &step->right, step->kind == STEP_CHOOSE ? &step->operand : NULL};
        for (size_t index = 0; index < COUNT_OF(reads); index++) {
            if (!reads[index] || *reads[index] == NO_STEP) continue;
            uint8_t source = *reads[index];
            *reads[index] = numbers[source];
            if (last_uses[source] == position && numbers[source] >= kept) unused |= UINT64_C(1) << numbers[source];
        }
        if (step->result == position && step->kind != STEP_BROADCAST) {
            numbers[position] = (uint8_t)__builtin_ctzll(unused);
            unused &= unused - 1;
            loop->vector_count = MAXIMUM(loop->vector_count, numbers[position] + 1);
        }
        if (step->result != NO_STEP) step->result = numbers[step->result];
    }
    if (loop->vector_count > MAX_VECTORS) fail(vectorizer);
    if (vectorizer->reduced) loop->accumulator = numbers[loop->accumulator];
}

static void insert_vector_loop(Vectorizer *vectorizer, Instruction *trips) {
    const LoopBody *body = vectorizer->body;
    Graph *graph = body->graph;
    Instruction *end = body->preheader->last, *reduced = vectorizer->reduced;
    Instruction *result =
        instruction_new(graph, IR_VECTOR_LOOP, reduced ? reduced->type : IR_VOID, vectorizer->input_count);
    vectorizer->inputs[0] = trips;
    memcpy(result->inputs, vectorizer->inputs, vectorizer->input_count * sizeof(Instruction *));
    vectorizer->loop.steps =
        arena_copy(graph->arena, vectorizer->steps, vectorizer->loop.step_count * sizeof(VectorStep));
    result->vector_loop = arena_copy(graph->arena, &vectorizer->loop, sizeof(VectorLoop));
    insert_before(end, result);

    FOR_EACH_PHI(body->header, phi) {
        int64_t stride = 0;
        if (phi != reduced && find_stride(body, phi, &stride)) {
            Instruction *distance =
                insert_binary(graph, end, IR_MULTIPLY, trips, graph_constant(graph, IR_INT, stride));
            phi->inputs[0] = insert_binary(graph, end, IR_ADD, phi->inputs[0], distance);
        }
    }
    if (reduced) {
        VectorStepKind kind = vectorizer->loop.combination;
        reduced->inputs[0] = is_idempotent(kind) ? result
                                                 : insert_binary(graph, end, kind == STEP_ADD ? IR_ADD : IR_XOR, result,
                                                                 reduced->inputs[0]);
    }
    float scale = (float)vectorizer->loop.lanes / 2 / runs_per_entry(body, body->header);
    VECTOR_FOR_EACH(&body->blocks, block)(*block)->frequency *= scale;
}

static void vectorize(LoopBody *body) {
    Bound bound;
    if (body->blocks.count != 2 || body->header->last->operation != IR_BRANCH ||
        runs_per_entry(body, body->latch) < MIN_TRIPS || !find_bound(body, body->header->last, &bound) ||
        bound.stride != 1)
        return;
    Vectorizer vectorizer = {.body = body, .loop.lanes = VECTOR_BYTES / sizeof(int32_t), .input_count = 1};
    vectorizer.loop.is_doubled =
        machine_vector_support().has_double_length && runs_per_entry(body, body->latch) >= MIN_DOUBLED_TRIPS;
    add_accesses(&vectorizer, body->header);
    add_accesses(&vectorizer, body->latch);
    FOR_EACH_PHI(body->header, phi) {
        int64_t stride;
        if (!vectorizer.has_failed && !(phi->type == IR_INT && find_stride(body, phi, &stride)))
            add_reduction(&vectorizer, phi);
    }
    if (!vectorizer.has_failed) number_vectors(&vectorizer);
    if (vectorizer.has_failed || !vectorizer.loop.stream_count) return;
    Instruction *trips = vector_trips(&vectorizer, &bound);
    if (!is_constant_of(trips, 0)) insert_vector_loop(&vectorizer, trips);
}

void vectorize_loops(Compilation *compilation) {
    if (!machine_supports(IR_VECTOR_LOOP)) return;
    LoopBodies bodies = find_loop_bodies(&compilation->graph);
    VECTOR_FOR_EACH(&bodies, body) vectorize(body);
}
