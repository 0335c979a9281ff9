// merges.c: what becomes of objects where paths meet.
//
// Materializing one object on an edge may materialize others that were thought settled, so each kind of meeting first
// lets objects escape until nothing changes, and only then makes phis.
#include "compiler/passes/escape/analysis.h"

static const char MERGE[] = "merge", LOOP[] = "loop";

static Point *edge_of(const Analysis *analysis, const Block *block, uint32_t index) {
    return &analysis->exits[block->predecessors[index]->id];
}

#define FOR_EACH_LIVE_EDGE(analysis, block, index, edge)                  \
    for (uint32_t index = 0; index < (block)->predecessor_count; index++) \
        for (Point *edge = edge_of(analysis, block, index); edge && edge->statuses; edge = NULL)

// Not the phis that the analysis has made itself.
#define FOR_EACH_REFERENCE_PHI(analysis, block, phi) \
    FOR_EACH_PHI(block, phi) if (phi->type == IR_REFERENCE && phi->id < (analysis)->value_count)

#define FOR_EACH_FIELD_IN(set, field) \
    for (FieldSet rest_ = (set), field; rest_ && (field = (FieldSet)__builtin_ctz(rest_), true); rest_ &= rest_ - 1)

static Candidate *virtual_phi(const Analysis *analysis, const Instruction *phi) {
    Candidate *candidate = analysis->candidate_by_id[phi->id];
    return candidate && !candidate->is_pinned ? candidate : NULL;
}

static FieldSet differing_fields(const Candidate *candidate, const Status *left, const Status *right) {
    FieldSet fields = 0;
    for (uint32_t field = 0; field < candidate->field_count; field++)
        if (left->fields[field] != right->fields[field]) fields |= (FieldSet)1 << field;
    return fields;
}

static void escape_fields(Analysis *analysis, Point *edge, const Status *status, FieldSet fields, const char *reason) {
    FOR_EACH_FIELD_IN(fields, field) escape(analysis, edge, status->fields[field], reason);
}

static void set_input(Analysis *analysis, Instruction *phi, uint32_t index, Point *edge, Instruction *value) {
    value = escape(analysis, edge, value, MERGE);
    if (analysis->rewrites) phi->inputs[index] = value;
}

// The object that a phi takes along an edge, if the phi can be virtual in its stead: it is virtual and unlocked, and no
// earlier phi is to stand for it too.
static Candidate *absorbable_input(Analysis *analysis, const Instruction *phi, uint32_t index, const Point *edge) {
    Candidate *input = virtual_object_of(analysis, edge, phi->inputs[index]);
    if (!input || edge->statuses[input->index]->lock_count) return NULL;
    for (const Instruction *other = phi->previous; other && other->id < analysis->value_count; other = other->previous)
        if (virtual_phi(analysis, other) && meaning_of(analysis, other->inputs[index]) == input->definition)
            return NULL;
    return input;
}

static void absorb(Analysis *analysis, Point *point, Candidate *input, Candidate *phi) {
    if (!point->statuses[input->index]) return;
    Status *status = status_new(analysis, input, ABSORBED, NULL);
    status->absorber = phi;
    set_status(analysis, point, input, status);
}

// ---- Forward edges ----

// What arrives along each edge: one object, or the inputs of a phi.
typedef struct {
    Block *merge;
    Candidate *object;
    const Instruction *phi;
} Arrival;

static Instruction *arriving_value(Arrival arrival, uint32_t index) {
    return arrival.phi ? arrival.phi->inputs[index] : arrival.object->definition;
}

static const Status *arriving_status(const Analysis *analysis, Arrival arrival, uint32_t index) {
    const Point *edge = edge_of(analysis, arrival.merge, index);
    return edge->statuses[candidate_of(analysis, edge, arriving_value(arrival, index))->index];
}

typedef struct {
    const Status *first;
    bool is_everywhere, is_same, is_virtual, is_materialized;
    FieldSet differing;  // If it is virtual.
} Survey;

