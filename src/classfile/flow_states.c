// flow_states.c: finds which locals are live, and which slots hold references.
//
// Locals need no type inference. In verified code, a local that some path goes on to read with aload holds a reference
// whichever way control came; and one that no path reads so need not be scanned. So the references among the locals are
// a second liveness problem, in which only aload counts as a read. The operand stack is simulated forward.
#include "classfile/flow_states.h"

#include "base/memory.h"
#include "classfile/bytecode.h"

// A block's state is these sets, in this order. The first two have local_words words, and the last has stack_words.
typedef enum { LIVE_LOCALS, REFERENCE_LOCALS, REFERENCE_OPERANDS } StateSet;

static uint64_t *state_of(const Flow *flow, int block_index, StateSet set) {
    return flow->states + (size_t)block_index * (2 * flow->local_words + flow->stack_words) +
           (size_t)set * flow->local_words;
}

static void slot_set_put(uint64_t *set, int slot, bool present) {
    set[slot / 64] = (set[slot / 64] & ~((uint64_t)1 << slot % 64)) | (uint64_t)present << slot % 64;
}

// ---- Locals ----

// What a run of instructions does to 64 of the locals.
typedef struct {
    uint64_t read[2];  // Before being written, as each of the two sets counts reads.
    uint64_t written;
} Usage;

static Usage find_usage(const Flow *flow, int start_bci, int end_bci, int word) {
    const uint8_t *code = method_info_code(flow->file, flow->method);
    Usage usage = {0};
    for (int bci = start_bci; bci < end_bci; bci += bytecode_length(code, bci)) {
        const OpcodeInfo *info = &opcode_table[bytecode_opcode(code, bci)];
        if (!(info->flags & (OPCODE_LOADS | OPCODE_STORES))) continue;
        int first = bytecode_local(code, bci);
        uint64_t locals = 0;
        for (int local = first; local < first + basic_type_slots(info->type); local++)
            if (local / 64 == word) locals |= (uint64_t)1 << local % 64;
        if (info->flags & OPCODE_LOADS) {
            usage.read[LIVE_LOCALS] |= locals & ~usage.written;
            if (info->type == TYPE_REFERENCE) usage.read[REFERENCE_LOCALS] |= locals & ~usage.written;
        } else {
            usage.written |= locals;
        }
    }
    return usage;
}

// One word of a set before a run of instructions that ends `block`. The first of them may already throw, so nothing
// that they write hides a handler's reads.
static uint64_t live_before(const Flow *flow, const FlowBlock *block, const Usage *usage, StateSet set, int word) {
    uint64_t live = usage->read[set];
    for (int edge = 0; edge < flow_edge_count(block); edge++) {
        uint64_t needed = state_of(flow, flow_edge_target(flow, block, edge), set)[word];
        live |= edge < block->successor_count ? needed & ~usage->written : needed;
    }
    return live;
}

static void solve_locals(const Flow *flow, Usage *usages, int word) {
    for (int position = 0; position < flow->reachable_count; position++) {
        const FlowBlock *block = &flow->blocks[flow->reverse_postorder[position]];
        usages[position] = find_usage(flow, block->start_bci, block->end_bci, word);
    }
    bool changed;
    do {
        changed = false;
        for (int position = flow->reachable_count - 1; position >= 0; position--) {
            int index = flow->reverse_postorder[position];
            for (StateSet set = LIVE_LOCALS; set <= REFERENCE_LOCALS; set++) {
                uint64_t live = live_before(flow, &flow->blocks[index], &usages[position], set, word);
                changed |= flow->blocks[index].is_loop_header && live != state_of(flow, index, set)[word];
                state_of(flow, index, set)[word] = live;
            }
        }
    } while (changed);
}

static void find_locals_at(const Flow *flow, const FlowBlock *block, int bci, StateSet set, uint64_t *result) {
    for (int word = 0; word < flow->local_words; word++) {
        Usage usage = find_usage(flow, bci, block->end_bci, word);
        result[word] = live_before(flow, block, &usage, set, word);
    }
}

// ---- The operand stack ----

