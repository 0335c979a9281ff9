// outline_loops.c: orders an outline's blocks, and finds its loops.
//
// Generators and coroutines resume in the middle of their loops, and so does code that is entered from the interpreter.
// Such a side entry gets its own copy of the way from there to the header, after which the loop is an ordinary one.
#include "compiler/builder/outline.h"

#include "classfile/bytecode.h"

// The copies may be as large as the method, and this much more, in bytes.
enum { MAX_SPLIT_LOOPS = 16, SPARE_COPIED_SIZE = 500, MAX_SPLIT_BLOCKS = 2000 };

typedef struct Predecessor {
    struct Predecessor *next;
    int block;
} Predecessor;

typedef struct {
    Arena *arena;
    Outline *outline;
    Predecessor **predecessors;
    int *stack;
    int copied_size;
} LoopFinder;

#define FOR_EACH_EDGE(outline, block, edge) \
    for (int edge = 0; edge < flow_edge_count((outline)->blocks[block].flow); edge++)

static void search_from_entry(Arena *arena, Outline *outline) {
    int *next_edge = ARENA_ARRAY(arena, int, outline->block_count);
    int *stack = ARENA_ARRAY(arena, int, outline->block_count), depth = 0;
    bool *is_seen = ARENA_ARRAY(arena, bool, outline->block_count);
    uint16_t *first = ARENA_ARRAY(arena, uint16_t, outline->block_count) + outline->block_count;
    is_seen[stack[depth++] = flow_block_index_at(outline->flow, outline->entry_bci)] = true;
    outline->order_count = 0;
    while (depth) {
        int block = stack[depth - 1];
        if (next_edge[block] == flow_edge_count(outline->blocks[block].flow)) {
            *--first = (uint16_t)stack[--depth];
            outline->order_count++;
            continue;
        }
        int target = outline_edge_target(outline, block, next_edge[block]++);
        if (!is_seen[target]) stack[depth++] = target;
        is_seen[target] = true;
    }
    outline->order = first;
}

static void order_blocks(Arena *arena, Outline *outline) {
    outline->order = outline->flow->reverse_postorder;
    outline->order_count = outline->flow->reachable_count;
    if (outline->entry_bci || outline->block_count > outline->flow->block_count) search_from_entry(arena, outline);
    for (OutlineBlock *block = outline->blocks; block < outline->blocks + outline->block_count; block++)
        *block = (OutlineBlock){
            .flow = block->flow, .targets = block->targets, .order = -1, .lock_depth = block->lock_depth};
    for (int position = 0; position < outline->order_count; position++)
        outline->blocks[outline->order[position]].order = position;
}

static void find_predecessors(LoopFinder *finder) {
    Outline *outline = finder->outline;
    finder->predecessors = ARENA_ARRAY(finder->arena, Predecessor *, outline->block_count);
    for (int position = 0; position < outline->order_count; position++) {
        int block = outline->order[position];
        FOR_EACH_EDGE(outline, block, edge) {
            int target = outline_edge_target(outline, block, edge);
            Predecessor *from = ARENA_NEW(finder->arena, Predecessor);
            *from = (Predecessor){finder->predecessors[target], block};
            finder->predecessors[target] = from;
            outline->blocks[target].is_back_edge_target |= outline->blocks[target].order <= position;
        }
    }
}

static void add_assignments(const Outline *outline, int block, uint64_t *assigned) {
    const uint8_t *code = outline_code(outline);
    FOR_EACH_BCI(outline->blocks[block].flow, code, bci) {
        Opcode opcode = bytecode_opcode(code, bci);
        if (opcode_has(opcode, OPCODE_STORES)) set_slots(assigned, bytecode_local(code, bci), 1, true);
    }
}

