#include "compiler/builder/outline.h"

#include "classfile/bytecode.h"
#include "model/agents.h"

enum { MAX_LOCK_DEPTH = 32 };

typedef struct {
    Outline *outline;
    int *pending, pending_count;  // Blocks whose depth is known, but not yet that of their successors.
} LockAnalysis;

static bool reach_with_depth(LockAnalysis *analysis, int block, int first_edge, int end_edge, int depth) {
    for (int edge = first_edge; edge < end_edge; edge++) {
        int target = outline_edge_target(analysis->outline, block, edge);
        int *known = &analysis->outline->blocks[target].lock_depth;
        if (*known >= 0 && *known != depth) return false;
        if (*known < 0) analysis->pending[analysis->pending_count++] = target;
        *known = depth;
    }
    return true;
}

// A compiled monitorexit or return never throws: it leaves that to the interpreter. Compilers other than javac rely on
// this, by putting the release of a lock under a handler that does not expect the lock to be held.
static bool follow_locks(LockAnalysis *analysis, int block, int own) {
    Outline *outline = analysis->outline;
    const Flow *flow = outline->flow;
    const uint8_t *code = outline_code(outline);
    int depth = outline->blocks[block].lock_depth, successor_count = flow->blocks[block].successor_count;
    FOR_EACH_BCI(&flow->blocks[block], code, bci) {
        Opcode opcode = code[bci];
        if (opcode_has(opcode, OPCODE_THROWS) && opcode != OP_MONITOREXIT &&
            !reach_with_depth(analysis, block, successor_count, flow_edge_count(&flow->blocks[block]), depth))
            return false;
        depth += (opcode == OP_MONITORENTER) - (opcode == OP_MONITOREXIT);
        outline->max_locks = MAXIMUM(outline->max_locks, depth);
        if (depth < own || depth > MAX_LOCK_DEPTH || (opcode_has(opcode, OPCODE_RETURNS) && depth != own)) return false;
    }
    return reach_with_depth(analysis, block, 0, successor_count, depth);
}

// Locking is balanced if every path reaches a block with the same depth, and returns with only the method's own lock.
static bool find_lock_depths(Arena *arena, Outline *outline) {
    const Flow *flow = outline->flow;
    int own = outline->max_locks = method_is_synchronized(outline->method);
    size_t length = flow->method->code_length;
    bool may_lock =
        memchr(outline_code(outline), OP_MONITORENTER, length) || memchr(outline_code(outline), OP_MONITOREXIT, length);
    for (int block = 0; block < flow->block_count; block++)
        outline->blocks[block].lock_depth = may_lock && block ? -1 : own;
    if (!may_lock) return true;

    LockAnalysis analysis = {outline, ARENA_ARRAY(arena, int, flow->block_count), 1};
    while (analysis.pending_count)
        if (!follow_locks(&analysis, analysis.pending[--analysis.pending_count], own)) return false;
    return true;
}

static void analyze(Arena *arena, Outline *outline) {
    const MethodInfo *info = outline->method->info;
    Flow *flow = outline->flow = flow_analyze(outline->method->holder->file, info);
    if (agent_needs.keeps_locals) flow_keep_locals(flow);
    outline->block_count = flow->block_count;
    outline->blocks = ARENA_ARRAY(arena, OutlineBlock, flow->block_count);
    for (int block = 0; block < flow->block_count; block++) outline->blocks[block].flow = &flow->blocks[block];
    outline->is_last_use = ARENA_ARRAY(arena, bool, info->code_length);
    outline->is_scanned = ARENA_ARRAY(arena, bool, flow->block_count);
    outline->has_balanced_locks = find_lock_depths(arena, outline);
}

