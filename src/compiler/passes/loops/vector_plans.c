// Until numbers are given out, a step names each vector by the position of the step that makes it.
#include "compiler/passes/loops/vector_plans.h"

enum { NO_STEP = UINT8_MAX };

// A loop must average this many trips for each lane to be worth longer vectors, which leave more trips over.
#define MIN_TRIPS_PER_LANE 8.0f

static uint8_t fail(VectorPlan *plan) {
    plan->has_failed = true;
    return 0;
}

static uint8_t add_input(VectorPlan *plan, Instruction *value) {
    if (plan->input_count == MAX_INPUTS) return fail(plan);
    plan->inputs[plan->input_count] = value;
    return (uint8_t)plan->input_count++;
}

static uint8_t add_step(VectorPlan *plan, VectorStepKind kind, IrType type, uint8_t left, uint8_t right,
                        uint8_t operand) {
    VectorLoop *loop = &plan->loop;
    if (loop->step_count == MAX_STEPS || type == IR_REFERENCE) return fail(plan);
    if (type == IR_LONG || type == IR_DOUBLE) loop->lanes = VECTOR_BYTES / sizeof(int64_t);
    uint8_t position = loop->step_count++;
    plan->steps[position] = (VectorStep){kind, type, kind == STEP_STORE ? NO_STEP : position, left, right, operand};
    return position;
}

// ---- Values ----

static bool has_all_arithmetic(IrType type) {
    return type == IR_INT || (type == IR_LONG && machine_vector_support().has_long_arithmetic);
}

static uint8_t vector_of(VectorPlan *plan, Instruction *value);

static uint8_t broadcast(VectorPlan *plan, Instruction *value) {
    return add_step(plan, STEP_BROADCAST, value->type, NO_STEP, NO_STEP, add_input(plan, value));
}

static uint8_t add_binary(VectorPlan *plan, VectorStepKind kind, Instruction *left, Instruction *right) {
    uint8_t first = vector_of(plan, left);
    return add_step(plan, kind, left->type, first, vector_of(plan, right), 0);
}

static uint8_t add_shift(VectorPlan *plan, VectorStepKind kind, const Instruction *shift) {
    if (!is_constant(shift->inputs[1]) || (kind == STEP_SHIFT_RIGHT && !has_all_arithmetic(shift->type)))
        return fail(plan);
    uint8_t distance = shift->inputs[1]->bits & (shift->type == IR_INT ? 31 : 63);
    return add_step(plan, kind, shift->type, vector_of(plan, shift->inputs[0]), NO_STEP, distance);
}

