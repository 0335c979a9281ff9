// states.c: frame states that tell deoptimization how to rebuild virtual objects and take their locks.
#include "compiler/passes/escape/analysis.h"

#include "classfile/bytecode.h"
#include "compiler/passes/editing.h"
#include "model/method.h"

// What FrameState.scratch points to.
typedef struct {
    const Status **statuses;
    FrameState *state;
    bool mentions_candidate;  // If not, it holds whatever the statuses.
} Description;

static Instruction *describe_value(Analysis *analysis, const Point *point, Instruction *value);

static bool is_old_object(const Instruction *value) { return value && value->operation == IR_VIRTUAL_OBJECT; }

// The fields of an object that an earlier analysis has made virtual may be candidates of this one.
static Instruction *describe_old_object(Analysis *analysis, const Point *point, Instruction *old) {
    Described *described = &analysis->old_objects[old->id];
    if (described->statuses == point->statuses) return described->object;
    Instruction *object = analysis->rewrites ? instruction_copy(analysis->graph, old) : NULL;
    *described = (Described){point->statuses, object};
    for (uint32_t field = 0; field < old->input_count; field++) {
        Instruction *value = describe_value(analysis, point, old->inputs[field]);
        if (object) object->inputs[field] = value;
    }
    return object;
}

static Instruction *describe_value(Analysis *analysis, const Point *point, Instruction *value) {
    if (is_old_object(value)) return describe_old_object(analysis, point, value);
    Candidate *candidate = candidate_of(analysis, point, value);
    if (!candidate) return value;
    const Status *status = status_in_use(analysis, point, candidate);
    if (status->phase == MATERIALIZED) return status->object;
    if (candidate->described.statuses == point->statuses) return candidate->described.object;

    Instruction *object = NULL;
    if (analysis->rewrites) {
        object = instruction_new(analysis->graph, IR_VIRTUAL_OBJECT, IR_REFERENCE, candidate->field_count);
        object->shape = &candidate->shape;
    }
    candidate->described = (Described){point->statuses, object};
    for (uint32_t field = 0; field < candidate->field_count; field++) {
        if (is_constant_of(status->fields[field], 0) && !is_box(candidate)) continue;
        Instruction *described = describe_value(analysis, point, status->fields[field]);
        if (object) object->inputs[field] = described;
    }
    return object;
}

static void elide_lock(Analysis *analysis, const Point *point, FrameState *state, uint32_t lock, Instruction *object) {
    Candidate *candidate = virtual_object_of(analysis, point, object);
    if (!candidate) return;
    if (lock >= sizeof state->elided_locks * 8)
        pin(analysis, candidate, "it is locked too deeply");
    else if (analysis->rewrites)
        state->elided_locks |= UINT32_C(1) << lock;
}

static FrameState *changeable_copy(Analysis *analysis, FrameState *state) {
    if (!analysis->rewrites) return state;
    FrameState *copy = state_copy(analysis->graph, state);
    copy->scratch = NULL;
    return copy;
}

static const Description *describe_chain(Analysis *analysis, const Point *point, FrameState *state) {
    Description *description = state->scratch;
    if (description && (!description->mentions_candidate || description->statuses == point->statuses))
        return description;
    if (!description) {
        description = state->scratch = ARENA_NEW(analysis->scratch, Description);
        VECTOR_PUSH(&analysis->described_states, state);
    }
    *description = (Description){point->statuses, state, false};

    const Description *caller = state->caller ? describe_chain(analysis, point, state->caller) : NULL;
    if (caller && caller->mentions_candidate) {
        *description = (Description){point->statuses, changeable_copy(analysis, state), true};
        description->state->caller = caller->state;
    }
    uint32_t first_lock = (uint32_t)state->local_count + state->stack_count;
    for (uint32_t slot = 0; slot < state_value_count(state); slot++) {
        Instruction *value = state->values[slot];
        if (!candidate_of(analysis, point, value) && !is_old_object(value)) continue;
        if (!description->mentions_candidate)
            *description = (Description){point->statuses, changeable_copy(analysis, state), true};
        if (slot >= first_lock) elide_lock(analysis, point, description->state, slot - first_lock, value);
        Instruction *described = describe_value(analysis, point, value);
        if (analysis->rewrites) description->state->values[slot] = described;
    }
    return description;
}

FrameState *describe_state(Analysis *analysis, Point *point, FrameState *state) {
    if (!state) return NULL;
    // Descriptions are kept by the address of the statuses, which must therefore not change in place.
    share_point(point);
    return describe_chain(analysis, point, state)->state;
}

void forget_descriptions(Analysis *analysis) {
    VECTOR_FOR_EACH(&analysis->described_states, state) { (*state)->scratch = NULL; }
}

// ---- Anchors ----

static const uint8_t *code_of(const FrameState *state) {
    return method_info_code(state->method->holder->file, state->method->info);
}

static uint32_t result_slots(const FrameState *state) {
    return (uint32_t)bytecode_stack_effect(state->method->holder->file, code_of(state), (int)state->bci).pushes;
}

// The state of a call lies in the middle of its invoke. This is the one before the next bytecode.
static FrameState *state_after_call(Graph *graph, const FrameState *during, Instruction *call) {
    uint32_t pushed = result_slots(during), below = (uint32_t)during->local_count + during->stack_count;
    size_t value_size = sizeof(Instruction *);
    FrameState *after = arena_allocate(graph->arena, sizeof *after + (state_value_count(during) + pushed) * value_size);
    memcpy(after, during, sizeof *after + below * value_size);
    memcpy(after->values + below + pushed, during->values + below, during->lock_count * value_size);
    if (pushed) after->values[below] = call;
    after->stack_count += (uint16_t)pushed;
    after->bci += (uint32_t)bytecode_length(code_of(during), (int)during->bci);
    after->scratch = NULL;
    return after;
}

void set_anchor(Analysis *analysis, Point *point, Instruction *instruction) {
    Anchor *anchor = ARENA_NEW(analysis->scratch, Anchor);
    *anchor = (Anchor){instruction, instruction->state, share_point(point).statuses};
    point->anchor = anchor;
}

static bool may_have_handler(const FrameState *state) {
    while (state && !state->method->info->handler_count) state = state->caller;
    return state != NULL;
}

void borrow_state(Analysis *analysis, const Anchor *anchor, Instruction *allocation) {
    FrameState *state = describe_state(analysis, &(Point){.statuses = anchor->statuses}, anchor->state);
    if (!allocation) return;
    bool is_after_call = anchor->instruction->operation == IR_CALL;
    allocation->state = is_after_call ? state_after_call(analysis->graph, state, anchor->instruction) : state;
    allocation->flags = (allocation->flags & ~HAS_HANDLER) | (may_have_handler(state) ? HAS_HANDLER : 0);
}
