// analysis.c: the order of blocks, their dominators, and loops.
#include "compiler/ir/ir.h"

// Far dominators form a skew-binary ladder (Myers, "An applicative random-access stack", 1983).
void block_set_dominator(Block *block, Block *dominator) {
    Block *far = dominator->far_dominator;
    bool are_equal_steps =
        dominator->dominator_depth - far->dominator_depth == far->dominator_depth - far->far_dominator->dominator_depth;
    block->dominator = dominator;
    block->dominator_depth = dominator->dominator_depth + 1;
    block->far_dominator = are_equal_steps ? far->far_dominator : dominator;
}

static Block *dominator_at_depth(const Block *block, uint32_t depth) {
    while (block->dominator_depth > depth)
        block = block->far_dominator->dominator_depth >= depth ? block->far_dominator : block->dominator;
    return (Block *)block;
}

bool block_dominates(const Block *dominator, const Block *block) {
    return dominator_at_depth(block, dominator->dominator_depth) == dominator;
}

Block *common_dominator(Block *left, Block *right) {
    left = dominator_at_depth(left, right->dominator_depth);
    right = dominator_at_depth(right, left->dominator_depth);
    while (left != right) {
        bool can_leap = left->far_dominator != right->far_dominator;
        left = can_leap ? left->far_dominator : left->dominator;
        right = can_leap ? right->far_dominator : right->dominator;
    }
    return left;
}

bool loop_contains(const Loop *loop, const Block *block) {
    const Loop *inner = block->loop;
    while (inner && inner != loop) inner = inner->parent;
    return inner != NULL;
}

// While a block is on the search's stack, its id counts the successors that have been followed.
static void order_blocks(Graph *graph, Block **stack) {
    uint32_t mark = graph_new_mark(graph), depth = 0, next = graph->block_count;
    stack[depth++] = graph->blocks[0];
    stack[0]->id = 0;
    stack[0]->mark = mark;
    while (depth) {
        Block *block = stack[depth - 1];
        if (block->id == block->successor_count) {
            graph->blocks[--next] = stack[--depth];
            continue;
        }
        Block *successor = block->successors[block->id++];
        if (successor->mark == mark) continue;
        successor->mark = mark;
        successor->id = 0;
        stack[depth++] = successor;
    }
    graph->block_count -= next;
    for (uint32_t id = 0; id < graph->block_count; id++) {
        Block *block = graph->blocks[id] = graph->blocks[next + id];
        block->id = id;
        block->dominator = NULL;
        block->loop = NULL;
        for (uint32_t index = block->predecessor_count; index-- > 0;)
            if (block->predecessors[index]->mark != mark) block_remove_predecessor(block, index);
    }
}

// Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm". Returns whether any dominator changed.
static bool refine_dominators(Graph *graph) {
    bool changed = false;
    for (uint32_t id = 1; id < graph->block_count; id++) {
        Block *block = graph->blocks[id], *dominator = NULL;
        for (uint32_t index = 0; index < block->predecessor_count; index++) {
            Block *other = block->predecessors[index];
            if (other->id != 0 && !other->dominator) continue;
            if (!dominator) dominator = other;
            while (dominator != other) {
                Block **later = dominator->id > other->id ? &dominator : &other;
                *later = (*later)->dominator;
            }
        }
        changed |= block->dominator != dominator;
        block_set_dominator(block, dominator);
    }
    return changed;
}

static bool has_irreducible_edge(const Graph *graph) {
    FOR_EACH_BLOCK(graph, block) {
        for (uint32_t index = 0; index < block->predecessor_count; index++) {
            const Block *predecessor = block->predecessors[index];
            if (predecessor->id >= block->id && !block_dominates(block, predecessor)) return true;
        }
    }
    return false;
}

// Walks backwards from a back edge. Inner loops are complete, and each is crossed in one step.
static void add_to_loop(Loop *loop, Block *latch, Block **stack) {
    uint32_t depth = 0;
    for (Block **from = &latch, **end = from + 1;;) {
        for (; from < end; from++) {
            Block *block = *from;
            Loop *inner = block->loop;
            while (inner && inner->parent) inner = inner->parent;
            if (inner == loop) continue;
            if (inner) {
                inner->parent = loop;
                loop->has_inner_loop = true;
            } else {
                block->loop = loop;
            }
            stack[depth++] = inner ? inner->header : block;
        }
        if (!depth) return;
        Block *block = stack[--depth];
        from = block->predecessors;
        end = from + block->predecessor_count;
    }
}

static void find_loops(Graph *graph, Block **stack) {
    graph->loop_count = 0;
    for (uint32_t id = graph->block_count; id-- > 0;) {
        Block *header = graph->blocks[id];
        for (uint32_t index = 0; index < header->predecessor_count; index++) {
            Block *latch = header->predecessors[index];
            if (latch->id < id || !block_dominates(header, latch)) continue;
            if (!header->loop) {
                header->loop = ARENA_NEW(graph->arena, Loop);
                header->loop->header = header;
                graph->loop_count++;
            }
            add_to_loop(header->loop, latch, stack);
        }
    }
    if (!graph->loop_count) return;
    Loop **next = graph->loops = ARENA_ARRAY(graph->arena, Loop *, graph->loop_count);
    FOR_EACH_BLOCK(graph, block) {
        if (is_loop_header(block)) *next++ = block->loop;
    }
}

void graph_analyze(Graph *graph) {
    Block **stack = ARENA_ARRAY(graph->arena, Block *, graph->block_count);
    order_blocks(graph, stack);
    refine_dominators(graph);
    graph->is_irreducible = has_irreducible_edge(graph);
    while (graph->is_irreducible && refine_dominators(graph)) continue;
    find_loops(graph, stack);
}