static uint8_t add_extension(VectorPlan *plan, Instruction *value, uint8_t distance) {
    uint8_t raised = add_step(plan, STEP_SHIFT_LEFT, IR_INT, vector_of(plan, value), NO_STEP, distance);
    return add_step(plan, STEP_SHIFT_RIGHT, IR_INT, raised, NO_STEP, distance);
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

static uint8_t add_selection(VectorPlan *plan, const Instruction *select) {
    Instruction *const *inputs = select->inputs;
    VectorStepKind kind = kind_of_selection(select);
    if (kind != STEP_CHOOSE) return add_binary(plan, kind, inputs[0], inputs[1]);
    if (inputs[0]->type != select->type || is_floating(select->type) || select->condition >= IF_BELOW)
        return fail(plan);
    int is_negated = select->condition & 1, is_swapped = select->condition - is_negated == IF_LESS;
    uint8_t if_set = vector_of(plan, inputs[2 + is_negated]);
    uint8_t if_clear = vector_of(plan, inputs[3 - is_negated]);
    uint8_t mask = add_binary(plan, select->condition <= IF_NOT_EQUAL ? STEP_EQUAL : STEP_GREATER, inputs[is_swapped],
                              inputs[!is_swapped]);
    return add_step(plan, STEP_CHOOSE, select->type, if_set, if_clear, mask);
}

static uint8_t translate(VectorPlan *plan, Instruction *value) {
    Graph *graph = plan->body->graph;
    Instruction **inputs = value->inputs;
    IrType type = value->type;
    int64_t sign = type == IR_FLOAT ? INT32_MIN : INT64_MIN;
    switch (value->operation) {
    case IR_ADD: return add_binary(plan, STEP_ADD, inputs[0], inputs[1]);
    case IR_SUBTRACT: return add_binary(plan, STEP_SUBTRACT, inputs[0], inputs[1]);
    case IR_MULTIPLY:
        if (!is_floating(type) && !has_all_arithmetic(type)) return fail(plan);
        return add_binary(plan, STEP_MULTIPLY, inputs[0], inputs[1]);
    case IR_FLOAT_DIVIDE: return add_binary(plan, STEP_DIVIDE, inputs[0], inputs[1]);
    case IR_FLOAT_MINIMUM: return add_binary(plan, STEP_MINIMUM, inputs[0], inputs[1]);
    case IR_FLOAT_MAXIMUM: return add_binary(plan, STEP_MAXIMUM, inputs[0], inputs[1]);
    case IR_AND: return add_binary(plan, STEP_AND, inputs[0], inputs[1]);
    case IR_OR: return add_binary(plan, STEP_OR, inputs[0], inputs[1]);
    case IR_XOR: return add_binary(plan, STEP_XOR, inputs[0], inputs[1]);
    case IR_ABSOLUTE: return add_binary(plan, STEP_AND, inputs[0], graph_constant(graph, type, ~sign));
    case IR_NEGATE:
        return is_floating(type) ? add_binary(plan, STEP_XOR, inputs[0], graph_constant(graph, type, sign))
                                 : add_binary(plan, STEP_SUBTRACT, graph_constant(graph, type, 0), inputs[0]);
    case IR_SQUARE_ROOT: return add_step(plan, STEP_SQUARE_ROOT, type, vector_of(plan, inputs[0]), NO_STEP, 0);
    case IR_SHIFT_LEFT: return add_shift(plan, STEP_SHIFT_LEFT, value);
    case IR_SHIFT_RIGHT: return add_shift(plan, STEP_SHIFT_RIGHT, value);
    case IR_SHIFT_RIGHT_UNSIGNED: return add_shift(plan, STEP_SHIFT_RIGHT_UNSIGNED, value);
    case IR_EXTEND_BYTE: return add_extension(plan, inputs[0], 24);
    case IR_EXTEND_SHORT: return add_extension(plan, inputs[0], 16);
    case IR_SELECT: return add_selection(plan, value);
    case IR_CONVERT:
        if (!has_all_arithmetic(inputs[0]->type) && !(is_floating(inputs[0]->type) && is_floating(type)))
            return fail(plan);
        return add_step(plan, STEP_CONVERT, type, vector_of(plan, inputs[0]), NO_STEP, inputs[0]->type);
    default: return fail(plan);
    }
}

static uint8_t vector_of(VectorPlan *plan, Instruction *value) {
    if (plan->has_failed) return 0;
    for (uint8_t position = 0; position < plan->loop.step_count; position++)
        if (plan->values[position] == value) return position;
    uint8_t position = is_invariant(plan->body, value) ? broadcast(plan, value) : translate(plan, value);
    plan->values[position] = value;
    return position;
}

// ---- Memory ----

static uint8_t stream_of(VectorPlan *plan, const Instruction *access) {
    VectorLoop *loop = &plan->loop;
    Instruction *array = access->inputs[0], *index = access->inputs[1];
    for (uint8_t stream = 0; stream < loop->stream_count; stream++) {
        const Instruction *first = plan->first_accesses[stream];
        if (first->inputs[0] == array && first->access.type == access->access.type && have_same_index(first, access))
            return stream;
    }
    int64_t stride;
    if (access->access.alias != ALIAS_ELEMENT || !is_invariant(plan->body, array) || !index ||
        !find_stride(plan->body, index, &stride) || stride != 1 || loop->stream_count == MAX_VECTOR_STREAMS)
        return fail(plan);
    plan->first_accesses[loop->stream_count] = access;
    loop->streams[loop->stream_count] = (VectorStream){add_input(plan, array), add_input(plan, index), access->access};
    return loop->stream_count++;
}

static void add_store(VectorPlan *plan, const Instruction *store) {
    Instruction *value = store->inputs[2];
    MemoryType type = store->access.type;
    if (value->operation == IR_EXTEND_BYTE ? type == MEMORY_BYTE
                                           : value->operation == IR_EXTEND_SHORT && type == MEMORY_SHORT)
        value = value->inputs[0];
    if (type == MEMORY_CHAR && value->operation == IR_AND && is_constant_of(value->inputs[1], UINT16_MAX))
        value = value->inputs[0];
    uint8_t vector = vector_of(plan, value), stream = stream_of(plan, store);
    plan->is_written[stream] = true;
    add_step(plan, STEP_STORE, value->type, vector, NO_STEP, stream);
}

// Other values are computed when a store or the reduction asks for them.
static void add_accesses(VectorPlan *plan, const Block *block) {
    for (Instruction *instruction = block->first; instruction != block->last && !plan->has_failed;
         instruction = instruction->next) {
        Operation operation = instruction->operation;
        if (operation == IR_LOAD)
            plan->values[add_step(plan, STEP_LOAD, instruction->type, NO_STEP, NO_STEP, stream_of(plan, instruction))] =
                instruction;
        else if (operation == IR_STORE)
            add_store(plan, instruction);
        else if (operation != IR_PHI && operation != IR_POLL && !has_property(instruction, IS_PURE))
            fail(plan);
    }
}

// ---- Reductions. Of floats and doubles, only minima and maxima are the same in any order. ----

// STEP_CHOOSE if the instruction cannot be part of one.
static VectorStepKind kind_of_update(const Instruction *update) {
    if (update->operation == IR_FLOAT_MINIMUM) return STEP_MINIMUM;
    if (update->operation == IR_FLOAT_MAXIMUM) return STEP_MAXIMUM;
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
static int side_of_phi(const VectorPlan *plan, const Instruction *update, int depth) {
    if (!depth || kind_of_update(update) != plan->loop.combination) return -1;
    for (int side = 0; side < (update->operation == IR_SUBTRACT ? 1 : 2); side++)
        if (update->inputs[side] == plan->reduced || side_of_phi(plan, update->inputs[side], depth - 1) >= 0)
            return side;
    return -1;
}

static void add_reduction(VectorPlan *plan, Instruction *phi) {
    enum { MAX_UPDATES = 4 };
    VectorLoop *loop = &plan->loop;
    loop->combination = kind_of_update(phi->inputs[1]);
    if (loop->combination == STEP_CHOOSE) fail(plan);
    loop->accumulator =
        broadcast(plan, is_idempotent(loop->combination) ? phi : graph_constant(plan->body->graph, phi->type, 0));
    for (Instruction *update = phi->inputs[1]; update != phi && !plan->has_failed;) {
        int side = side_of_phi(plan, update, MAX_UPDATES);
        if (side < 0 || is_invariant(plan->body, update)) {
            fail(plan);
            return;
        }
        VectorStepKind kind = update->operation == IR_SUBTRACT ? STEP_SUBTRACT : loop->combination;
        uint8_t step = add_step(plan, kind, phi->type, loop->accumulator, vector_of(plan, update->inputs[!side]), 0);
        plan->steps[step].result = loop->accumulator;
        update = update->inputs[side];
    }
}

// ---- Putting it together ----

// A broadcast vector keeps its number throughout. Any other gives it up at its last use.
static void number_vectors(VectorPlan *plan) {
    VectorLoop *loop = &plan->loop;
    uint8_t numbers[MAX_STEPS], last_uses[MAX_STEPS] = {0};
    for (uint8_t position = 0; position < loop->step_count; position++) {
        const VectorStep *step = &plan->steps[position];
        if (step->kind == STEP_BROADCAST) numbers[position] = loop->vector_count++;
        if (step->left != NO_STEP) last_uses[step->left] = position;
        if (step->right != NO_STEP) last_uses[step->right] = position;
        if (step->kind == STEP_CHOOSE) last_uses[step->operand] = position;
    }
    uint32_t kept = loop->vector_count;
    uint64_t unused = UINT64_MAX << kept;
    for (uint8_t position = 0; position < loop->step_count && loop->vector_count <= MAX_VECTORS; position++) {
        VectorStep *step = &plan->steps[position];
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
    if (loop->vector_count > MAX_VECTORS) fail(plan);
    if (plan->reduced) loop->accumulator = numbers[loop->accumulator];
}

// Whether the low bits of the result depend only on the low bits of the inputs, and there is an instruction for them.
static bool works_on_narrow_lanes(const VectorStep *step, int scale) {
    switch (step->kind) {
    case STEP_BROADCAST ... STEP_SUBTRACT:
    case STEP_AND ... STEP_XOR: return step->type == IR_INT;
    default: return step->kind == STEP_MULTIPLY && step->type == IR_INT && scale == 1;
    }
}

// Bytes, or shorts and chars, need not become ints if only their own bits are stored.
static bool can_stay_narrow(const VectorPlan *plan, int scale) {
    for (uint32_t stream = 0; stream < plan->loop.stream_count; stream++)
        if (plan->loop.streams[stream].access.scale != scale) return false;
    for (uint32_t position = 0; position < plan->loop.step_count; position++)
        if (!works_on_narrow_lanes(&plan->steps[position], scale)) return false;
    return scale <= 1 && !plan->reduced;
}

static bool has_floating_extremum(const VectorPlan *plan) {
    for (const VectorStep *step = plan->steps; step < plan->steps + plan->loop.step_count; step++)
        if ((step->kind == STEP_MINIMUM || step->kind == STEP_MAXIMUM) && is_floating(step->type)) return true;
    return false;
}

static void choose_length(VectorPlan *plan) {
    VectorLoop *loop = &plan->loop;
    int scale = loop->streams[0].access.scale;
    float lanes = runs_per_entry(plan->body, plan->body->latch) / MIN_TRIPS_PER_LANE;
    loop->is_narrow = can_stay_narrow(plan, scale) && lanes >= (float)(VECTOR_BYTES >> scale);
    if (loop->is_narrow)
        loop->lanes = VECTOR_BYTES >> scale;
    else if (machine_vector_support().has_double_length && !has_floating_extremum(plan))
        loop->is_doubled = lanes * sizeof(int32_t) >= VECTOR_BYTES;
}

bool plan_vector_loop(VectorPlan *plan) {
    plan->loop.lanes = VECTOR_BYTES / sizeof(int32_t);
    plan->input_count = 1;
    add_accesses(plan, plan->body->header);
    add_accesses(plan, plan->body->latch);
    if (plan->reduced && !plan->has_failed) add_reduction(plan, plan->reduced);
    if (plan->has_failed || !plan->loop.stream_count) return false;
    choose_length(plan);
    number_vectors(plan);
    return !plan->has_failed;
}