// Outer loops are found first, so that inner ones overwrite them. Returns false if the loop has a side entry.
static bool find_loop(const LoopFinder *finder, int header) {
    OutlineBlock *blocks = finder->outline->blocks;
    OutlineLoop *loop = ARENA_NEW(finder->arena, OutlineLoop);
    *loop =
        (OutlineLoop){blocks[header].loop, header,
                      ARENA_ARRAY(finder->arena, uint64_t, slot_set_words(finder->outline->flow->method->max_locals))};
    blocks[header].loop = loop;
    bool has_side_entry = false;
    int depth = 0;
    for (finder->stack[depth++] = header; depth;) {
        int block = finder->stack[--depth];
        add_assignments(finder->outline, block, loop->assigned);
        for (const Predecessor *from = finder->predecessors[block]; from; from = from->next) {
            if (blocks[from->block].order < blocks[header].order) {
                has_side_entry |= block != header;
            } else if (blocks[from->block].loop != loop) {
                blocks[from->block].loop = loop;
                finder->stack[depth++] = from->block;
            }
        }
    }
    return !has_side_entry;
}

// Stops at the first loop that has a side entry, and returns it.
static const OutlineLoop *find_loops(LoopFinder *finder) {
    Outline *outline = finder->outline;
    order_blocks(finder->arena, outline);
    if (!outline->flow->has_loops) return NULL;
    find_predecessors(finder);
    finder->stack = ARENA_ARRAY(finder->arena, int, outline->block_count);
    for (int position = 0; position < outline->order_count; position++) {
        int header = outline->order[position];
        if (outline->blocks[header].is_back_edge_target && !find_loop(finder, header))
            return outline->blocks[header].loop;
    }
    return NULL;
}

// Leads the block's edges into the loop, unless they go to its header, to copies. `copies` is by original, 0 for none.
static void lead_to_copies(LoopFinder *finder, int block, const OutlineLoop *loop, uint16_t *copies) {
    Outline *outline = finder->outline;
    uint16_t *targets = ARENA_ARRAY(finder->arena, uint16_t, flow_edge_count(outline->blocks[block].flow));
    FOR_EACH_EDGE(outline, block, edge) {
        int target = targets[edge] = (uint16_t)outline_edge_target(outline, block, edge);
        const OutlineBlock *original = &outline->blocks[target];
        if (original->loop != loop || target == loop->header) continue;
        if (!copies[target]) {
            copies[target] = (uint16_t)outline->block_count;
            outline->blocks[outline->block_count++] = *original;
            finder->copied_size += original->flow->end_bci - original->flow->start_bci;
        }
        targets[edge] = copies[target];
    }
    outline->blocks[block].targets = targets;
}

static void copy_side_entries(LoopFinder *finder, const OutlineLoop *loop) {
    Outline *outline = finder->outline;
    int count = outline->block_count;
    outline->blocks = memcpy(ARENA_ARRAY(finder->arena, OutlineBlock, 2 * count), outline->blocks,
                             (size_t)count * sizeof(OutlineBlock));
    uint16_t *copies = ARENA_ARRAY(finder->arena, uint16_t, count);
    for (int position = 0; position < outline->blocks[loop->header].order; position++)
        lead_to_copies(finder, outline->order[position], loop, copies);
    for (int copy = count; copy < outline->block_count; copy++) lead_to_copies(finder, copy, loop, copies);
}

void outline_find_loops(Arena *arena, Outline *outline, bool may_copy) {
    LoopFinder finder = {.arena = arena, .outline = outline};
    const OutlineLoop *entered = find_loops(&finder);
    if (!entered) return;
    Outline uncopied = *outline;
    for (int round = 0; may_copy && round < MAX_SPLIT_LOOPS && outline->block_count <= MAX_SPLIT_BLOCKS; round++) {
        copy_side_entries(&finder, entered);
        if (finder.copied_size > outline->flow->method->code_length + SPARE_COPIED_SIZE) break;
        if (!(entered = find_loops(&finder))) return;
    }
    *outline = uncopied;
    outline->is_irreducible = true;
    for (int block = 0; block < outline->block_count; block++) outline->blocks[block].loop = NULL;
}

bool outline_loop_contains(const Outline *outline, const OutlineLoop *loop, int block) {
    const OutlineLoop *inner = outline->blocks[block].loop;
    while (inner && inner != loop) inner = inner->parent;
    return inner != NULL;
}
