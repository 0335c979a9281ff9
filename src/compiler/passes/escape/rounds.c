// rounds.c: the walk over the instructions, and the rounds of it. analysis.h explains the method.
#include "compiler/passes/escape/analysis.h"

#include "base/options.h"
#include "compiler/passes/editing.h"
#include "compiler/passes/locations.h"
#include "compiler/passes/metadata.h"
#include "compiler/passes/optimizations.h"
#include "runtime/exceptions.h"

enum { MAX_ROUNDS = 16, MAX_SCRATCH_SIZE = 4 * MB };

// The functions of this kind return whether they have dealt with the instruction.
static bool eliminate(Analysis *analysis, Instruction *instruction) {
    if (analysis->rewrites) instruction_remove(instruction);
    return true;
}

// The users of a candidate are each rewritten as the walk reaches them, since its status varies.
static bool eliminate_as(Analysis *analysis, Point *point, Instruction *instruction, Instruction *meaning) {
    analysis->meanings[instruction->id] = meaning;
    if (analysis->rewrites && !candidate_of(analysis, point, meaning)) instruction->replacement = meaning;
    return eliminate(analysis, instruction);
}

static bool visit_allocation(Analysis *analysis, Point *point, Instruction *allocation) {
    const Candidate *candidate = analysis->candidate_by_id[allocation->id];
    if (!candidate || candidate->is_pinned) return false;
    Status *status = status_new(analysis, candidate, VIRTUAL, NULL);
    for (uint32_t field = 0; field < candidate->field_count; field++)
        status->fields[field] =
            is_box(candidate) ? meaning_of(analysis, allocation->inputs[1 + field])
                              : graph_constant(analysis->graph, loaded_type(candidate->shape.fields[field].type), 0);
    set_status(analysis, point, candidate, status);
    return eliminate(analysis, allocation);
}

// Constants that come out of virtual objects may make indices constant, and decide branches.
static bool fold_literals(Analysis *analysis, Point *point, Instruction *instruction) {
    Instruction *inputs[2] = {0}, copy = *instruction;
    if (instruction->input_count == 0 || instruction->input_count > COUNT_OF(inputs)) return false;
    for (uint32_t index = 0; index < instruction->input_count; index++) {
        inputs[index] = meaning_of(analysis, instruction->inputs[index]);
        if (inputs[index] && !is_literal(inputs[index])) return false;
    }
    copy.inputs = inputs;
    Instruction *folded = fold_metadata(analysis->graph, &copy);
    if (!folded) folded = fold(analysis->graph, &copy);
    return folded && eliminate_as(analysis, point, instruction, folded);
}

static bool visit_load(Analysis *analysis, Point *point, Instruction *load) {
    const Candidate *object = virtual_object_of(analysis, point, load->inputs[0]);
    if (!object) return fold_literals(analysis, point, load);
    if (is_class_load(load)) return eliminate_as(analysis, point, load, object->prototype->inputs[0]);
    if (is_array_length(load) && class_is_array(object->shape.class))
        return eliminate_as(analysis, point, load, object->prototype->inputs[1]);
    int field = field_accessed(object, load, meaning_of(analysis, load->inputs[1]));
    return field != NO_FIELD && eliminate_as(analysis, point, load, point->statuses[object->index]->fields[field]);
}

static bool visit_store(Analysis *analysis, Point *point, Instruction *store) {
    const Candidate *object = virtual_object_of(analysis, point, store->inputs[0]);
    if (!object || is_box(object)) return false;
    int field = field_accessed(object, store, meaning_of(analysis, store->inputs[1]));
    if (field == NO_FIELD) return false;
    Status *status = status_new(analysis, object, VIRTUAL, point->statuses[object->index]);
    status->fields[field] = meaning_of(analysis, store->inputs[2]);
    set_status(analysis, point, object, status);
    return eliminate(analysis, store);
}

static bool visit_lock(Analysis *analysis, Point *point, Instruction *lock) {
    Candidate *object = virtual_object_of(analysis, point, lock->inputs[0]);
    if (!object || is_box(object) || !options.eliminate_locks) return false;
    Status *status = status_new(analysis, object, VIRTUAL, point->statuses[object->index]);
    status->lock_count += lock->operation == IR_MONITOR_ENTER ? 1u : -1u;
    object->has_elided_lock = true;
    set_status(analysis, point, object, status);
    return eliminate(analysis, lock);
}

// A virtual object is none but itself, unless it is a box, which may be one from the cache.
static Verdict decide_comparison(Analysis *analysis, const Point *point, const Instruction *comparison) {
    Test test = test_in(comparison);
    test.left = meaning_of(analysis, test.left);
    test.right = meaning_of(analysis, test.right);
    const Candidate *left = virtual_object_of(analysis, point, test.left);
    const Candidate *right = virtual_object_of(analysis, point, test.right);
    if (!left && !right) {
        if (!is_literal(test.left) || !is_literal(test.right)) return SOMETIMES;
        if (test.right->operation != IR_SYMBOL || test.relation > IF_NOT_EQUAL) return test_verdict(test);
    }
    bool is_same = test.left == test.right;
    bool has_box = (left && is_box(left)) || (right && is_box(right));
    if (has_box && !is_same && !is_constant(test.left) && !is_constant(test.right)) return SOMETIMES;
    return is_same == (test.relation == IF_EQUAL) ? ALWAYS : NEVER;
}

