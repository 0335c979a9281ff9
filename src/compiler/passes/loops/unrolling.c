// unrolling.c: copies the bodies of counted loops.
//
// The copies go before the loop, which stays as it is to make the remaining trips. They do not test the bound, and
// leave only by the loop's other exits, if it has any.
#include "compiler/passes/duplication.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/optimizations.h"

#include <math.h>

enum {
    MAX_FLATTENED_TRIPS = 16,
    MAX_FLATTENED_SIZE = 160,  // Sizes are in instructions, of all the copies together.
    MAX_STRIP_TRIPS = 8,
    MAX_STRIP_SIZE = 80,
    MAX_UNPOLLED_WORK = 10000,  // Instructions executed.
    MAX_GROWTH = 1000,          // Of the whole graph, in each pass.
};

// A strip is worth having if the loop is expected to complete this many each time it is entered.
#define MIN_STRIPS 3.0f

typedef struct {
    LoopBody *body;
    Duplication *duplication;
    Bound bound;
    uint32_t size;
    bool has_calls;
    Block *end;           // Of the copies so far; not yet terminated.
    Instruction **state;  // What the header's phis are there, in their order.
    Block **copies;       // By the id of the original.
} Unroller;

// An innermost loop whose header ends in a bound.
static bool is_simple_loop(Unroller *unroller) {
    const LoopBody *body = unroller->body;
    if (body->loop->has_inner_loop || body->header->last->operation != IR_BRANCH ||
        !find_bound(body, body->header->last, &unroller->bound))
        return false;
    VECTOR_FOR_EACH(&body->blocks, each) {
        const Block *block = *each;
        if (!has_property(block->last, IS_TERMINATOR)) return false;
        FOR_EACH_INSTRUCTION(block, instruction) {
            Operation operation = instruction->operation;
            unroller->size += operation != IR_PHI && operation != IR_POLL && operation != IR_JUMP;
            unroller->has_calls |=
                operation == IR_CALL_LEAF || (has_property(instruction, IS_SAFEPOINT) && operation != IR_POLL);
        }
    }
    return true;
}

static Instruction *poll_of(const Block *header) {
    Instruction *instruction = header->first;
    while (instruction && instruction->operation != IR_POLL) instruction = instruction->next;
    return instruction;
}

static void remove_poll(const Block *header) {
    if (poll_of(header)) instruction_remove(poll_of(header));
}

// The most trips that the loop can make, or a negative number if that is unknown. `is_exact` says that it makes them.
static int64_t most_trips(const Unroller *unroller, bool *is_exact) {
    const Bound *bound = &unroller->bound;
    Range first = range_of(first_value(unroller->body, bound->counter)), limit = range_of(bound->limit);
    *is_exact = first.low == first.high && limit.low == limit.high;
    int64_t step = llabs(bound->stride);
    int64_t distance = bound->stride > 0 ? limit.high - first.low : first.high - limit.low;
    bool may_wrap = bound->stride > 0 ? limit.high + step > INT32_MAX : limit.low - step < INT32_MIN;
    if (may_wrap || (bound->is_inequality && (!*is_exact || distance < 0))) return -1;
    return MAXIMUM(distance + bound->is_inclusive + step - 1, 0) / step;
}

// ---- Copying ----

static void bind_phis(const Unroller *unroller) {
    Instruction **value = unroller->state;
    FOR_EACH_PHI(unroller->body->header, phi) substitution_set(unroller->body->substitution, phi, *value++);
}

// Whatever has been computed on the way to an exit may be used beyond it.
static void copy_exit(Unroller *unroller, const Block *original, uint32_t index, float scale) {
    const LoopBody *body = unroller->body;
    Block *between = copy_exit_edge(body->graph, unroller->copies[original->id], index, original->successors[index]);
    between->frequency *= scale;
    for (const Block *block = original; block != body->preheader; block = block->dominator) {
        FOR_EACH_INSTRUCTION(block, value)
        add_twin(unroller->duplication, value, substitute(body->substitution, value), between);
    }
}

