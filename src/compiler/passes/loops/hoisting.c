// hoisting.c: moves invariant computations, guards and loads to the preheader.
//
// Nothing links a load to the tests that make it safe. But those of a field load all concern its base, so it may go
// unless such a test has stayed behind. An element's bounds can be proved in too many ways to trace, so its load takes
// a range check of its own along, which value numbering mostly finds redundant.
//
// Guards are moved on a bet, in two grades. The first takes along those that only some trips reach. If a guard then
// fails, perhaps only because the profile was out of date, the second grade takes those that every trip reaches.
#include "compiler/passes/locations.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/metadata.h"
#include "compiler/passes/optimizations.h"
#include "model/class.h"

enum { MAX_TRACED_DEPTH = 6, MAX_COMPARED_STORES = 64, MAX_PROMOTED_FIELDS = 4 };

#define MIN_RUNS 1.3f  // For each entry of the loop.
#define MIN_SHARE_OF_TRIPS 0.1f

// A load that could be made before its loop, but for the stores within.
typedef struct {
    const LoopBody *body;
    const Instruction *load;
} ChangingField;

typedef struct {
    VECTOR(ChangingField) changing_fields;  // Of all loops so far. The rest is of the current one.
    LoopBody *body;
    Locations written;
    VECTOR(Instruction *) stores;  // Whatever writes. Complete unless all locations are written.
    uint32_t *tested_in;           // By id: the mark of the loop in which a test of this value has stayed.
    uint32_t value_count, mark;
    bool is_past_invariant_branch;
    bool is_past_untraced_test;  // One that may tell the type of objects that it does not mention.
} Hoister;

// ---- Safety ----

static void note_tested(Hoister *hoister, const Instruction *value, int depth) {
    if (!value || is_literal(value) || value->id >= hoister->value_count) return;
    hoister->tested_in[value->id] = hoister->mark;
    // A test of a constant class was made for some object, whose class has been folded since.
    hoister->is_past_untraced_test |= is_metadata_load(value) && is_literal(value->inputs[0]);
    if (depth == 0 || !(is_metadata_load(value) || has_property(value, IS_PURE))) return;
    for (uint32_t index = 0; index < value->input_count; index++) note_tested(hoister, value->inputs[index], depth - 1);
}

// An array's type tells that of its elements, which value numbering may have found under other names.
static bool tests_type_of_invariant_array(const LoopBody *body, const Instruction *test) {
    if (test->inputs[0]->operation == IR_IS_SUBTYPE) test = test->inputs[0];
    const Class *class = test->input_count == 2 ? class_named_by(test->inputs[1]) : NULL;
    if (!class || class->kind != KIND_OBJECT_ARRAY) return false;
    const Instruction *tested = test->inputs[0];
    while (tested->type == IR_LONG && is_metadata_load(tested)) tested = tested->inputs[0];
    return is_invariant(body, tested);
}

static void note_staying_test(Hoister *hoister, const Instruction *test) {
    hoister->is_past_untraced_test |= tests_type_of_invariant_array(hoister->body, test);
    // That two unknown objects are the same, or not, says nothing about either.
    if (test->inputs[0]->type == IR_REFERENCE && !is_literal(test->inputs[0]) && !is_literal(test->inputs[1])) return;
    for (uint32_t index = 0; index < test->input_count; index++)
        note_tested(hoister, test->inputs[index], MAX_TRACED_DEPTH);
}

static bool is_safe_base(const Hoister *hoister, const Instruction *base) {
    if (hoister->is_past_untraced_test) return false;
    if (is_literal(base)) return !is_constant(base);
    if (base->id >= hoister->value_count || hoister->tested_in[base->id] == hoister->mark) return false;
    return !is_metadata_load(base) || is_safe_base(hoister, base->inputs[0]);
}

static bool may_change(const Hoister *hoister, const Instruction *load) {
    if (load->access.alias == ALIAS_IMMUTABLE) return load->inputs[1] != NULL;
    if (!is_ordinary_access(load)) return true;
    if ((load->flags & IS_FINAL_FIELD) || !(hoister->written & location_bit(load))) return false;
    if (hoister->written == ALL_LOCATIONS || hoister->stores.count > MAX_COMPARED_STORES) return true;
    VECTOR_FOR_EACH(&hoister->stores, store) {
        if (may_write(*store, load)) return true;
    }
    return false;
}

// TRAP_NONE if a test in this block must stay.
static TrapReason reason_for_moving(const Hoister *hoister, const Block *block) {
    const LoopBody *body = hoister->body;
    bool is_likely =
        !hoister->is_past_invariant_branch && block->frequency >= MIN_SHARE_OF_TRIPS * body->header->frequency;
    bool is_certain = runs_on_every_trip(body, block);
    if ((is_certain || is_likely) && may_speculate(body, TRAP_HOISTED)) return TRAP_HOISTED;
    return is_certain && may_speculate(body, TRAP_HOISTED_AGAIN) ? TRAP_HOISTED_AGAIN : TRAP_NONE;
}

// ---- Moving ----

