// blocks.c: parses a scope's blocks of bytecode in order, merging the frames that reach each.
//
// A loop header is parsed before its back edges exist, so it gets a phi for each local that the loop assigns. Where
// a method stays irreducible, any block with several predecessors is such a header, with a phi for every value.
#include "compiler/builder/builder.h"

static void add_back_edge(Builder *builder, const Target *target, const FrameState *state) {
    Block *header = target->header;
    uint32_t capacity = header->predecessor_capacity, count = header->predecessor_count;
    block_jump(builder->graph, suspend(builder).block, header);
    for (uint32_t slot = 0; slot < state_value_count(state); slot++) {
        Instruction *phi = target->at_header->values[slot];
        if (!phi || phi->block != header) continue;
        if (count == 1 || header->predecessor_capacity != capacity) {
            Instruction **inputs = ARENA_ARRAY(builder->arena, Instruction *, header->predecessor_capacity);
            phi->inputs = memcpy(inputs, phi->inputs, count * sizeof *inputs);
        }
        phi->inputs[phi->input_count++] = state->values[slot];
    }
}

static bool is_lone_return(const Scope *scope, int bci) {
    return opcode_has(scope->code[bci], OPCODE_RETURNS) && scope->caller && !scope->lock_count;
}

void go_to(Builder *builder, int bci) {
    Scope *scope = builder->scope;
    if (!is_reachable(builder)) return;
    if (is_lone_return(scope, bci)) {
        // Each value is returned on an edge of its own, so that the caller can still tell constants apart.
        uint32_t stack_count = scope->stack_count;
        build_return(builder);
        scope->stack_count = stack_count;
        return;
    }
    int block = outline_target_at(scope->outline, scope->block, bci);
    if ((int)scope->lock_count != scope->outline->blocks[block].lock_depth) {
        bail_out(builder, BAILOUT_UNBALANCED_LOCKS);
        return;
    }
    FrameState *state = state_for_edge(builder);
    const uint64_t *live = flow_live_in(scope->outline->flow, outline_original(scope->outline, block));
    for (int local = 0; local < state->local_count; local++)
        if (!slot_set_has(live, local)) state->values[local] = NULL;

    Target *target = &scope->targets[block];
    if (target->header) {
        add_back_edge(builder, target, state);
        recycle_state(builder, state);
    } else {
        join(builder, &target->forward, NULL);
        target->forward.edges->state = state;
    }
}

static void add_phis(Builder *builder, Instruction **values, uint32_t count, const uint64_t *assigned) {
    for (uint32_t slot = 0; slot < count; slot++)
        if (values[slot] && (!assigned || slot_set_has(assigned, (int)slot)))
            values[slot] = add(builder, IR_PHI, values[slot]->type, INPUTS(values[slot]));
}

static void begin_header(Builder *builder, Target *target) {
    Scope *scope = builder->scope;
    const OutlineBlock *outline = &scope->outline->blocks[scope->block];
    const OutlineLoop *loop = outline->loop;
    Block *before = builder->path.block;
    float trips = outline->is_back_edge_target ? loop_trip_count(builder, loop) : 1;
    Block *header = block_new(builder->graph, MINIMUM(before->frequency * trips, 1e20f));
    block_jump(builder->graph, before, header);
    block_set_dominator(header, loop ? before : scope->entry);
    builder->path = (Path){header, NULL};

    add_phis(builder, scope->locals, scope->method->info->max_locals, loop ? loop->assigned : NULL);
    add_phis(builder, scope->stack, scope->stack_count, NULL);
    if (!loop) add_phis(builder, scope->locks, scope->lock_count, NULL);
    target->header = header;
    target->at_header = state_before(builder);
    if (!outline->is_back_edge_target) return;
    if (builder->is_full && loop) header->header_state = target->at_header;
    add_count_down(builder, true);
    add_safepoint(builder, IR_POLL, IR_VOID, NO_INPUTS);
}

static bool may_get_later_edges(const Scope *scope, int block) {
    const FlowBlock *flow = scope->outline->blocks[block].flow;
    if (scope->outline->blocks[block].is_back_edge_target) return true;
    return scope->outline->is_irreducible && (flow->predecessor_count > 1 || flow->is_handler);
}

