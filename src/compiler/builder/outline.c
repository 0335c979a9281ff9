#include "compiler/builder/outline.h"

#include "classfile/bytecode.h"
#include "model/agents.h"

enum { MAX_LOCK_DEPTH = 32 };

#define FOR_EACH_BCI(flow, block, code, bci)                                             \
    for (int bci = (flow)->blocks[block].start_bci; bci < (flow)->blocks[block].end_bci; \
         bci += bytecode_length(code, bci))

static const uint8_t *code_of(const Flow *flow) { return method_info_code(flow->file, flow->method); }

// A block's edges are its successors followed by its handlers.
static int edge_count(const Flow *flow, int block) {
    return flow->blocks[block].successor_count + flow->blocks[block].handler_count;
}

static int edge_target(const Flow *flow, int block, int edge) {
    const FlowBlock *from = &flow->blocks[block];
    if (edge < from->successor_count) return from->successors[edge];
    const ExceptionHandler *handlers = method_info_handlers(flow->file, flow->method);
    return flow_block_index_at(flow, handlers[from->handlers[edge - from->successor_count]].handler_bci);
}

static void set_slots(uint64_t *set, int first, int count, bool value) {
    for (int slot = first; slot < first + count; slot++)
        set[slot / 64] = (set[slot / 64] & ~(UINT64_C(1) << slot % 64)) | (uint64_t)value << slot % 64;
}

static void order_from(Arena *arena, Outline *outline, int entry) {
    const Flow *flow = outline->flow;
    int *next_edge = ARENA_ARRAY(arena, int, flow->block_count), *stack = ARENA_ARRAY(arena, int, flow->block_count);
    bool *is_seen = ARENA_ARRAY(arena, bool, flow->block_count);
    uint16_t *first = ARENA_ARRAY(arena, uint16_t, flow->block_count) + flow->block_count;
    int depth = 0;
    stack[depth++] = entry;
    is_seen[entry] = true;
    outline->order_count = 0;
    while (depth) {
        int block = stack[depth - 1];
        if (next_edge[block] == edge_count(flow, block)) {
            *--first = (uint16_t)stack[--depth];
            outline->order_count++;
            continue;
        }
        int target = edge_target(flow, block, next_edge[block]++);
        if (!is_seen[target]) stack[depth++] = target;
        is_seen[target] = true;
    }
    outline->order = first;
}

typedef struct {
    Outline *outline;
    int *pending, pending_count;  // Blocks whose depth is known, but not yet that of their successors.
} LockAnalysis;