static void copy_block(Unroller *unroller, const Block *original, float scale) {
    const LoopBody *body = unroller->body;
    Block *copy = unroller->copies[original->id] = block_new(body->graph, original->frequency * scale);
    for (uint32_t index = 0; original != body->header && index < original->predecessor_count; index++) {
        const Block *from = original->predecessors[index];
        block_link(body->graph, unroller->copies[from->id], from == body->header ? 0 : successor_index(from, original),
                   copy);
    }
    for (Instruction *instruction = original->first; instruction != original->last; instruction = instruction->next)
        if (original != body->header || (instruction->operation != IR_PHI && instruction->operation != IR_POLL))
            block_append(copy, substituted_copy(body->substitution, instruction));
    if (original == body->header)
        block_terminate(body->graph, copy, instruction_new(body->graph, IR_JUMP, IR_VOID, 0), 1);
    else if (original != body->latch)
        block_terminate(body->graph, copy, substituted_copy(body->substitution, original->last),
                        original->successor_count);
    for (uint32_t index = 0; original != body->header && index < original->successor_count; index++)
        if (!loop_contains(body->loop, original->successors[index])) copy_exit(unroller, original, index, scale);
}

// Appends one trip that is known to pass the bound, and runs at `frequency`.
static void copy_trip(Unroller *unroller, float frequency) {
    const LoopBody *body = unroller->body;
    const Block *first = body->header->successors[staying_edge(body, body->header)];
    bind_phis(unroller);
    VECTOR_FOR_EACH(&body->blocks, block) copy_block(unroller, *block, frequency / MAXIMUM(first->frequency, FLT_MIN));
    unroller->copies[body->header->id]->frequency = frequency;
    block_jump(body->graph, unroller->end, unroller->copies[body->header->id]);
    unroller->end = unroller->copies[body->latch->id];
    Instruction **value = unroller->state;
    FOR_EACH_PHI(body->header, phi) *value++ = substitute(body->substitution, phi->inputs[1]);
}

static uint32_t phi_count(const Block *block) {
    uint32_t count = 0;
    FOR_EACH_PHI(block, phi) count++;
    return count;
}

// Opens the edge from the preheader.
static void begin_copies(Unroller *unroller) {
    const LoopBody *body = unroller->body;
    unroller->copies = ARENA_ARRAY(body->graph->arena, Block *, VECTOR_LAST(&body->blocks)->id + 1);
    Instruction **value = unroller->state = ARENA_ARRAY(body->graph->arena, Instruction *, phi_count(body->header));
    FOR_EACH_PHI(body->header, phi) *value++ = phi->inputs[0];
    unroller->end = body->preheader;
    instruction_remove(body->preheader->last);
}

// Leads from `from` into the original loop, whose phis start as `values`, and which is left with `trips` to make.
static void end_copies(const Unroller *unroller, Block *from, Instruction *const *values, float trips) {
    const LoopBody *body = unroller->body;
    block_terminate(body->graph, from, instruction_new(body->graph, IR_JUMP, IR_VOID, 0), 1);
    from->successors[0] = body->header;
    body->header->predecessors[0] = from;
    FOR_EACH_PHI(body->header, phi) phi->inputs[0] = *values++;
    float scale = (trips + 1) / MAXIMUM(runs_per_entry(body, body->header), 1);
    VECTOR_FOR_EACH(&body->blocks, block) {
        (*block)->frequency *= scale;
        substitution_forget(body->substitution, *block);
    }
}

// ---- Flattening ----

static uint32_t flatten(Unroller *unroller) {
    const LoopBody *body = unroller->body;
    bool is_exact;
    if (body->preheader->frequency < COLD_FREQUENCY) return 0;
    int64_t trips = most_trips(unroller, &is_exact);
    if (!is_exact || trips <= 0 || trips > MAX_FLATTENED_TRIPS || trips * unroller->size > MAX_FLATTENED_SIZE) return 0;
    begin_copies(unroller);
    for (int64_t trip = 0; trip < trips; trip++) copy_trip(unroller, body->preheader->frequency);
    end_copies(unroller, unroller->end, unroller->state, 0);
    remove_poll(body->header);
    take_only_edge(body->graph, body->header, !staying_edge(body, body->header));
    return (uint32_t)trips * unroller->size;
}

// ---- Strips ----

// While the counter is short of this, `trips` more will pass the bound.
static Instruction *strip_limit(const Unroller *unroller, uint32_t trips) {
    const Bound *bound = &unroller->bound;
    Graph *graph = unroller->body->graph;
    Instruction *position = unroller->body->preheader->last;
    int64_t reach = bound->stride * (trips - 1), extreme = reach > 0 ? INT32_MIN : INT32_MAX;
    Instruction *limit =
        insert_binary(graph, position, IR_SUBTRACT, bound->limit, graph_constant(graph, IR_INT, reach));
    Test wraps =
        test_of(bound->limit, reach > 0 ? IF_LESS : IF_GREATER, graph_constant(graph, IR_INT, extreme + reach));
    return insert_select(graph, position, wraps, graph_constant(graph, IR_INT, extreme), limit);
}

