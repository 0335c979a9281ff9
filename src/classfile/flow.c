// flow.c: divides a method into basic blocks, and orders them. What the frame holds is left to flow_states.c.
#include "classfile/flow.h"

#include "base/memory.h"
#include "classfile/bytecode.h"
#include "classfile/flow_states.h"

enum { UNREACHED = -1 };

// ---- Blocks and edges ----

// Marks where blocks start, and returns a bound on the number of ordinary edges that branches and switches add.
static size_t mark_leaders(const Flow *flow, uint16_t *block_at) {
    const uint8_t *code = method_info_code(flow->file, flow->method);
    size_t target_total = 0;
    block_at[0] = true;
    for (int bci = 0, next; bci < flow->method->code_length; bci = next) {
        next = bci + bytecode_length(code, bci);
        if (!opcode_has(code[bci], OPCODE_BRANCHES | OPCODE_ENDS)) continue;
        int count = bytecode_target_count(code, bci);
        for (int index = 0; index < count; index++) block_at[bytecode_target(code, bci, index)] = true;
        block_at[next] = true;
        target_total += count;
    }
    const ExceptionHandler *handlers = method_info_handlers(flow->file, flow->method);
    for (int index = 0; index < flow->method->handler_count; index++)
        block_at[handlers[index].start_bci] = block_at[handlers[index].end_bci] =
            block_at[handlers[index].handler_bci] = true;
    return target_total;
}

// Replaces each leader's mark with the index of its block.
static void create_blocks(Flow *flow, uint16_t *block_at) {
    const uint8_t *code = method_info_code(flow->file, flow->method);
    int code_length = flow->method->code_length;
    for (int bci = 0; bci < code_length; bci++) flow->block_count += block_at[bci];
    flow->blocks = checked_calloc(flow->block_count, sizeof *flow->blocks);
    for (int index = 0, bci = 0; index < flow->block_count; index++) {
        FlowBlock *block = &flow->blocks[index];
        *block = (FlowBlock){.start_bci = bci, .order = UNREACHED};
        do {
            block->last_bci = bci;
            bci += bytecode_length(code, bci);
        } while (bci < code_length && !block_at[bci]);
        block->end_bci = bci;
        block_at[block->start_bci] = (uint16_t)index;
    }
    block_at[code_length] = (uint16_t)flow->block_count;
}

// Returns how many it wrote. `last_source` remembers, for each block, one more than the last that led to it.
static int list_successors(const Flow *flow, int source, const uint16_t *block_at, uint16_t *last_source,
                           uint16_t *successors) {
    const uint8_t *code = method_info_code(flow->file, flow->method);
    const FlowBlock *block = &flow->blocks[source];
    int target_count = bytecode_target_count(code, block->last_bci);
    // Unreachable code may run off the end.
    bool continues = !opcode_has(code[block->last_bci], OPCODE_ENDS) && source + 1 < flow->block_count;
    int count = 0;
    for (int index = 0; index < target_count + continues; index++) {
        int successor = index < target_count ? block_at[bytecode_target(code, block->last_bci, index)] : source + 1;
        if (last_source[successor] == source + 1) continue;
        last_source[successor] = (uint16_t)(source + 1);
        successors[count++] = (uint16_t)successor;
    }
    return count;
}

static int list_handlers(const Flow *flow, const FlowBlock *block, uint16_t *covering) {
    const ExceptionHandler *handlers = method_info_handlers(flow->file, flow->method);
    int count = 0;
    for (int index = 0; index < flow->method->handler_count; index++) {
        if (block->start_bci < handlers[index].start_bci || block->start_bci >= handlers[index].end_bci) continue;
        covering[count++] = (uint16_t)index;
        if (!handlers[index].catch_type) break;
    }
    return count;
}

// The edges begin with the block of each entry of the exception table.
static void create_edges(Flow *flow, const uint16_t *block_at, size_t target_total) {
    const ExceptionHandler *handlers = method_info_handlers(flow->file, flow->method);
    int handler_count = flow->method->handler_count;
    size_t bound = handler_count + target_total + flow->block_count;
    for (int index = 0; index < handler_count; index++)
        bound += block_at[handlers[index].end_bci] - block_at[handlers[index].start_bci];
    uint16_t *next = flow->edges = checked_calloc(bound, sizeof *flow->edges);
    for (int index = 0; index < handler_count; index++) {
        *next = block_at[handlers[index].handler_bci];
        flow->blocks[*next++].is_handler = true;
    }

    uint16_t *last_source = checked_calloc(flow->block_count, sizeof *last_source);
    for (int index = 0; index < flow->block_count; index++) {
        FlowBlock *block = &flow->blocks[index];
        block->successors = next;
        next += block->successor_count = list_successors(flow, index, block_at, last_source, next);
        block->handlers = next;
        next += block->handler_count = list_handlers(flow, block, next);
    }
    free(last_source);
}