static bool reach_with_depth(LockAnalysis *analysis, int block, int first_edge, int end_edge, int depth) {
    for (int edge = first_edge; edge < end_edge; edge++) {
        int target = edge_target(analysis->outline->flow, block, edge);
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
    const uint8_t *code = code_of(flow);
    int depth = outline->blocks[block].lock_depth, successor_count = flow->blocks[block].successor_count;
    FOR_EACH_BCI(flow, block, code, bci) {
        Opcode opcode = code[bci];
        if (opcode_has(opcode, OPCODE_THROWS) && opcode != OP_MONITOREXIT &&
            !reach_with_depth(analysis, block, successor_count, edge_count(flow, block), depth))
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
    bool may_lock = memchr(code_of(flow), OP_MONITORENTER, length) || memchr(code_of(flow), OP_MONITOREXIT, length);
    for (int block = 0; block < flow->block_count; block++)
        outline->blocks[block].lock_depth = may_lock && block ? -1 : own;
    if (!may_lock) return true;

    LockAnalysis analysis = {outline, ARENA_ARRAY(arena, int, flow->block_count), 1};
    while (analysis.pending_count)
        if (!follow_locks(&analysis, analysis.pending[--analysis.pending_count], own)) return false;
    return true;
}

typedef struct Predecessor {
    struct Predecessor *next;
    int block;
} Predecessor;

static void add_assignments(const Flow *flow, int block, uint64_t *assigned) {
    const uint8_t *code = code_of(flow);
    FOR_EACH_BCI(flow, block, code, bci) {
        Opcode opcode = bytecode_opcode(code, bci);
        if (opcode_has(opcode, OPCODE_STORES)) set_slots(assigned, bytecode_local(code, bci), 1, true);
    }
}

// Outer loops are found first, so that inner ones overwrite them. Returns false if the loop has a second entry.
static bool find_loop(Arena *arena, Outline *outline, int header, Predecessor *const *predecessors, int *stack) {
    OutlineBlock *blocks = outline->blocks;
    OutlineLoop *loop = ARENA_NEW(arena, OutlineLoop);
    *loop = (OutlineLoop){blocks[header].loop, header,
                          ARENA_ARRAY(arena, uint64_t, slot_set_words(outline->flow->method->max_locals))};
    blocks[header].loop = loop;
    int depth = 0;
    for (stack[depth++] = header; depth;) {
        int block = stack[--depth];
        add_assignments(outline->flow, block, loop->assigned);
        for (const Predecessor *from = predecessors[block]; from; from = from->next) {
            if (blocks[from->block].order < blocks[header].order) {
                if (block != header) return false;
            } else if (blocks[from->block].loop != loop) {
                blocks[from->block].loop = loop;
                stack[depth++] = from->block;
            }
        }
    }
    return true;
}

static void find_loops(Arena *arena, Outline *outline) {
    const Flow *flow = outline->flow;
    Predecessor **predecessors = ARENA_ARRAY(arena, Predecessor *, flow->block_count);
    for (int position = 0; position < outline->order_count; position++) {
        int block = outline->order[position];
        for (int edge = 0; edge < edge_count(flow, block); edge++) {
            int target = edge_target(flow, block, edge);
            Predecessor *from = ARENA_NEW(arena, Predecessor);
            *from = (Predecessor){predecessors[target], block};
            predecessors[target] = from;
            outline->blocks[target].is_back_edge_target |= outline->blocks[target].order <= position;
        }
    }
    int *stack = ARENA_ARRAY(arena, int, flow->block_count);
    for (int position = 0; position < outline->order_count && !outline->is_irreducible; position++)
        if (outline->blocks[outline->order[position]].is_back_edge_target)
            outline->is_irreducible = !find_loop(arena, outline, outline->order[position], predecessors, stack);
    for (int block = 0; outline->is_irreducible && block < flow->block_count; block++)
        outline->blocks[block].loop = NULL;
}

static void analyze(Arena *arena, Outline *outline) {
    const MethodInfo *info = outline->method->info;
    Flow *flow = outline->flow = flow_analyze(outline->method->holder->file, info);
    if (agent_needs.keeps_locals) flow_keep_locals(flow);
    outline->blocks = ARENA_ARRAY(arena, OutlineBlock, flow->block_count);
    outline->order = flow->reverse_postorder;
    outline->order_count = flow->reachable_count;
    outline->is_last_use = ARENA_ARRAY(arena, bool, info->code_length);
    outline->is_scanned = ARENA_ARRAY(arena, bool, flow->block_count);
    if (outline->entry_bci) order_from(arena, outline, flow_block_index_at(flow, outline->entry_bci));
    for (int block = 0; block < flow->block_count; block++) outline->blocks[block].order = -1;
    for (int position = 0; position < outline->order_count; position++)
        outline->blocks[outline->order[position]].order = position;
    outline->has_balanced_locks = find_lock_depths(arena, outline);
    if (flow->has_loops) find_loops(arena, outline);
}

Outline *outline_of(Compilation *compilation, Method *method, int entry_bci) {
    for (Outline *outline = compilation->outlines; outline; outline = outline->next)
        if (outline->method == method && outline->entry_bci == entry_bci) return outline;
    Outline *outline = ARENA_NEW(compilation->arena, Outline);
    *outline = (Outline){.next = compilation->outlines, .method = method, .entry_bci = entry_bci};
    analyze(compilation->arena, compilation->outlines = outline);
    return outline;
}

void release_outlines(Compilation *compilation) {
    for (; compilation->outlines; compilation->outlines = compilation->outlines->next)
        flow_free(compilation->outlines->flow);
}

bool outline_loop_contains(const Outline *outline, const OutlineLoop *loop, int block) {
    const OutlineLoop *inner = outline->blocks[block].loop;
    while (inner && inner != loop) inner = inner->parent;
    return inner != NULL;
}

void outline_find_last_uses(Arena *arena, Outline *outline, int block) {
    if (outline->is_scanned[block]) return;
    outline->is_scanned[block] = true;
    const Flow *flow = outline->flow;
    const uint8_t *code = code_of(flow);
    int words = slot_set_words(flow->method->max_locals), count = 0;
    uint64_t *live = ARENA_ARRAY(arena, uint64_t, 2 * words), *live_in_handlers = live + words;
    for (int edge = 0; edge < edge_count(flow, block); edge++) {
        const uint64_t *live_in = flow_live_in(flow, edge_target(flow, block, edge));
        uint64_t *set = edge < flow->blocks[block].successor_count ? live : live_in_handlers;
        for (int word = 0; word < words; word++) set[word] |= live_in[word];
    }

    uint16_t *uses = ARENA_ARRAY(arena, uint16_t, flow->blocks[block].end_bci - flow->blocks[block].start_bci);
    FOR_EACH_BCI(flow, block, code, bci) {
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
    const uint8_t *code = code_of(flow);
    int *stack = ARENA_ARRAY(arena, int, flow->block_count), depth = 0;
    bool *is_seen = ARENA_ARRAY(arena, bool, flow->block_count);
    is_seen[block] = true;
    for (stack[depth++] = block; depth;) {
        block = stack[--depth];
        int edge = 0;
        FOR_EACH_BCI(flow, block, code, bci) {
            Opcode opcode = bytecode_opcode(code, bci);
            if (!opcode_has(opcode, OPCODE_LOADS | OPCODE_STORES) || bytecode_local(code, bci) != local) continue;
            if (opcode_has(opcode, OPCODE_LOADS)) return opcode_table[opcode].type;
            edge = flow->blocks[block].successor_count;  // Only a handler can still see the old value.
            break;
        }
        for (; edge < edge_count(flow, block); edge++) {
            int target = edge_target(flow, block, edge);
            if (!is_seen[target] && slot_set_has(flow_live_in(flow, target), local)) stack[depth++] = target;
            is_seen[target] = true;
        }
    }
    return TYPE_NONE;
}