// Runs the block from its start up to end_bci on the operand stack that begins at slot `base` of `references`, and
// returns the stack's depth. No slot above the stack's top is left set.
static int simulate(const Flow *flow, int block_index, int end_bci, uint64_t *references, int base) {
    const uint8_t *code = method_info_code(flow->file, flow->method);
    const FlowBlock *block = &flow->blocks[block_index];
    int top = base;
    for (int slot = 0; slot < block->stack_depth; slot++)
        slot_set_put(references, top++, slot_set_has(state_of(flow, block_index, REFERENCE_OPERANDS), slot));

    for (int bci = block->start_bci; bci < end_bci; bci += bytecode_length(code, bci)) {
        StackEffect effect = bytecode_stack_effect(flow->file, code, bci);
        unsigned popped = 0;  // Exact for the few slots that a shuffle pops, with the deepest in bit 0.
        for (int count = 0; count < effect.pops; count++) {
            popped = popped << 1 | slot_set_has(references, --top);
            slot_set_put(references, top, false);
        }
        bool shuffles = opcode_has(code[bci], OPCODE_SHUFFLES);
        for (int index = 0; index < effect.pushes; index++)
            slot_set_put(references, top++,
                         shuffles ? popped >> bytecode_shuffle_source(code[bci], index) & 1
                                  : effect.type == TYPE_REFERENCE);
    }
    return top - base;
}

enum { UNKNOWN_DEPTH = -1 };

// A slot stays a reference only if it is one on every edge: a stack map may merge a reference with a primitive, as long
// as nothing uses the result. Returns whether a state that was already known has changed.
static bool merge_operands(Flow *flow, int block_index, const uint64_t *operands, int depth) {
    uint64_t *state = state_of(flow, block_index, REFERENCE_OPERANDS);
    bool is_known = flow->blocks[block_index].stack_depth != UNKNOWN_DEPTH;
    bool changed = false;
    for (int word = 0; word < flow->stack_words; word++) {
        changed |= is_known && state[word] & ~operands[word];
        state[word] = is_known ? state[word] & operands[word] : operands[word];
    }
    flow->blocks[block_index].stack_depth = depth;
    return changed;
}

static void solve_operands(Flow *flow) {
    uint64_t *operands = checked_calloc(flow->stack_words, sizeof *operands);
    for (int position = 1; position < flow->reachable_count; position++)
        flow->blocks[flow->reverse_postorder[position]].stack_depth = UNKNOWN_DEPTH;
    bool changed;
    do {
        changed = false;
        for (int position = 0; position < flow->reachable_count; position++) {
            int index = flow->reverse_postorder[position];
            const FlowBlock *block = &flow->blocks[index];
            int depth = 0;
            for (int edge = 0; edge < flow_edge_count(block); edge++) {
                if (edge == block->successor_count) {
                    // A handler starts with the exception alone.
                    memset(operands, 0, flow->stack_words * sizeof *operands);
                    operands[0] = depth = 1;
                } else if (edge == 0) {
                    memset(operands, 0, flow->stack_words * sizeof *operands);
                    depth = simulate(flow, index, block->end_bci, operands, 0);
                }
                changed |= merge_operands(flow, flow_edge_target(flow, block, edge), operands, depth);
            }
        }
    } while (changed);
    free(operands);
}

void flow_compute_states(Flow *flow) {
    flow->local_words = slot_set_words(flow->method->max_locals);
    flow->stack_words = slot_set_words(flow->method->max_stack);
    flow->states =
        checked_calloc(flow->block_count, (2 * flow->local_words + flow->stack_words) * sizeof *flow->states);
    Usage *usages = checked_calloc(flow->reachable_count, sizeof *usages);
    for (int word = 0; word < flow->local_words; word++) solve_locals(flow, usages, word);
    free(usages);
    solve_operands(flow);
}

const uint64_t *flow_live_in(const Flow *flow, int block_index) { return state_of(flow, block_index, LIVE_LOCALS); }

void flow_live_locals(const Flow *flow, int bci, uint64_t *live) {
    find_locals_at(flow, flow_block_at(flow, bci), bci, LIVE_LOCALS, live);
}

int flow_reference_map(const Flow *flow, int bci, uint64_t *references) {
    const MethodInfo *method = flow->method;
    int block_index = flow_block_index_at(flow, bci);
    memset(references, 0, slot_set_words(method->max_locals + method->max_stack) * sizeof *references);
    find_locals_at(flow, &flow->blocks[block_index], bci, REFERENCE_LOCALS, references);
    return simulate(flow, block_index, bci, references, method->max_locals);
}