static Survey survey(const Analysis *analysis, Arrival arrival) {
    Survey found = {NULL, true, true, true, true, 0};
    FOR_EACH_LIVE_EDGE(analysis, arrival.merge, index, edge) {
        const Status *status =
            arrival.phi ? arriving_status(analysis, arrival, index) : edge->statuses[arrival.object->index];
        if (!status) return (Survey){0};
        if (!found.first) found.first = status;
        found.is_same &= status == found.first;
        found.is_materialized &= status->phase == MATERIALIZED;
        found.is_virtual &= status->phase == VIRTUAL && status->lock_count == found.first->lock_count;
        if (found.is_virtual && status != found.first)
            found.differing |= differing_fields(arrival.object, status, found.first);
    }
    return found;
}

static void escape_differences(Analysis *analysis, Arrival arrival) {
    Survey found = survey(analysis, arrival);
    FOR_EACH_LIVE_EDGE(analysis, arrival.merge, index, edge) {
        if (!found.is_virtual) escape(analysis, edge, arriving_value(arrival, index), MERGE);
        const Status *status = arriving_status(analysis, arrival, index);
        if (status->phase == VIRTUAL) escape_fields(analysis, edge, status, found.differing, MERGE);
    }
}

// The one candidate that the phi merges with itself, or NULL.
static Candidate *only_input(const Analysis *analysis, const Instruction *phi) {
    Candidate *only = NULL;
    FOR_EACH_LIVE_EDGE(analysis, phi->block, index, edge) {
        Candidate *input = candidate_of(analysis, edge, phi->inputs[index]);
        if (!input || (only && input != only)) return NULL;
        only = input;
    }
    return only;
}

static bool can_absorb_inputs(Analysis *analysis, Candidate *candidate) {
    const Instruction *phi = candidate->definition;
    bool is_first = true;
    FOR_EACH_LIVE_EDGE(analysis, phi->block, index, edge) {
        const Candidate *input = absorbable_input(analysis, phi, index, edge);
        if (!input || !(is_first || have_same_shape(candidate, input))) return false;
        adopt_shape(candidate, input);
        is_first = false;
    }
    return true;
}

static bool is_needed_after(const Analysis *analysis, const Block *merge, const Candidate *candidate) {
    return analysis->decisions[merge->id] && analysis->decisions[merge->id][candidate->index].is_needed;
}

static void settle_phi(Analysis *analysis, Instruction *phi) {
    if (only_input(analysis, phi)) return;
    Candidate *candidate = virtual_phi(analysis, phi);
    if (candidate && can_absorb_inputs(analysis, candidate)) {
        escape_differences(analysis, (Arrival){phi->block, candidate, phi});
        return;
    }
    if (candidate) pin(analysis, candidate, MERGE);
    FOR_EACH_LIVE_EDGE(analysis, phi->block, index, edge) escape(analysis, edge, phi->inputs[index], MERGE);
}

static void settle_merge(Analysis *analysis, Block *merge) {
    uint32_t before;
    do {
        before = analysis->materializations;
        FOR_EACH_REFERENCE_PHI(analysis, merge, phi) settle_phi(analysis, phi);
        VECTOR_FOR_EACH(&analysis->candidates, each) {
            Arrival arrival = {merge, *each, NULL};
            if (is_needed_after(analysis, merge, *each) && survey(analysis, arrival).is_everywhere)
                escape_differences(analysis, arrival);
        }
    } while (analysis->materializations != before);
}

static const Status *merge_fields(Analysis *analysis, Arrival arrival, Survey found) {
    Status *merged = status_new(analysis, arrival.object, VIRTUAL, found.first);
    FOR_EACH_FIELD_IN(found.differing, field) {
        merged->fields[field] = new_phi(analysis, arrival.merge, merged->fields[field]->type);
        FOR_EACH_LIVE_EDGE(analysis, arrival.merge, index, edge) {
            set_input(analysis, merged->fields[field], index, edge,
                      arriving_status(analysis, arrival, index)->fields[field]);
        }
    }
    return merged;
}

static bool differs_in_references(Survey found) {
    FOR_EACH_FIELD_IN(found.differing, field) {
        if (found.first->fields[field]->type == IR_REFERENCE) return true;
    }
    return false;
}

