// layout.c: orders the blocks for emission.
//
// Blocks are strung into traces along their likeliest edges. A loop's blocks stay together, and cold blocks come after
// all others. Every block follows at least one of its predecessors, and so all of its dominators.
#include "compiler/backend/generator.h"

// Moving a side path out of line costs it two taken jumps and saves the main path one.
#define OUT_OF_LINE_SHARE 0.3f

typedef struct {
    Generator *generator;
    Bitset candidates;  // Unplaced blocks with a placed predecessor.
    uint32_t count;
    bool takes_cold;
} Layout;

static bool is_cold(const Block *block) {
    const Loop *loop = is_loop_header(block) ? block->loop->parent : block->loop;
    return block->frequency < COLD_FREQUENCY * (loop ? MAXIMUM(loop->header->frequency, 1) : 1);
}

static bool is_eligible(const Layout *layout, const Block *block, const Loop *loop) {
    const BlockPlan *plan = plan_of(layout->generator, block);
    return !plan->is_placed && (layout->takes_cold || !plan->is_cold) && (!loop || loop_contains(loop, block));
}

// A merge waits for its predecessors, unless those that remain are better off out of line.
static bool is_ready(const Layout *layout, const Block *block) {
    float waiting = 0;
    for (uint32_t index = 0; block->predecessor_count > 1 && index < block->predecessor_count; index++) {
        const Block *predecessor = block->predecessors[index];
        if (predecessor->id < block->id && !plan_of(layout->generator, predecessor)->is_placed)
            waiting += predecessor->frequency;
    }
    return waiting <= block->frequency * OUT_OF_LINE_SHARE;
}

static Block *next_in_trace(const Layout *layout, const Block *block, const Loop *loop) {
    Block *best = NULL;
    for (uint32_t index = 0; index < block->successor_count; index++) {
        Block *successor = block->successors[index];
        if (!is_eligible(layout, successor, loop) || !is_ready(layout, successor)) continue;
        if (!best || successor->frequency > best->frequency) best = successor;
    }
    return best;
}

static Block *start_of_trace(const Layout *layout, const Loop *loop) {
    const Bitset *candidates = &layout->candidates;
    for (uint32_t id = bitset_next(candidates, loop ? loop->header->id : 0); id < candidates->size;
         id = bitset_next(candidates, id + 1)) {
        Block *block = layout->generator->graph->blocks[id];
        if (is_eligible(layout, block, loop)) return block;
    }
    return NULL;
}

static void place(Layout *layout, Block *block) {
    BlockPlan *plan = plan_of(layout->generator, block);
    plan->is_placed = true;
    plan->is_cold = layout->takes_cold;
    plan->order = layout->count;
    layout->generator->order[layout->count++] = block;
    bitset_remove(&layout->candidates, block->id);
    for (uint32_t index = 0; index < block->successor_count; index++) {
        const Block *successor = block->successors[index];
        if (is_eligible(layout, successor, NULL)) bitset_add(&layout->candidates, successor->id);
    }
}

static Block *choose_next(const Layout *layout, const Block *last) {
    for (const Loop *loop = last->loop;; loop = loop->parent) {
        Block *next = next_in_trace(layout, last, loop);
        if (!next) next = start_of_trace(layout, loop);
        if (next || !loop) return next;
    }
}

static void admit_cold_blocks(Layout *layout) {
    layout->takes_cold = true;
    for (uint32_t placed = 0; placed < layout->count; placed++) {
        const Block *block = layout->generator->order[placed];
        for (uint32_t index = 0; index < block->successor_count; index++) {
            const Block *successor = block->successors[index];
            if (is_eligible(layout, successor, NULL)) bitset_add(&layout->candidates, successor->id);
        }
    }
}

void lay_out_blocks(Generator *generator) {
    Graph *graph = generator->graph;
    FOR_EACH_BLOCK(graph, block) plan_of(generator, block)->is_cold = is_cold(block);
    generator->order = ARENA_ARRAY(generator->arena, Block *, graph->block_count);

    Layout layout = {.generator = generator, .candidates = bitset_new(generator->arena, graph->block_count)};
    for (Block *block = graph->blocks[0]; block; block = choose_next(&layout, block)) place(&layout, block);
    admit_cold_blocks(&layout);
    for (Block *block = start_of_trace(&layout, NULL); block; block = choose_next(&layout, block))
        place(&layout, block);
    ASSERT(layout.count == graph->block_count);
}