// Makes its phis the current state, and leaves its branch without successors.
static Block *begin_strip_loop(Unroller *unroller, Instruction *limit, float frequency) {
    const LoopBody *body = unroller->body;
    Graph *graph = body->graph;
    Block *header = block_new(graph, frequency);
    block_jump(graph, unroller->end, header);
    Instruction **value = unroller->state;
    FOR_EACH_PHI(body->header, original) {
        Instruction *phi = instruction_copy(graph, original);
        phi->inputs[0] = *value;
        block_append(header, *value++ = phi);
    }
    bind_phis(unroller);
    header->header_state = substitute_state(body->substitution, body->header->header_state);
    if (poll_of(body->header)) block_append(header, substituted_copy(body->substitution, poll_of(body->header)));

    Instruction *branch = instruction_new(graph, IR_BRANCH, IR_VOID, 2);
    block_terminate(graph, header, branch, 2);
    Instruction *counter = evaluate_induction(body, unroller->bound.counter, branch);
    set_test(branch, test_of(counter, unroller->bound.stride > 0 ? IF_LESS : IF_GREATER, limit));
    return header;
}

static void unroll_by(Unroller *unroller, uint32_t trips) {
    const LoopBody *body = unroller->body;
    Graph *graph = body->graph;
    Instruction *limit = strip_limit(unroller, trips);
    float frequency = body->header->frequency / (float)trips;
    begin_copies(unroller);
    Block *header = begin_strip_loop(unroller, limit, frequency), *exit = block_new(graph, body->preheader->frequency);
    Instruction **at_exit = arena_copy(graph->arena, unroller->state, phi_count(header) * sizeof(Instruction *));
    block_link(graph, header, 0, unroller->end = block_new(graph, frequency));
    block_link(graph, header, 1, exit);

    for (uint32_t trip = 0; trip < trips; trip++) copy_trip(unroller, frequency);
    block_jump(graph, unroller->end, header);
    Instruction **value = unroller->state;
    FOR_EACH_PHI(header, phi) phi->inputs[1] = *value++;
    end_copies(unroller, exit, at_exit, (float)trips / 2);

    // Less than a strip remains, unless the counter can wrap around.
    const Bound *bound = &unroller->bound;
    if (llabs(bound->stride) == 1 && !bound->is_inclusive && !bound->is_inequality) remove_poll(body->header);
}

static uint32_t unroll(Unroller *unroller) {
    const LoopBody *body = unroller->body;
    bool is_exact;
    if (unroller->has_calls) return 0;
    int64_t most = most_trips(unroller, &is_exact);
    if (most >= 0 && most * unroller->size <= MAX_UNPOLLED_WORK) remove_poll(body->header);

    uint32_t trips = MAX_STRIP_TRIPS;
    float expected = MINIMUM(runs_per_entry(body, body->header), most >= 0 ? (float)most : INFINITY);
    while (trips > 1 && (trips * unroller->size > MAX_STRIP_SIZE || expected < MIN_STRIPS * (float)trips)) trips /= 2;
    if (trips == 1 || body->header->frequency < 1) return 0;
    unroll_by(unroller, trips);
    return trips * unroller->size;
}

// `transform` returns the number of instructions that it has added.
static bool transform_loops(Compilation *compilation, uint32_t (*transform)(Unroller *)) {
    Graph *graph = &compilation->graph;
    LoopBodies bodies = find_loop_bodies(graph);
    if (!bodies.count) return false;
    Duplication duplication;
    duplication_initialize(&duplication, graph);
    uint32_t growth = 0;
    VECTOR_FOR_EACH(&bodies, body) {
        Unroller unroller = {.body = body, .duplication = &duplication};
        if (growth < MAX_GROWTH && is_simple_loop(&unroller)) growth += transform(&unroller);
    }
    if (!growth) return false;
    finish_duplication(&duplication);
    simplify(compilation);
    number_values(compilation);
    return true;
}

bool try_flattening_loops(Compilation *compilation) { return transform_loops(compilation, flatten); }
void flatten_loops(Compilation *compilation) { transform_loops(compilation, flatten); }
void unroll_loops(Compilation *compilation) { transform_loops(compilation, unroll); }