static const Status *merge_object(Analysis *analysis, Arrival arrival) {
    Survey found = survey(analysis, arrival);
    if (!found.is_everywhere || found.is_same) return found.first;
    bool is_needed = is_needed_after(analysis, arrival.merge, arrival.object);
    if (found.is_virtual && (is_needed || !differs_in_references(found))) return merge_fields(analysis, arrival, found);
    if (!is_needed && !found.is_materialized) {
        Status *unmerged = status_new(analysis, arrival.object, UNMERGED, NULL);
        unmerged->merge = arrival.merge;
        return unmerged;
    }
    Status *merged = status_new(analysis, arrival.object, MATERIALIZED, NULL);
    merged->object = new_phi(analysis, arrival.merge, IR_REFERENCE);
    merged->object->class = arrival.object->shape.class;
    merged->object->flags = IS_EXACT | IS_NON_NULL;
    FOR_EACH_LIVE_EDGE(analysis, arrival.merge, index, edge) {
        set_input(analysis, merged->object, index, edge, arrival.object->definition);
    }
    return merged;
}

static void merge_phi(Analysis *analysis, Point *point, Instruction *phi) {
    const Candidate *only = only_input(analysis, phi);
    Candidate *candidate = virtual_phi(analysis, phi);
    if (only) {
        analysis->meanings[phi->id] = only->definition;
    } else if (candidate) {
        Arrival arrival = {phi->block, candidate, phi};
        set_status(analysis, point, candidate, merge_fields(analysis, arrival, survey(analysis, arrival)));
        FOR_EACH_LIVE_EDGE(analysis, phi->block, index, edge) {
            absorb(analysis, point, candidate_of(analysis, edge, phi->inputs[index]), candidate);
        }
    } else {
        FOR_EACH_LIVE_EDGE(analysis, phi->block, index, edge) set_input(analysis, phi, index, edge, phi->inputs[index]);
    }
}

Point enter_merge(Analysis *analysis, Block *merge) {
    settle_merge(analysis, merge);
    Point point = {0};
    bool do_edges_differ = false;
    FOR_EACH_LIVE_EDGE(analysis, merge, index, edge) {
        if (!point.statuses) point = share_point(edge);
        if (edge->anchor != point.anchor) point.anchor = NULL;
        do_edges_differ |= edge->statuses != point.statuses;
    }
    if (!point.statuses) return point;
    for (uint32_t index = 0; do_edges_differ && index < analysis->candidates.count; index++) {
        if (!point.statuses[index]) continue;
        Candidate *candidate = analysis->candidates.items[index];
        const Status *merged = merge_object(analysis, (Arrival){merge, candidate, NULL});
        if (merged != point.statuses[index]) set_status(analysis, &point, candidate, merged);
    }
    FOR_EACH_REFERENCE_PHI(analysis, merge, phi) merge_phi(analysis, &point, phi);
    return point;
}

// ---- Loops. A header's first predecessor is the way in, and the others are back edges. ----

static bool is_virtual(const Status *status) { return status && status->phase == VIRTUAL; }

static FieldSet varying_fields(const Analysis *analysis, const Block *header, const Candidate *candidate) {
    return analysis->decisions[header->id] ? analysis->decisions[header->id][candidate->index].varying : 0;
}

static bool is_phi_of(const Candidate *candidate, const Block *header) {
    return candidate->definition->operation == IR_PHI && candidate->definition->block == header;
}

// A virtual phi may come round as itself or as an object of the loop's, but not as one that exists at the header too.
static bool can_come_round(const Analysis *analysis, const Candidate *phi, const Candidate *input) {
    const Block *header = phi->definition->block;
    return have_same_shape(phi, input) && (is_phi_of(input, header) || !analysis->at_header[header->id][input->index]);
}

static void settle_loop_phi(Analysis *analysis, Instruction *phi, uint32_t index) {
    Point *edge = edge_of(analysis, phi->block, index);
    Candidate *candidate = virtual_phi(analysis, phi);
    const Candidate *input = candidate ? absorbable_input(analysis, phi, index, edge) : NULL;
    if (input && index == 0) adopt_shape(candidate, input);
    if (input && (index == 0 || can_come_round(analysis, candidate, input))) {
        escape_fields(analysis, edge, edge->statuses[input->index], varying_fields(analysis, phi->block, candidate),
                      LOOP);
        return;
    }
    if (candidate) pin(analysis, candidate, LOOP);
    escape(analysis, edge, phi->inputs[index], LOOP);
}

