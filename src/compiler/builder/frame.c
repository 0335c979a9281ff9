// frame.c: scopes, and the frame states that describe them.
#include "compiler/builder/builder.h"

#include "compiler/recall.h"

Scope *enter_scope(Builder *builder, Outline *outline) {
    Method *method = outline->method;
    const MethodInfo *info = method->info;
    Scope *scope = ARENA_NEW(builder->arena, Scope);
    if (builder->scope) {
        scope->caller = builder->scope;
        scope->caller_state = state_now(builder);
        scope->is_in_try_block = has_handler(builder);
    }
    scope->weight = 1;
    scope->method = method;
    scope->file = method->holder->file;
    scope->code = method_info_code(scope->file, info);
    scope->outline = outline;
    if (builder->is_profiling && !scope->caller) profile_of(method);
    scope->profile = recall_profile(builder->compilation, method);
    scope->targets = ARENA_ARRAY(builder->arena, Target, outline->block_count);
    scope->locals = ARENA_ARRAY(builder->arena, Instruction *, info->max_locals + info->max_stack + outline->max_locks);
    scope->stack = scope->locals + info->max_locals;
    scope->locks = scope->stack + info->max_stack;
    return builder->scope = scope;
}

void begin_instruction(Builder *builder, int bci) {
    Scope *scope = builder->scope;
    scope->bci = bci;
    scope->next_bci = bci + bytecode_length(scope->code, bci);
    scope->stack_count_before = scope->stack_count;
    scope->state_before = NULL;
}

static FrameState *new_state(Builder *builder, uint32_t value_count) {
    return arena_allocate(builder->arena, sizeof(FrameState) + value_count * sizeof(Instruction *));
}

static FrameState *fill_state(const Scope *scope, FrameState *state, uint32_t stack_count) {
    uint32_t local_count = scope->method->info->max_locals, slot_count = local_count + stack_count;
    state->caller = scope->caller_state;
    state->method = scope->method;
    state->bci = (uint32_t)scope->bci;
    state->local_count = (uint16_t)local_count;
    state->stack_count = (uint16_t)stack_count;
    state->lock_count = (uint16_t)scope->lock_count;
    memcpy(state->values, scope->locals, slot_count * sizeof(Instruction *));
    for (uint32_t lock = 0; lock < scope->lock_count; lock++) state->values[slot_count + lock] = scope->locks[lock];
    return state;
}

static FrameState *capture_state(Builder *builder, uint32_t stack_count) {
    const Scope *scope = builder->scope;
    return fill_state(scope, new_state(builder, scope->method->info->max_locals + stack_count + scope->lock_count),
                      stack_count);
}

FrameState *state_for_edge(Builder *builder) {
    Scope *scope = builder->scope;
    FrameState *state = scope->spare_states;
    if (state)
        scope->spare_states = state->caller;
    else
        state = new_state(builder, (uint32_t)(frame_slots(scope->method) + scope->outline->max_locks));
    return fill_state(scope, state, scope->stack_count);
}

void recycle_state(Builder *builder, FrameState *state) {
    state->caller = builder->scope->spare_states;
    builder->scope->spare_states = state;
}

FrameState *state_now(Builder *builder) { return capture_state(builder, builder->scope->stack_count); }

FrameState *state_before(Builder *builder) {
    Scope *scope = builder->scope;
    if (!scope->state_before) scope->state_before = capture_state(builder, scope->stack_count_before);
    return scope->state_before;
}

void restore_state(Builder *builder, const FrameState *state) {
    Scope *scope = builder->scope;
    uint32_t slot_count = (uint32_t)state->local_count + state->stack_count;
    scope->stack_count = state->stack_count;
    scope->lock_count = state->lock_count;
    memcpy(scope->locals, state->values, slot_count * sizeof(Instruction *));
    for (uint32_t lock = 0; lock < scope->lock_count; lock++) scope->locks[lock] = state->values[slot_count + lock];
}

void bail_out(Builder *builder, Bailout reason) {
    builder->compilation->bailout = reason;
    suspend(builder);
}
