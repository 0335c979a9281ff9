// vectors.c: vectorizes maps and reductions over arrays.
//
// A VECTOR_LOOP before the loop makes as many of its trips as fill whole vectors, and the loop, which stays as it is,
// makes the rest. The loop must be one straight path without guards. Each trip's accesses keep their order, so they may
// overlap only at the same index; if two arrays that might break that rule turn out to be one, no vector runs.
//
// A VECTOR_LOOP cannot poll, so it makes at most one strip of trips, and an outer loop polls before the next. It has
// one result, so each of several reductions gets its own, and finds the strip still in the cache.
#include "compiler/passes/loops/vector_plans.h"
#include "compiler/passes/optimizations.h"

enum { STRIP_TRIPS = 1 << 14, MAX_REDUCTIONS = 4 };
#define MIN_TRIPS 16.0f

typedef struct {
    LoopBody *body;
    Bound bound;
    VectorPlan plans[MAX_REDUCTIONS];
    uint32_t plan_count, lanes;
} Vectorizer;

static bool is_counter(const LoopBody *body, const Instruction *phi) {
    int64_t stride;
    return find_stride(body, phi, &stride);
}

static bool writes(const VectorPlan *plan) {
    for (uint32_t stream = 0; stream < plan->loop.stream_count; stream++)
        if (plan->is_written[stream]) return true;
    return false;
}

static bool add_plan(Vectorizer *vectorizer, Instruction *reduced) {
    if (vectorizer->plan_count == MAX_REDUCTIONS) return false;
    VectorPlan *plan = &vectorizer->plans[vectorizer->plan_count++];
    *plan = (VectorPlan){.body = vectorizer->body, .reduced = reduced};
    if (!plan_vector_loop(plan)) return false;
    vectorizer->lanes = MAXIMUM(vectorizer->lanes, plan->loop.lanes);
    return vectorizer->plan_count == 1 || !writes(plan);
}

static bool make_plans(Vectorizer *vectorizer) {
    vectorizer->plan_count = vectorizer->lanes = 0;
    FOR_EACH_PHI(vectorizer->body->header, phi) {
        if (!is_counter(vectorizer->body, phi) && !add_plan(vectorizer, phi)) return false;
    }
    return vectorizer->plan_count || add_plan(vectorizer, NULL);
}

// The number of trips that can be made in vectors, from the end of the preheader on.
static Instruction *vector_trips(const Vectorizer *vectorizer) {
    Graph *graph = vectorizer->body->graph;
    Instruction *end = vectorizer->body->preheader->last, *none = graph_constant(graph, IR_INT, 0);
    Instruction *first = first_value(vectorizer->body, vectorizer->bound.counter), *limit = vectorizer->bound.limit;
    Instruction *trips = insert_binary(graph, end, IR_AND, insert_binary(graph, end, IR_SUBTRACT, limit, first),
                                       graph_constant(graph, IR_INT, -(int64_t)vectorizer->lanes));
    trips = insert_select(graph, end, test_of(first, IF_LESS, limit), trips, none);
    const VectorPlan *plan = vectorizer->plans;
    for (uint32_t one = 0; one < plan->loop.stream_count; one++) {
        for (uint32_t other = 0; other < one; other++) {
            const Instruction *left = plan->first_accesses[one], *right = plan->first_accesses[other];
            if ((plan->is_written[one] || plan->is_written[other]) && left->access.type == right->access.type &&
                !have_same_index(left, right))
                trips = insert_select(graph, end, test_of(left->inputs[0], IF_EQUAL, right->inputs[0]), none, trips);
        }
    }
    return trips;
}

static void insert_vector_loop(VectorPlan *plan, Instruction *trips) {
    const LoopBody *body = plan->body;
    Graph *graph = body->graph;
    Instruction *end = body->preheader->last, *reduced = plan->reduced;
    Instruction *result = instruction_new(graph, IR_VECTOR_LOOP, reduced ? reduced->type : IR_VOID, plan->input_count);
    result->inputs[0] = trips;
    for (uint32_t index = 1; index < plan->input_count; index++)
        result->inputs[index] = first_value(body, plan->inputs[index]);
    plan->loop.steps = arena_copy(graph->arena, plan->steps, plan->loop.step_count * sizeof(VectorStep));
    result->vector_loop = arena_copy(graph->arena, &plan->loop, sizeof(VectorLoop));
    insert_before(end, result);
    if (!reduced) return;
    VectorStepKind kind = plan->loop.combination;
    reduced->inputs[0] =
        is_idempotent(kind) ? result
                            : insert_binary(graph, end, kind == STEP_ADD ? IR_ADD : IR_XOR, result, reduced->inputs[0]);
}