static void settle_loop_edge(Analysis *analysis, Block *header, uint32_t index) {
    Point *edge = edge_of(analysis, header, index);
    uint32_t before;
    do {
        before = analysis->materializations;
        FOR_EACH_REFERENCE_PHI(analysis, header, phi) settle_loop_phi(analysis, phi, index);
        VECTOR_FOR_EACH(&analysis->candidates, each) {
            const Status *status = edge->statuses[(*each)->index];
            if (!is_virtual(status) || is_phi_of(*each, header)) continue;
            if (is_needed_after(analysis, header, *each))
                escape(analysis, edge, (*each)->definition, LOOP);
            else
                escape_fields(analysis, edge, status, varying_fields(analysis, header, *each), LOOP);
        }
    } while (analysis->materializations != before);
}

static const Status *status_at_header(Analysis *analysis, Block *header, const Candidate *candidate,
                                      const Status *entering) {
    Status *status = status_new(analysis, candidate, VIRTUAL, entering);
    FOR_EACH_FIELD_IN(varying_fields(analysis, header, candidate), field) {
        status->fields[field] = new_phi(analysis, header, entering->fields[field]->type);
        set_input(analysis, status->fields[field], 0, edge_of(analysis, header, 0), entering->fields[field]);
    }
    return status;
}

Point enter_loop(Analysis *analysis, Block *header) {
    Point *entry = edge_of(analysis, header, 0);
    if (!entry->statuses) return *entry;
    settle_loop_edge(analysis, header, 0);
    Point point = share_point(entry);
    point.anchor = NULL;
    VECTOR_FOR_EACH(&analysis->candidates, each) {
        const Status *entering = entry->statuses[(*each)->index];
        if (is_virtual(entering) && varying_fields(analysis, header, *each))
            set_status(analysis, &point, *each, status_at_header(analysis, header, *each, entering));
    }
    FOR_EACH_REFERENCE_PHI(analysis, header, phi) {
        Candidate *candidate = virtual_phi(analysis, phi), *input = candidate_of(analysis, entry, phi->inputs[0]);
        if (!candidate) {
            set_input(analysis, phi, 0, entry, phi->inputs[0]);
            continue;
        }
        set_status(analysis, &point, candidate,
                   status_at_header(analysis, header, candidate, entry->statuses[input->index]));
        absorb(analysis, &point, input, candidate);
    }
    analysis->at_header[header->id] = share_point(&point).statuses;
    return point;
}

// Checks what was guessed about `candidate`, which comes round along a back edge as `source`.
static void close_object(Analysis *analysis, Block *header, uint32_t index, const Candidate *candidate,
                         Candidate *source) {
    Point *edge = edge_of(analysis, header, index);
    const Status *expected = analysis->at_header[header->id][candidate->index];
    if (edge->statuses[source->index] == expected && !varying_fields(analysis, header, candidate)) return;
    Decision *decision = decision_at(analysis, header, candidate);
    bool was_presumed_dead = edge->statuses[source->index]->phase > MATERIALIZED;
    const Status *status = status_in_use(analysis, edge, source);
    if (was_presumed_dead) return;
    if (status->phase != VIRTUAL || status->lock_count != expected->lock_count) {
        decision->is_needed = analysis->has_guessed_wrong = true;
        return;
    }
    FieldSet unforeseen = differing_fields(candidate, status, expected) & ~decision->varying;
    analysis->has_guessed_wrong |= unforeseen != 0;
    decision->varying |= unforeseen;
    if (!analysis->rewrites) return;
    FOR_EACH_FIELD_IN(decision->varying, field) {
        set_input(analysis, expected->fields[field], index, edge, status->fields[field]);
    }
}

void close_loop(Analysis *analysis, Block *header, const Block *latch) {
    uint32_t index = block_predecessor_index(header, latch);
    Point *edge = edge_of(analysis, header, index);
    settle_loop_edge(analysis, header, index);
    VECTOR_FOR_EACH(&analysis->candidates, each) {
        if (is_virtual(analysis->at_header[header->id][(*each)->index]) && !is_phi_of(*each, header))
            close_object(analysis, header, index, *each, *each);
    }
    FOR_EACH_REFERENCE_PHI(analysis, header, phi) {
        const Candidate *candidate = virtual_phi(analysis, phi);
        if (candidate)
            close_object(analysis, header, index, candidate, candidate_of(analysis, edge, phi->inputs[index]));
        else
            set_input(analysis, phi, index, edge, phi->inputs[index]);
    }
}
