// unrolling.c: flattens short counted loops, and runs long ones in strips.
//
// The copies go before the loop, which stays as it is to make the remaining trips. They do not test the bound, and
// leave only by the loop's other exits, if it has any.
#include "compiler/passes/loops/trips.h"
#include "compiler/passes/optimizations.h"

#include <math.h>

enum {
    MAX_FLATTENED_TRIPS = 16,
    MAX_FLATTENED_SIZE = 160,  // Sizes are in instructions, of all the copies together.
    MAX_STRIP_TRIPS = 8,
    MAX_STRIP_SIZE = 80,
    MAX_UNPOLLED_WORK = 10000,  // Instructions executed.
};

// A strip is worth having if the loop is expected to complete this many each time it is entered.
#define MIN_STRIPS 3.0f

static bool find_header_bound(const LoopBody *body, Bound *bound) {
    return body->header->last->operation == IR_BRANCH && find_bound(body, body->header->last, bound);
}

static void remove_poll(const Block *header) {
    if (poll_of(header)) instruction_remove(poll_of(header));
}

// The most trips that the loop can make, or a negative number if that is unknown. `is_exact` says that it makes them.
static int64_t most_trips(const LoopBody *body, const Bound *bound, bool *is_exact) {
    Range first = range_of(first_value(body, bound->counter)), limit = range_of(bound->limit);
    *is_exact = first.low == first.high && limit.low == limit.high;
    int64_t step = llabs(bound->stride);
    int64_t distance = bound->stride > 0 ? limit.high - first.low : first.high - limit.low;
    bool may_wrap = bound->stride > 0 ? limit.high + step > INT32_MAX : limit.low - step < INT32_MIN;
    if (may_wrap || (bound->is_inequality && (!*is_exact || distance < 0))) return -1;
    return MAXIMUM(distance + bound->is_inclusive + step - 1, 0) / step;
}

// ---- Flattening ----

static uint32_t flatten(TripCopier *copier) {
    const LoopBody *body = copier->body;
    Bound bound;
    bool is_exact;
    if (body->preheader->frequency < COLD_FREQUENCY || !find_header_bound(body, &bound)) return 0;
    int64_t trips = most_trips(body, &bound, &is_exact);
    if (!is_exact || trips <= 0 || trips > MAX_FLATTENED_TRIPS || trips * copier->size > MAX_FLATTENED_SIZE) return 0;
    begin_copies(copier);
    for (int64_t trip = 0; trip < trips; trip++) copy_trip(copier, body->preheader->frequency, true);
    end_copies(copier, 0);
    remove_poll(body->header);
    take_only_edge(body->graph, body->header, !staying_edge(body, body->header));
    return (uint32_t)trips * copier->size;
}

// ---- Strips ----

// While the counter is short of this, `trips` more will pass the bound.
static Instruction *strip_limit(const LoopBody *body, const Bound *bound, uint32_t trips) {
    Graph *graph = body->graph;
    Instruction *position = body->preheader->last;
    int64_t reach = bound->stride * (trips - 1), extreme = reach > 0 ? INT32_MIN : INT32_MAX;
    Instruction *limit =
        insert_binary(graph, position, IR_SUBTRACT, bound->limit, graph_constant(graph, IR_INT, reach));
    Test wraps =
        test_of(bound->limit, reach > 0 ? IF_LESS : IF_GREATER, graph_constant(graph, IR_INT, extreme + reach));
    return insert_select(graph, position, wraps, graph_constant(graph, IR_INT, extreme), limit);
}

// Makes its phis the current state, and leaves its branch without successors.
static Block *begin_strip_loop(TripCopier *copier, const Bound *bound, Instruction *limit, float frequency) {
    const LoopBody *body = copier->body;
    Graph *graph = body->graph;
    Block *header = block_new(graph, frequency);
    block_jump(graph, copier->end, header);
    Instruction **value = copier->state;
    FOR_EACH_PHI(body->header, original) {
        Instruction *phi = instruction_copy(graph, original);
        phi->inputs[0] = *value;
        block_append(header, *value++ = phi);
    }
    bind_phis(copier);
    header->header_state = substitute_state(body->substitution, body->header->header_state);
    if (poll_of(body->header)) block_append(header, substituted_copy(body->substitution, poll_of(body->header)));

    Instruction *branch = instruction_new(graph, IR_BRANCH, IR_VOID, 2);
    block_terminate(graph, header, branch, 2);
    Instruction *counter = evaluate_induction(body, bound->counter, branch);
    set_test(branch, test_of(counter, bound->stride > 0 ? IF_LESS : IF_GREATER, limit));
    return header;
}

static void unroll_by(TripCopier *copier, const Bound *bound, uint32_t trips) {
    const LoopBody *body = copier->body;
    Graph *graph = body->graph;
    Instruction *limit = strip_limit(body, bound, trips);
    float frequency = body->header->frequency / (float)trips;
    begin_copies(copier);
    Block *header = begin_strip_loop(copier, bound, limit, frequency),
          *exit = block_new(graph, body->preheader->frequency);
    block_link(graph, header, 0, copier->end = block_new(graph, frequency));
    block_link(graph, header, 1, exit);

    for (uint32_t trip = 0; trip < trips; trip++) copy_trip(copier, frequency, true);
    block_jump(graph, copier->end, header);
    Instruction **value = copier->state;
    FOR_EACH_PHI(header, phi) {
        phi->inputs[1] = *value;
        *value++ = phi;
    }
    copier->end = exit;
    end_copies(copier, (float)trips / 2);

    // Less than a strip remains, unless the counter can wrap around.
    if (llabs(bound->stride) == 1 && !bound->is_inclusive && !bound->is_inequality) remove_poll(body->header);
}

// Copies of a switch would only crowd the branch predictor.
static bool has_switch(const LoopBody *body) {
    VECTOR_FOR_EACH(&body->blocks, block) {
        if ((*block)->last->operation == IR_SWITCH) return true;
    }
    return false;
}

static uint32_t unroll(TripCopier *copier) {
    const LoopBody *body = copier->body;
    Bound bound;
    bool is_exact;
    if (copier->has_calls || !find_header_bound(body, &bound)) return 0;
    int64_t most = most_trips(body, &bound, &is_exact);
    if (most >= 0 && most * copier->size <= MAX_UNPOLLED_WORK) remove_poll(body->header);

    uint32_t trips = MAX_STRIP_TRIPS;
    float expected = MINIMUM(runs_per_entry(body, body->header), most >= 0 ? (float)most : INFINITY);
    while (trips > 1 && (trips * copier->size > MAX_STRIP_SIZE || expected < MIN_STRIPS * (float)trips)) trips /= 2;
    if (trips == 1 || body->header->frequency < 1 || has_switch(body)) return 0;
    unroll_by(copier, &bound, trips);
    return trips * copier->size;
}

bool try_flattening_loops(Compilation *compilation) { return transform_innermost_loops(compilation, flatten); }
void flatten_loops(Compilation *compilation) { transform_innermost_loops(compilation, flatten); }
void unroll_loops(Compilation *compilation) { transform_innermost_loops(compilation, unroll); }