static void make_trips(Vectorizer *vectorizer, Instruction *trips) {
    const LoopBody *body = vectorizer->body;
    Graph *graph = body->graph;
    for (uint32_t index = 0; index < vectorizer->plan_count; index++)
        insert_vector_loop(&vectorizer->plans[index], trips);
    Instruction *end = body->preheader->last;
    FOR_EACH_PHI(body->header, phi) {
        int64_t stride;
        if (!find_stride(body, phi, &stride)) continue;
        Instruction *distance = insert_binary(graph, end, IR_MULTIPLY, trips, graph_constant(graph, IR_INT, stride));
        phi->inputs[0] = insert_binary(graph, end, IR_ADD, phi->inputs[0], distance);
    }
}

// Puts the header of a loop over strips in the preheader's place.
static Block *begin_strips(LoopBody *body) {
    Block *header = block_new(body->graph, body->preheader->frequency);
    instruction_remove(body->preheader->last);
    block_jump(body->graph, body->preheader, header);
    FOR_EACH_PHI(body->header, phi) block_append(header, phi->inputs[0] = instruction_copy(body->graph, phi));
    enter_loop_from(body, body->preheader = header);
    return header;
}

static void end_strips(LoopBody *body, Block *header, Test is_full_strip, const Instruction *poll) {
    Graph *graph = body->graph;
    Block *latch = block_new(graph, header->frequency * COLD_FREQUENCY / 2),
          *exit = block_new(graph, header->frequency);
    instruction_remove(header->last);
    block_terminate(graph, header, instruction_new(graph, IR_BRANCH, IR_VOID, 2), 2);
    set_test(header->last, is_full_strip);
    block_link(graph, header, 0, latch);
    block_link(graph, header, 1, exit);
    enter_loop_from(body, body->preheader = exit);

    substitution_follow_edge(body->substitution, body->header, 0);
    block_append(latch, substituted_copy(body->substitution, poll));
    substitution_forget(body->substitution, body->header);
    block_jump(graph, latch, header);
    const Instruction *original = body->header->first;
    FOR_EACH_PHI(header, phi) {
        phi->inputs[1] = original->inputs[0];
        original = original->next;
    }
}

static void make_trips_in_strips(Vectorizer *vectorizer, const Instruction *poll) {
    LoopBody *body = vectorizer->body;
    Block *header = begin_strips(body);
    Instruction *left = vector_trips(vectorizer), *strip = graph_constant(body->graph, IR_INT, STRIP_TRIPS);
    Test has_more = test_of(left, IF_ABOVE, strip);
    make_trips(vectorizer, insert_select(body->graph, header->last, has_more, strip, left));
    end_strips(body, header, has_more, poll);
}

static bool vectorize(LoopBody *body) {
    Vectorizer vectorizer;
    vectorizer.body = body;
    if (body->blocks.count != 2 || body->header->last->operation != IR_BRANCH ||
        runs_per_entry(body, body->latch) < MIN_TRIPS || !find_bound(body, body->header->last, &vectorizer.bound) ||
        vectorizer.bound.stride != 1 || !make_plans(&vectorizer))
        return false;
    Instruction *trips = vector_trips(&vectorizer), *poll = poll_of(body->header);
    if (is_constant_of(trips, 0)) return false;
    Range range = range_of(trips);
    if (poll && (range.low < 0 || range.high > STRIP_TRIPS))
        make_trips_in_strips(&vectorizer, poll);
    else
        make_trips(&vectorizer, trips);
    float scale = (float)vectorizer.lanes / 2 / runs_per_entry(body, body->header);
    VECTOR_FOR_EACH(&body->blocks, block)(*block)->frequency *= scale;
    return true;
}

void vectorize_loops(Compilation *compilation) {
    if (!machine_supports(IR_VECTOR_LOOP)) return;
    LoopBodies bodies = find_loop_bodies(&compilation->graph);
    bool has_changed = false;
    VECTOR_FOR_EACH(&bodies, body) has_changed |= vectorize(body);
    if (has_changed) graph_analyze(&compilation->graph);
}