// ---- Order and loops ----

// What a depth-first search takes first ends up last. So it takes handlers first, then branch targets, and a block's
// fall-through comes right after it.
static void order_blocks(Flow *flow) {
    struct {
        int block;
        int edges_taken;
    } *path = checked_calloc(flow->block_count, sizeof *path);
    uint16_t *order = flow->reverse_postorder = checked_calloc(flow->block_count, sizeof *order);
    int unplaced = flow->block_count;

    flow->blocks[0].predecessor_count = 1;
    for (int depth = 0; depth >= 0;) {
        const FlowBlock *block = &flow->blocks[path[depth].block];
        int taken = path[depth].edges_taken++;
        if (taken == flow_edge_count(block)) {
            order[--unplaced] = (uint16_t)path[depth--].block;
            continue;
        }
        int target = flow_edge_target(flow, block, (taken + block->successor_count) % flow_edge_count(block));
        if (flow->blocks[target].predecessor_count++ > 0) continue;
        path[++depth].block = target;
        path[depth].edges_taken = 0;
    }
    free(path);

    flow->reachable_count = flow->block_count - unplaced;
    memmove(order, order + unplaced, flow->reachable_count * sizeof *order);
    for (int position = 0; position < flow->reachable_count; position++) flow->blocks[order[position]].order = position;
}

static void find_loop_headers(Flow *flow) {
    for (int position = 0; position < flow->reachable_count; position++) {
        const FlowBlock *block = &flow->blocks[flow->reverse_postorder[position]];
        for (int edge = 0; edge < flow_edge_count(block); edge++) {
            FlowBlock *target = &flow->blocks[flow_edge_target(flow, block, edge)];
            if (target->order <= position) flow->has_loops = target->is_loop_header = true;
        }
    }
}

// Blocks are named by their order here.
static int common_dominator(const int *dominators, int left, int right) {
    while (left != right) {
        if (left > right)
            left = dominators[left];
        else
            right = dominators[right];
    }
    return left;
}

// A graph is reducible if, with the back edges removed, the target of each dominates its source. Without them, one pass
// in order finds the dominators.
static bool is_irreducible(const Flow *flow) {
    int *dominators = checked_calloc(flow->reachable_count, sizeof *dominators);
    for (int position = 1; position < flow->reachable_count; position++) dominators[position] = UNREACHED;
    bool found = false;
    for (int position = 0; position < flow->reachable_count && !found; position++) {
        const FlowBlock *block = &flow->blocks[flow->reverse_postorder[position]];
        for (int edge = 0; edge < flow_edge_count(block); edge++) {
            int target = flow->blocks[flow_edge_target(flow, block, edge)].order;
            if (target <= position)
                found |= common_dominator(dominators, target, position) != target;
            else if (dominators[target] == UNREACHED)
                dominators[target] = position;
            else
                dominators[target] = common_dominator(dominators, dominators[target], position);
        }
    }
    free(dominators);
    return found;
}

Flow *flow_analyze(const ClassFile *file, const MethodInfo *method) {
    Flow *flow = checked_calloc(1, sizeof *flow);
    *flow = (Flow){.file = file, .method = method};

    uint16_t *block_at = checked_calloc(method->code_length + 1, sizeof *block_at);
    size_t target_total = mark_leaders(flow, block_at);
    create_blocks(flow, block_at);
    create_edges(flow, block_at, target_total);
    free(block_at);

    order_blocks(flow);
    find_loop_headers(flow);
    flow->is_irreducible = flow->has_loops && is_irreducible(flow);
    flow_compute_states(flow);
    return flow;
}

void flow_free(Flow *flow) {
    if (!flow) return;
    free(flow->states);
    free(flow->kept_types);
    free(flow->reverse_postorder);
    free(flow->edges);
    free(flow->blocks);
    free(flow);
}

int flow_block_index_at(const Flow *flow, int bci) {
    int low = 0;
    for (int high = flow->block_count - 1; low < high;) {
        int middle = (low + high + 1) / 2;
        if (flow->blocks[middle].start_bci <= bci)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}