Outline *outline_of(Compilation *compilation, Method *method, int entry_bci) {
    for (Outline *outline = compilation->outlines; outline; outline = outline->next)
        if (outline->method == method && outline->entry_bci == entry_bci) return outline;
    Outline *outline = ARENA_NEW(compilation->arena, Outline);
    *outline = (Outline){.next = compilation->outlines, .method = method, .entry_bci = entry_bci};
    analyze(compilation->arena, compilation->outlines = outline);
    outline_find_loops(compilation->arena, outline, compilation->level == CODE_LEVEL_FULL);
    return outline;
}

void release_outlines(Compilation *compilation) {
    for (; compilation->outlines; compilation->outlines = compilation->outlines->next)
        flow_free(compilation->outlines->flow);
}

int outline_target_at(const Outline *outline, int block, int bci) {
    int target = flow_block_index_at(outline->flow, bci);
    const OutlineBlock *from = &outline->blocks[block];
    for (int edge = 0; from->targets && edge < flow_edge_count(from->flow); edge++)
        if (flow_edge_target(outline->flow, from->flow, edge) == target) return from->targets[edge];
    return target;
}

void outline_find_last_uses(Arena *arena, Outline *outline, int block) {
    block = outline_original(outline, block);
    if (outline->is_scanned[block]) return;
    outline->is_scanned[block] = true;
    const Flow *flow = outline->flow;
    const uint8_t *code = outline_code(outline);
    int words = slot_set_words(flow->method->max_locals), count = 0;
    uint64_t *live = ARENA_ARRAY(arena, uint64_t, 2 * words), *live_in_handlers = live + words;
    for (int edge = 0; edge < flow_edge_count(&flow->blocks[block]); edge++) {
        const uint64_t *live_in = flow_live_in(flow, flow_edge_target(flow, &flow->blocks[block], edge));
        uint64_t *set = edge < flow->blocks[block].successor_count ? live : live_in_handlers;
        for (int word = 0; word < words; word++) set[word] |= live_in[word];
    }

    uint16_t *uses = ARENA_ARRAY(arena, uint16_t, flow->blocks[block].end_bci - flow->blocks[block].start_bci);
    FOR_EACH_BCI(&flow->blocks[block], code, bci) {
        if (opcode_has(bytecode_opcode(code, bci), OPCODE_LOADS | OPCODE_STORES)) uses[count++] = (uint16_t)bci;
    }
    while (count-- > 0) {
        int bci = uses[count], local = bytecode_local(code, bci);
        Opcode opcode = bytecode_opcode(code, bci);
        outline->is_last_use[bci] =
            local >= flow->kept_count && !slot_set_has(live, local) && !slot_set_has(live_in_handlers, local);
        set_slots(live, local, basic_type_slots(opcode_table[opcode].type), opcode_has(opcode, OPCODE_LOADS));
    }
}

BasicType outline_local_type(Arena *arena, const Outline *outline, int block, int local) {
    const Flow *flow = outline->flow;
    if (flow_kept_type(flow, block, local)) return flow_kept_type(flow, block, local);
    const uint8_t *code = outline_code(outline);
    int *stack = ARENA_ARRAY(arena, int, flow->block_count), depth = 0;
    bool *is_seen = ARENA_ARRAY(arena, bool, flow->block_count);
    is_seen[block] = true;
    for (stack[depth++] = block; depth;) {
        block = stack[--depth];
        int edge = 0;
        FOR_EACH_BCI(&flow->blocks[block], code, bci) {
            Opcode opcode = bytecode_opcode(code, bci);
            if (!opcode_has(opcode, OPCODE_LOADS | OPCODE_STORES) || bytecode_local(code, bci) != local) continue;
            if (opcode_has(opcode, OPCODE_LOADS)) return opcode_table[opcode].type;
            edge = flow->blocks[block].successor_count;  // Only a handler can still see the old value.
            break;
        }
        for (; edge < flow_edge_count(&flow->blocks[block]); edge++) {
            int target = flow_edge_target(flow, &flow->blocks[block], edge);
            if (!is_seen[target] && slot_set_has(flow_live_in(flow, target), local)) stack[depth++] = target;
            is_seen[target] = true;
        }
    }
    return TYPE_NONE;
}