static bool visit_guard(Analysis *analysis, Point *point, Instruction *guard) {
    Verdict verdict = decide_comparison(analysis, point, guard);
    if (verdict != NEVER) return verdict == ALWAYS && eliminate(analysis, guard);
    FrameState *state = describe_state(analysis, point, guard->state);
    point->statuses = NULL;
    if (analysis->rewrites) guard->state = state;
    return true;
}

static bool visit_select(Analysis *analysis, Point *point, Instruction *select) {
    Verdict verdict = decide_comparison(analysis, point, select);
    return verdict != SOMETIMES &&
           eliminate_as(analysis, point, select, meaning_of(analysis, select->inputs[verdict == ALWAYS ? 2 : 3]));
}

static bool try_eliminating(Analysis *analysis, Point *point, Instruction *instruction) {
    switch (instruction->operation) {
    case IR_NEW_INSTANCE:
    case IR_NEW_ARRAY:
    case IR_BOX: return visit_allocation(analysis, point, instruction);
    case IR_LOAD: return visit_load(analysis, point, instruction);
    case IR_STORE: return visit_store(analysis, point, instruction);
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT: return visit_lock(analysis, point, instruction);
    case IR_GUARD: return visit_guard(analysis, point, instruction);
    case IR_SELECT: return visit_select(analysis, point, instruction);
    default: return has_property(instruction, IS_PURE) && fold_literals(analysis, point, instruction);
    }
}

// Whether running the instruction a second time could be noticed. Nobody has seen an object that is younger than the
// anchor, for showing it would have been an effect.
static bool has_visible_effect(Analysis *analysis, const Point *point, Instruction *instruction) {
    if (instruction->operation != IR_STORE)
        return instruction->operation != IR_FENCE && locations_written_by(instruction);
    const Candidate *holder = candidate_of(analysis, point, instruction->inputs[0]);
    if (holder) return point->statuses[holder->index]->birth != point->anchor;
    return !point->anchor || !is_allocation(point->anchor->instruction) ||
           meaning_of(analysis, instruction->inputs[0]) != point->anchor->instruction;
}

static void keep(Analysis *analysis, Point *point, Instruction *instruction, bool has_state_after) {
    const char *name = operation_table[instruction->operation].name;
    for (uint32_t index = 0; index < instruction->input_count; index++)
        escape(analysis, point, instruction->inputs[index], name);
    if (has_visible_effect(analysis, point, instruction)) point->anchor = NULL;
    if (has_state_after) set_anchor(analysis, point, instruction);
    FrameState *state = describe_state(analysis, point, instruction->state);
    if (!analysis->rewrites) return;
    instruction->state = state;
    for (uint32_t index = 0; index < instruction->input_count; index++)
        instruction->inputs[index] = escape(analysis, point, instruction->inputs[index], name);
}

static void visit_instruction(Analysis *analysis, Point *point, Instruction *instruction) {
    point->position = instruction;
    bool has_state_after = instruction->operation == IR_CALL || instruction->operation == IR_MONITOR_ENTER;
    // An exception from an inlined method is thrown on with the state before its invoke, which must not run again.
    bool is_throw = instruction->operation == IR_CALL_RUNTIME && instruction->function == (const void *)throw_object;
    if (instruction->state && !has_state_after && !is_throw) set_anchor(analysis, point, instruction);
    if (!try_eliminating(analysis, point, instruction)) keep(analysis, point, instruction, has_state_after);
}

// ---- Blocks ----

typedef struct {
    Analysis *analysis;
    bool *is_bypassed;  // By block: the branch before it never goes there.
    VECTOR(Instruction *) failing_guards;
} Round;

static Point enter_block(Round *round, Block *block) {
    Analysis *analysis = round->analysis;
    if (block->id == 0)
        return (Point){.statuses = ARENA_ARRAY(analysis->scratch, const Status *, analysis->candidates.count)};
    if (round->is_bypassed[block->id]) return (Point){0};
    if (is_loop_header(block)) return enter_loop(analysis, block);
    if (block->predecessor_count > 1 || block->first->operation == IR_PHI) return enter_merge(analysis, block);
    Point point = share_point(&analysis->exits[block->predecessors[0]->id]);
    // The state after a call is no good for its landing pad.
    if (block->first->operation == IR_CAUGHT_EXCEPTION) point.anchor = NULL;
    return point;
}