static void parse_block(Builder *builder, int block) {
    Scope *scope = builder->scope;
    const FlowBlock *flow = scope->outline->blocks[block].flow;
    scope->block = block;
    merge_frames(builder, &scope->targets[block].forward);
    outline_find_last_uses(builder->arena, scope->outline, block);
    begin_instruction(builder, flow->start_bci);
    if (may_get_later_edges(scope, block)) begin_header(builder, &scope->targets[block]);
    for (;;) {
        build_instruction(builder);
        if (!is_reachable(builder) || scope->next_bci == flow->end_bci) break;
        begin_instruction(builder, scope->next_bci);
    }
    go_to(builder, flow->end_bci);
}

// A loop whose back edges have all been left out, like that of a retry, is no loop. But in irreducible flow a header
// with one predecessor can still lie on a cycle, and hold its only poll.
static void remove_idle_polls(const Scope *scope) {
    if (scope->outline->is_irreducible) return;
    for (int block = 0; block < scope->outline->block_count; block++) {
        Block *header = scope->targets[block].header;
        if (!header || header->predecessor_count > 1) continue;
        Instruction *first = header->first;
        while (first && first->operation == IR_PHI) first = first->next;
        if (first && first->operation == IR_POLL) instruction_remove(first);
    }
}

void parse_scope(Builder *builder, int bci) {
    Scope *scope = builder->scope;
    const Outline *outline = scope->outline;
    scope->entry = builder->path.block;
    if (outline->is_irreducible && is_reachable(builder)) {
        // What is learned after this point must not seem to hold at the headers.
        Block *first = block_new(builder->graph, scope->entry->frequency);
        block_jump(builder->graph, scope->entry, first);
        block_set_dominator(first, scope->entry);
        builder->path.block = first;
    }
    scope->block = outline->order[0];
    go_to(builder, bci);
    for (bool has_parsed = true; has_parsed;) {
        has_parsed = false;
        for (int position = 0; position < outline->order_count && !builder->compilation->bailout; position++) {
            if (!scope->targets[outline->order[position]].forward.count) continue;
            parse_block(builder, outline->order[position]);
            has_parsed = outline->is_irreducible;
        }
    }
    remove_idle_polls(scope);
}

bool next_instruction_ends_block(const Builder *builder) {
    const Scope *scope = builder->scope;
    return scope->next_bci == scope->outline->blocks[scope->block].flow->last_bci;
}

static bool next_instruction_decides(const Builder *builder) {
    const Scope *scope = builder->scope;
    if (!next_instruction_ends_block(builder)) return false;
    Opcode opcode = scope->code[scope->next_bci];
    return (opcode >= OP_IFEQ && opcode <= OP_IFLE) || opcode == OP_IFNULL || opcode == OP_IFNONNULL ||
           is_lone_return(scope, scope->next_bci);
}

static void build_deciding_instruction(Builder *builder, int bci, Instruction *value) {
    Scope *scope = builder->scope;
    uint32_t stack_count = scope->stack_count;
    push(builder, value);
    begin_instruction(builder, bci);
    if (opcode_has(current_opcode(builder), OPCODE_RETURNS))
        build_return(builder);
    else
        build_if(builder, current_opcode(builder), true);
    scope->stack_count = stack_count;
}

void finish_instruction(Builder *builder, Join *results, IrType type) {
    if (type == IR_VOID || results->count < 2 || !next_instruction_decides(builder)) {
        Instruction *value = merge(builder, results, type);
        if (type != IR_VOID) push(builder, value);
        return;
    }
    int bci = builder->scope->next_bci;
    bool is_return = opcode_has(builder->scope->code[bci], OPCODE_RETURNS);
    if (!is_return) weigh_by_branch(builder, results, bci);
    Join others = {0};
    for (const Edge *edge = results->edges; edge; edge = edge->next) {
        resume(builder, edge->path);
        bool is_known =
            is_constant(edge->value) || (type == IR_REFERENCE && known_type(builder, edge->value).is_non_null);
        if (is_known || is_return)
            build_deciding_instruction(builder, bci, edge->value);
        else
            join(builder, &others, edge->value);
    }
    if (others.count) build_deciding_instruction(builder, bci, merge(builder, &others, type));
}