// A table that is indexed by `value & 255` most likely has room for 255.
static Test invariant_form(const LoopBody *body, const Instruction *guard) {
    Test test = test_in(guard);
    const Instruction *index = test.left;
    bool is_masked = guard->trap == TRAP_RANGE_CHECK && test.relation == IF_BELOW && index->operation == IR_AND &&
                     is_constant(index->inputs[1]) && (uint64_t)index->inputs[1]->bits <= UINT8_MAX;
    if (is_masked && !is_invariant(body, index) && may_speculate(body, TRAP_HOISTED)) test.left = index->inputs[1];
    return test;
}

static bool hoist_guard(const Hoister *hoister, Instruction *guard) {
    Test test = invariant_form(hoister->body, guard);
    if (!is_invariant(hoister->body, test.left) || !is_invariant(hoister->body, test.right) ||
        test_verdict(test) == NEVER)
        return false;
    TrapReason reason = reason_for_moving(hoister, guard->block);
    if (reason == TRAP_NONE) return false;
    guard_entry(hoister->body, test, reason);
    instruction_remove(guard);
    return true;
}

static bool check_bounds_at_entry(const Hoister *hoister, const Instruction *load) {
    TrapReason reason = reason_for_moving(hoister, load->block);
    if (reason == TRAP_NONE) return false;
    LoopBody *body = hoister->body;
    Instruction *length = insert_array_length(body->graph, body->preheader->last, load->inputs[0]);
    guard_entry(body, test_of(element_index(body->graph, load), IF_BELOW, length), reason);
    return true;
}

static bool can_move_load(Hoister *hoister, const Instruction *load) {
    if (!is_safe_base(hoister, load->inputs[0])) return false;
    if (!may_change(hoister, load)) return load->access.alias != ALIAS_ELEMENT || check_bounds_at_entry(hoister, load);
    if (load->access.alias == ALIAS_FIELD) VECTOR_PUSH(&hoister->changing_fields, (ChangingField){hoister->body, load});
    return false;
}

static bool can_move(Hoister *hoister, const Instruction *instruction) {
    switch (instruction->operation) {
    case IR_LOAD: return can_move_load(hoister, instruction);
    case IR_DIVIDE:
    case IR_REMAINDER: return is_constant(instruction->inputs[1]) && instruction->inputs[1]->bits != 0;
    default: return has_property(instruction, IS_PURE);
    }
}

static bool has_invariant_inputs(const LoopBody *body, const Instruction *instruction) {
    for (uint32_t index = 0; index < instruction->input_count; index++)
        if (!is_invariant(body, instruction->inputs[index])) return false;
    return true;
}

static void hoist_from_block(Hoister *hoister, Block *block) {
    const LoopBody *body = hoister->body;
    bool is_worthwhile = block->loop == body->loop && runs_per_entry(body, block) >= MIN_RUNS;
    FOR_EACH_INSTRUCTION(block, instruction) {
        switch (instruction->operation) {
        case IR_GUARD:
            if (!is_worthwhile || !hoist_guard(hoister, instruction)) note_staying_test(hoister, instruction);
            break;
        case IR_BRANCH:
        case IR_SWITCH:
            hoister->is_past_invariant_branch |= has_invariant_inputs(body, instruction);
            note_staying_test(hoister, instruction);
            break;
        default:
            if (is_worthwhile && has_invariant_inputs(body, instruction) && can_move(hoister, instruction))
                move_before(body->preheader->last, instruction);
        }
    }
}

static void find_stores(Hoister *hoister) {
    hoister->written = 0;
    hoister->stores.count = 0;
    VECTOR_FOR_EACH(&hoister->body->blocks, block) {
        FOR_EACH_INSTRUCTION((*block), instruction) {
            Locations written = locations_written_by(instruction);
            hoister->written |= written;
            if (hoister->written == ALL_LOCATIONS) return;
            if (written) VECTOR_PUSH(&hoister->stores, instruction);
        }
    }
}

static bool promote_fields(const Hoister *hoister) {
    const LoopBody *latest = NULL;
    uint32_t count = 0;
    VECTOR_FOR_EACH(&hoister->changing_fields, field) {
        bool has_room = field->body != latest || count < MAX_PROMOTED_FIELDS;
        if (!has_room || field->load->replacement || !promote_field(field->body, field->load)) continue;
        count = field->body == latest ? count + 1 : 1;
        latest = field->body;
    }
    return latest != NULL;
}

void hoist_invariants(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    LoopBodies bodies = find_loop_bodies(graph);
    if (!bodies.count) return;
    Hoister hoister = {.changing_fields.arena = graph->arena,
                       .stores.arena = graph->arena,
                       .tested_in = ARENA_ARRAY(graph->arena, uint32_t, graph->instruction_count),
                       .value_count = graph->instruction_count};
    VECTOR_FOR_EACH(&bodies, body) {
        hoister.body = body;
        hoister.mark = graph_new_mark(graph);
        hoister.is_past_invariant_branch = hoister.is_past_untraced_test = false;
        find_stores(&hoister);
        VECTOR_FOR_EACH(&body->blocks, block) hoist_from_block(&hoister, *block);
    }
    if (!promote_fields(&hoister)) return;
    graph_apply_replacements(graph);
    simplify(compilation);
}