static void visit_block(Round *round, Block *block) {
    Analysis *analysis = round->analysis;
    Point *point = &analysis->exits[block->id];
    *point = enter_block(round, block);
    if (!point->statuses) return;
    FrameState *header_state = describe_state(analysis, point, block->header_state);
    if (analysis->rewrites) block->header_state = header_state;

    FOR_EACH_INSTRUCTION(block, instruction) {
        if (instruction->operation == IR_PHI) continue;
        Verdict verdict =
            instruction->operation == IR_BRANCH ? decide_comparison(analysis, point, instruction) : SOMETIMES;
        if (verdict != SOMETIMES) {
            round->is_bypassed[block->successors[verdict == ALWAYS]->id] = true;
            if (analysis->rewrites) take_only_edge(analysis->graph, block, verdict != ALWAYS);
            break;
        }
        visit_instruction(analysis, point, instruction);
        if (point->statuses) continue;
        VECTOR_PUSH(&round->failing_guards, instruction);
        return;
    }
    point->position = block->last;
    if (block->successor_count == 1 && block->successors[0]->id <= block->id)
        close_loop(analysis, block->successors[0], block);
}

static void finish_rewriting(Round *round) {
    Analysis *analysis = round->analysis;
    FOR_EACH_BLOCK(analysis->graph, block) {
        FOR_EACH_PHI(block, phi) {
            if (phi->id >= analysis->value_count) continue;
            const Candidate *candidate = analysis->candidate_by_id[phi->id];
            if (analysis->meanings[phi->id] || (candidate && !candidate->is_pinned)) instruction_remove(phi);
        }
    }
    VECTOR_FOR_EACH(&round->failing_guards, guard) fail_guard(*guard);
    graph_analyze(analysis->graph);
    graph_apply_replacements(analysis->graph);
}

static void give_up(Analysis *analysis) {
    VECTOR_FOR_EACH(&analysis->candidates, each) pin(analysis, *each, "the method is too intricate");
}

static void run_round(Analysis *analysis) {
    Arena *scratch = analysis->scratch;
    Graph *graph = analysis->graph;
    analysis->has_guessed_wrong = false;
    analysis->meanings = ARENA_ARRAY(scratch, Instruction *, analysis->value_count);
    analysis->old_objects = analysis->is_second ? ARENA_ARRAY(scratch, Described, analysis->value_count) : NULL;
    analysis->exits = ARENA_ARRAY(scratch, Point, graph->block_count);
    analysis->at_header = ARENA_ARRAY(scratch, const Status **, graph->block_count);
    analysis->described_states = (__typeof__(analysis->described_states)){.arena = scratch};
    VECTOR_FOR_EACH(&analysis->candidates, each) {
        Candidate *candidate = *each;
        candidate->escape_frequency = 0;
        candidate->has_elided_lock = false;
        candidate->described = (Described){0};
        if (!candidate->is_pinned) candidate->reason = NULL;
    }

    Round round = {analysis, ARENA_ARRAY(scratch, bool, graph->block_count), {.arena = scratch}};
    FOR_EACH_BLOCK(graph, block) {
        visit_block(&round, block);
        if (analysis->rewrites || scratch->size <= MAX_SCRATCH_SIZE) continue;
        give_up(analysis);
        break;
    }
    forget_descriptions(analysis);
    if (analysis->rewrites)
        finish_rewriting(&round);
    else
        pin_unprofitable(analysis);
    arena_release(scratch);
}

static bool has_unpinned_allocation(const Analysis *analysis) {
    VECTOR_FOR_EACH(&analysis->candidates, each) {
        if (!(*each)->is_pinned && (*each)->definition->operation != IR_PHI) return true;
    }
    return false;
}

// Returns whether a round has guessed right, with something left to eliminate.
static bool converge(Analysis *analysis) {
    for (int round = 0; round < MAX_ROUNDS && has_unpinned_allocation(analysis); round++) {
        run_round(analysis);
        if (!analysis->has_guessed_wrong) return true;
    }
    give_up(analysis);
    return false;
}

// Returns whether the graph has changed.
static bool analyze(Compilation *compilation, bool is_second) {
    Graph *graph = &compilation->graph;
    if (!has_regular_loops(graph)) return false;
    Analysis analysis = {.graph = graph,
                         .scratch = &compilation->scratch,
                         .value_count = graph->instruction_count,
                         .is_second = is_second,
                         .candidates.arena = graph->arena,
                         .decisions = ARENA_ARRAY(graph->arena, Decision *, graph->block_count)};
    find_candidates(&analysis);
    analysis.rewrites = converge(&analysis);
    if (options.print_escape_analysis || compilation->decisions) report_candidates(&analysis, compilation);
    if (!analysis.rewrites) return false;
    run_round(&analysis);
    CHECK(!analysis.has_guessed_wrong);
    simplify(compilation);
    number_values(compilation);
    return true;
}

// An iterator's fields may turn out to count a few constant trips, after which its array has constant indices.
void eliminate_allocations(Compilation *compilation) {
    if (!options.do_escape_analysis || !options.eliminate_allocations) return;
    if (analyze(compilation, false) && try_flattening_loops(compilation)) analyze(compilation, true);
}
