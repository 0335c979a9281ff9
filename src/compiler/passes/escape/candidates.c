// candidates.c: which objects are worth tracking, and what their fields are.
#include "compiler/decisions.h"
#include "compiler/passes/escape/analysis.h"

#include "base/text.h"
#include "model/field.h"
#include "model/method.h"

#include <stdio.h>

enum { MAX_CANDIDATES = 256, MAX_ELEMENTS = 16 };

// An object that escapes this often, for each time that it is made, may as well be allocated at once.
#define MAX_ESCAPING_SHARE 0.9f

// ---- Shapes ----

static bool lay_out_instance(Candidate *candidate, Access *fields) {
    if (candidate->shape.class->kind != KIND_INSTANCE || candidate->shape.class->has_finalizer) return false;
    for (const Class *class = candidate->shape.class; class; class = class->super) {
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
            if (field_is_static(field)) continue;
            if (candidate->field_count == MAX_FIELDS) return false;
            fields[candidate->field_count++] = (Access){(int32_t)field->offset, 0, memory_type_of(field->type),
                                                        ALIAS_FIELD, (uint8_t) class->name_hash};
        }
    }
    return true;
}

static bool lay_out_array(Candidate *candidate, Access *fields) {
    const Instruction *length = candidate->definition->inputs[1];
    if (!is_constant(length) || (uint64_t)length->bits > MAX_ELEMENTS) return false;
    Access elements = candidate->definition->access;
    candidate->shape.length = (int32_t)length->bits;
    for (int32_t index = 0; index < length->bits; index++)
        fields[candidate->field_count++] = (Access){
            .offset = elements.offset + (index << elements.scale), .type = elements.type, .alias = ALIAS_ELEMENT};
    return true;
}

// Deoptimization knows a box by its second field, which is the cache.
static bool lay_out_box(Candidate *candidate, Access *fields) {
    fields[candidate->field_count++] = candidate->definition->access;
    fields[candidate->field_count++] = (Access){.type = MEMORY_REFERENCE};
    return true;
}

static bool lay_out(Arena *arena, Candidate *candidate) {
    const Instruction *definition = candidate->prototype = candidate->definition;
    if (definition->inputs[0]->operation != IR_SYMBOL) return false;
    candidate->shape.class = (Class *)definition->inputs[0]->symbol.target;
    Access fields[MAX_FIELDS];
    bool fits = definition->operation == IR_NEW_INSTANCE ? lay_out_instance(candidate, fields)
                : definition->operation == IR_NEW_ARRAY  ? lay_out_array(candidate, fields)
                                                         : lay_out_box(candidate, fields);
    candidate->shape.fields = arena_copy(arena, fields, candidate->field_count * sizeof *fields);
    return fits;
}

bool have_same_shape(const Candidate *left, const Candidate *right) {
    return left->shape.class == right->shape.class && left->shape.length == right->shape.length &&
           is_box(left) == is_box(right);
}

void adopt_shape(Candidate *phi, const Candidate *input) {
    phi->prototype = input->prototype;
    phi->shape = input->shape;
    phi->field_count = input->field_count;
}

int field_accessed(const Candidate *candidate, const Instruction *access, const Instruction *index) {
    if (index && (!is_constant(index) || (uint64_t)index->bits > MAX_ELEMENTS)) return NO_FIELD;
    // Unsafe stores into an array may be wider than its elements' values.
    if (class_is_array(candidate->shape.class) && access->access.alias != ALIAS_ELEMENT) return NO_FIELD;
    int64_t offset = access->access.offset + (index ? index->bits << access->access.scale : 0);
    for (uint32_t field = 0; field < (is_box(candidate) ? 1 : candidate->field_count); field++)
        if (candidate->shape.fields[field].offset == offset)
            return candidate->shape.fields[field].type == access->access.type ? (int)field : NO_FIELD;
    return NO_FIELD;
}

// ---- Choosing ----

static Candidate *defined_by(const Analysis *analysis, const Instruction *value) {
    Candidate *candidate = value ? analysis->candidate_by_id[value->id] : NULL;
    return candidate && !candidate->is_pinned ? candidate : NULL;
}

static bool may_be_virtual(const Analysis *analysis, const Instruction *value) {
    return value->operation == IR_PHI || value->operation == IR_LOAD || defined_by(analysis, value);
}

static bool may_merge_candidates(const Analysis *analysis, const Instruction *phi) {
    bool has_candidate = false;
    for (uint32_t index = 0; index < phi->input_count; index++) {
        if (!may_be_virtual(analysis, phi->inputs[index])) return false;
        has_candidate |= defined_by(analysis, phi->inputs[index]) != NULL;
    }
    return has_candidate;
}

