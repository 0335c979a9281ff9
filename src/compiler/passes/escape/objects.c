// objects.c: the statuses of objects, and their materialization.
#include "compiler/passes/escape/analysis.h"

#include "compiler/passes/editing.h"

void pin(Analysis *analysis, Candidate *candidate, const char *reason) {
    if (candidate->is_pinned) return;
    candidate->is_pinned = analysis->has_guessed_wrong = true;
    candidate->reason = reason;
}

Decision *decision_at(Analysis *analysis, const Block *block, const Candidate *candidate) {
    Decision **row = &analysis->decisions[block->id];
    if (!*row) *row = ARENA_ARRAY(analysis->graph->arena, Decision, analysis->candidates.count);
    return &(*row)[candidate->index];
}

Status *status_new(Analysis *analysis, const Candidate *candidate, Phase phase, const Status *original) {
    size_t size = sizeof(Status) + (phase == VIRTUAL ? candidate->field_count : 0) * sizeof(Instruction *);
    Status *status = original ? arena_copy(analysis->scratch, original, size) : arena_allocate(analysis->scratch, size);
    status->phase = phase;
    return status;
}

void set_status(Analysis *analysis, Point *point, const Candidate *candidate, const Status *status) {
    if (!point->owns_statuses)
        point->statuses = arena_copy(analysis->scratch, point->statuses, analysis->candidates.count * sizeof status);
    point->owns_statuses = true;
    point->statuses[candidate->index] = status;
}

Point share_point(Point *point) {
    point->owns_statuses = false;
    return *point;
}

static Instruction *new_token(Analysis *analysis, IrType type) {
    Instruction *token = ARENA_NEW(analysis->scratch, Instruction);
    *token = (Instruction){.operation = IR_PHI, .type = type, .id = UINT32_MAX};
    return token;
}

Instruction *new_phi(Analysis *analysis, Block *block, IrType type) {
    return analysis->rewrites ? insert_phi(analysis->graph, block, type) : new_token(analysis, type);
}

static void refute_death(Analysis *analysis, Candidate *candidate, const Status *status) {
    if (status->phase == ABSORBED) pin(analysis, status->absorber, "it merges with an object that lives on");
    if (status->phase != UNMERGED) return;
    Decision *decision = decision_at(analysis, status->merge, candidate);
    if (decision->is_needed) return;
    decision->is_needed = analysis->has_guessed_wrong = true;
    for (uint32_t index = 0; index < status->merge->predecessor_count; index++) {
        const Point *exit = &analysis->exits[status->merge->predecessors[index]->id];
        if (exit->statuses) refute_death(analysis, candidate, exit->statuses[candidate->index]);
    }
}

const Status *status_in_use(Analysis *analysis, const Point *point, Candidate *candidate) {
    const Status *status = point->statuses[candidate->index];
    if (status->phase == VIRTUAL || status->phase == MATERIALIZED) return status;
    refute_death(analysis, candidate, status);
    ASSERT(analysis->has_guessed_wrong);
    Status *stand_in = status_new(analysis, candidate, MATERIALIZED, NULL);
    stand_in->object = new_token(analysis, IR_REFERENCE);
    return stand_in;
}

Candidate *virtual_object_of(Analysis *analysis, const Point *point, Instruction *value) {
    Candidate *candidate = candidate_of(analysis, point, value);
    return candidate && status_in_use(analysis, point, candidate)->phase == VIRTUAL ? candidate : NULL;
}

// ---- Materialization ----

static Instruction *allocate(Analysis *analysis, Point *point, const Candidate *candidate, const Status *contents) {
    Instruction *object = NULL;
    if (analysis->rewrites) {
        object = instruction_copy(analysis->graph, candidate->prototype);
        if (object->operation == IR_BOX) object->inputs[1] = contents->fields[0];
        insert_before(point->position, object);
    }
    if (point->anchor) borrow_state(analysis, point->anchor, object);
    return object ? object : new_token(analysis, IR_REFERENCE);
}

// A field whose value is an object further out in the materialization, and so not yet allocated.
typedef struct {
    Instruction *holder, *value;
    Access access;
} CyclicField;

typedef struct {
    Analysis *analysis;
    Point *point;
    const char *reason;
    uint32_t mark;
    VECTOR(CyclicField) cyclic_fields;
} Materialization;

static void fill(Materialization *materialization, const Candidate *candidate, const Status *contents,
                 Instruction *object) {
    Analysis *analysis = materialization->analysis;
    Point *point = materialization->point;
    for (uint32_t field = 0; field < candidate->field_count; field++) {
        Instruction *value = contents->fields[field];
        Access access = candidate->shape.fields[field];
        if (virtual_object_of(analysis, point, value))
            VECTOR_PUSH(&materialization->cyclic_fields, (CyclicField){object, value, access});
        else if (!is_constant_of(value, 0))
            insert_store(analysis->graph, point->position, object, access, escape(analysis, point, value, NULL));
    }
}

// What an object refers to comes first, so that its stores follow its allocation and need no barriers.
static void materialize(Materialization *materialization, Candidate *candidate) {
    Analysis *analysis = materialization->analysis;
    Point *point = materialization->point;
    const Status *contents = point->statuses[candidate->index];
    candidate->mark = materialization->mark;
    for (uint32_t field = 0; field < candidate->field_count; field++) {
        Candidate *inner = virtual_object_of(analysis, point, contents->fields[field]);
        if (inner && inner->mark != materialization->mark) materialize(materialization, inner);
    }

    if (!candidate->is_pinned) {
        candidate->reason = materialization->reason;
        candidate->place = point->anchor ? point->anchor->state : NULL;
    }
    if (!point->anchor || contents->lock_count) pin(analysis, candidate, materialization->reason);
    candidate->escape_frequency += point->position->block->frequency;
    analysis->materializations++;

    Status *status = status_new(analysis, candidate, MATERIALIZED, NULL);
    status->object = allocate(analysis, point, candidate, contents);
    status->birth = point->anchor;
    set_status(analysis, point, candidate, status);
    if (analysis->rewrites && !is_box(candidate)) fill(materialization, candidate, contents, status->object);
}

Instruction *escape(Analysis *analysis, Point *point, Instruction *value, const char *reason) {
    Candidate *candidate = candidate_of(analysis, point, value);
    if (!candidate) return meaning_of(analysis, value);
    const Status *status = status_in_use(analysis, point, candidate);
    if (status->phase == MATERIALIZED) return status->object;

    Materialization materialization = {
        analysis, point, reason, graph_new_mark(analysis->graph), {.arena = analysis->scratch}};
    materialize(&materialization, candidate);
    VECTOR_FOR_EACH(&materialization.cyclic_fields, field) {
        insert_store(analysis->graph, point->position, field->holder, field->access,
                     escape(analysis, point, field->value, NULL));
    }
    return point->statuses[candidate->index]->object;
}