static Candidate *add_candidate(Analysis *analysis, Instruction *definition) {
    Candidate *candidate = analysis->candidate_by_id[definition->id] = ARENA_NEW(analysis->graph->arena, Candidate);
    *candidate = (Candidate){.definition = definition, .index = analysis->candidates.count};
    VECTOR_PUSH(&analysis->candidates, candidate);
    return candidate;
}

static bool lets_input_escape(const Analysis *analysis, const Instruction *user, uint32_t index) {
    switch (user->operation) {
    case IR_CALL:
    case IR_CALL_RUNTIME:
    case IR_CALL_LEAF:
    case IR_COPY:
    case IR_RETURN: return true;
    case IR_STORE: return index == 2 && !may_be_virtual(analysis, user->inputs[0]);
    default: return false;
    }
}

// Saves most methods the rounds. Going backwards finds that a container escapes before its contents are considered.
static void pin_plain_escapes(Analysis *analysis) {
    for (uint32_t id = analysis->graph->block_count; id-- > 0;) {
        const Block *block = analysis->graph->blocks[id];
        for (const Instruction *user = block->last; user; user = user->previous) {
            for (uint32_t index = 0; index < user->input_count; index++) {
                Candidate *candidate = defined_by(analysis, user->inputs[index]);
                if (!candidate || !lets_input_escape(analysis, user, index) ||
                    block->frequency < MAX_ESCAPING_SHARE * candidate->definition->block->frequency)
                    continue;
                pin(analysis, candidate, operation_table[user->operation].name);
                candidate->place = user->state;
            }
        }
    }
}

void find_candidates(Analysis *analysis) {
    Graph *graph = analysis->graph;
    FOR_EACH_BLOCK(graph, block) {
        FOR_EACH_INSTRUCTION(block, instruction) {
            if (!is_allocation(instruction) && instruction->operation != IR_BOX) continue;
            if (analysis->candidates.count == MAX_CANDIDATES) break;
            if (!analysis->candidate_by_id)
                analysis->candidate_by_id = ARENA_ARRAY(graph->arena, Candidate *, analysis->value_count);
            Candidate *candidate = add_candidate(analysis, instruction);
            if (!lay_out(graph->arena, candidate)) pin(analysis, candidate, "its size or kind");
        }
    }
    if (!analysis->candidates.count) return;
    pin_plain_escapes(analysis);
    FOR_EACH_BLOCK(graph, block) {
        FOR_EACH_PHI(block, phi) {
            if (analysis->candidates.count < 2 * MAX_CANDIDATES && may_merge_candidates(analysis, phi))
                add_candidate(analysis, phi);
        }
    }
}

void pin_unprofitable(Analysis *analysis) {
    VECTOR_FOR_EACH(&analysis->candidates, each) {
        Candidate *candidate = *each;
        if (candidate->escape_frequency > 0 && !candidate->has_elided_lock &&
            candidate->escape_frequency >= MAX_ESCAPING_SHARE * candidate->definition->block->frequency)
            pin(analysis, candidate, candidate->reason);
    }
}

// ---- Reporting ----

static void append_place(Text *text, const FrameState *state) {
    text_printf(text, "%s.%s@%u", state->method->holder->name, method_name(state->method), state->bci);
}

static void note_candidate(const Compilation *compilation, const Candidate *candidate) {
    const FrameState *state = candidate->definition->state, *place = candidate->reason ? candidate->place : NULL;
    DecisionKind kind = !candidate->reason     ? DECISION_ELIMINATED
                        : candidate->is_pinned ? DECISION_ALLOCATED
                                               : DECISION_DEFERRED;
    note_decision(compilation, (CompilerDecision){kind, candidate->reason, state->method, state->bci,
                                                  .allocation = candidate->definition, .class = candidate->shape.class,
                                                  .escape_method = place ? place->method : NULL,
                                                  .escape_bci = place ? place->bci : 0});
}

void report_candidates(const Analysis *analysis, const Compilation *compilation) {
    if (!analysis->candidates.count) return;
    TEXT_SCOPE(text);
    text_printf(&text, "Escape analysis of %s\n", method_external_name(compilation->method).text);
    VECTOR_FOR_EACH(&analysis->candidates, each) {
        const Candidate *candidate = *each;
        if (candidate->definition->operation == IR_PHI) continue;
        note_candidate(compilation, candidate);
        text_printf(&text, "  %s at ", candidate->shape.class ? candidate->shape.class->name : "array");
        append_place(&text, candidate->definition->state);
        if (!candidate->reason)
            text_append(&text, ": eliminated");
        else
            text_printf(&text, ": %s: %s", candidate->is_pinned ? "allocated" : "allocated only where it escapes",
                        candidate->reason);
        if (candidate->reason && candidate->place) {
            text_append(&text, " near ");
            append_place(&text, candidate->place);
        }
        text_append_char(&text, '\n');
    }
    if (compilation->decisions) return;
    fputs(text_string(&text), stdout);
    fflush(stdout);
}
