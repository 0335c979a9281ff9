// flow_states.c: finds which locals are live, and which slots hold references.
//
// A local stays a reference until it is overwritten, even if nothing will read it. The specification would let its
// object go, but programs count on a variable of a method that runs once, such as main, to keep a lock file or a
// logger.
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
    uint64_t read;  // Before being written.
    uint64_t written;
    uint64_t references;  // Those of `written` that are left holding one.
    uint64_t spoilt;      // Those that hold a written primitive as some instruction of the run begins.
} Usage;

static Usage find_usage(const Flow *flow, int start_bci, int end_bci, int word) {
    const uint8_t *code = method_info_code(flow->file, flow->method);
    Usage usage = {0};
    for (int bci = start_bci; bci < end_bci; bci += bytecode_length(code, bci)) {
        usage.spoilt |= usage.written & ~usage.references;
        const OpcodeInfo *info = &opcode_table[bytecode_opcode(code, bci)];
        if (!(info->flags & (OPCODE_LOADS | OPCODE_STORES))) continue;
        int first = bytecode_local(code, bci);
        uint64_t locals = 0;
        for (int local = first; local < first + basic_type_slots(info->type); local++)
            if (local / 64 == word) locals |= (uint64_t)1 << local % 64;
        if (info->flags & OPCODE_LOADS) {
            usage.read |= locals & ~usage.written;
        } else {
            usage.written |= locals;
            usage.references = info->type == TYPE_REFERENCE ? usage.references | locals : usage.references & ~locals;
        }
    }
    return usage;
}

// One word of the live locals before a block. Its first instruction may already throw, so nothing that it writes hides
// a handler's reads.
static uint64_t live_before(const Flow *flow, const FlowBlock *block, const Usage *usage, int word) {
    uint64_t live = usage->read;
    for (int edge = 0; edge < flow_edge_count(block); edge++) {
        uint64_t needed = state_of(flow, flow_edge_target(flow, block, edge), LIVE_LOCALS)[word];
        live |= edge < block->successor_count ? needed & ~usage->written : needed;
    }
    return live;
}

// `usages` has one word for each reachable block, in reverse postorder.
static void solve_liveness(const Flow *flow, const Usage *usages, int word) {
    bool changed;
    do {
        changed = false;
        for (int position = flow->reachable_count - 1; position >= 0; position--) {
            int index = flow->reverse_postorder[position];
            uint64_t live = live_before(flow, &flow->blocks[index], &usages[position], word);
            changed |= flow->blocks[index].is_loop_header && live != state_of(flow, index, LIVE_LOCALS)[word];
            state_of(flow, index, LIVE_LOCALS)[word] = live;
        }
    } while (changed);
}

static uint64_t references_after(uint64_t before, const Usage *usage) {
    return (before & ~usage->written) | usage->references;
}

// A local is a reference only if it is one on every edge. The entry's state is already there.
static void solve_reference_locals(const Flow *flow, const Usage *usages, int word) {
    for (int position = 1; position < flow->reachable_count; position++)
        state_of(flow, flow->reverse_postorder[position], REFERENCE_LOCALS)[word] = UINT64_MAX;
    bool changed;
    do {
        changed = false;
        for (int position = 0; position < flow->reachable_count; position++) {
            const FlowBlock *block = &flow->blocks[flow->reverse_postorder[position]];
            uint64_t before = state_of(flow, flow->reverse_postorder[position], REFERENCE_LOCALS)[word];
            for (int edge = 0; edge < flow_edge_count(block); edge++) {
                uint64_t passed = edge < block->successor_count ? references_after(before, &usages[position])
                                                                : before & ~usages[position].spoilt;
                int target = flow_edge_target(flow, block, edge);
                uint64_t *state = &state_of(flow, target, REFERENCE_LOCALS)[word];
                changed |= flow->blocks[target].order <= position && *state & ~passed;
                *state &= passed;
            }
        }
    } while (changed);
}

void flow_argument_map(const char *descriptor, bool is_static, uint64_t *references) {
    int slot = 0;
    if (!is_static) slot_set_put(references, slot++, true);
    for (DescriptorIterator parameter = descriptor_iterate(descriptor); descriptor_next(&parameter);) {
        slot_set_put(references, slot, parameter.type == TYPE_REFERENCE);
        slot += basic_type_slots(parameter.type);
    }
}

static void solve_locals(const Flow *flow) {
    flow_argument_map(method_info_descriptor(flow->file, flow->method), flow->method->access_flags & ACC_STATIC,
                      state_of(flow, 0, REFERENCE_LOCALS));
    AUTO_FREE Usage *usages = checked_calloc(flow->reachable_count, sizeof *usages);
    for (int word = 0; word < flow->local_words; word++) {
        for (int position = 0; position < flow->reachable_count; position++) {
            const FlowBlock *block = &flow->blocks[flow->reverse_postorder[position]];
            usages[position] = find_usage(flow, block->start_bci, block->end_bci, word);
        }
        solve_liveness(flow, usages, word);
        solve_reference_locals(flow, usages, word);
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
    solve_locals(flow);
    solve_operands(flow);
}

const uint64_t *flow_live_in(const Flow *flow, int block_index) { return state_of(flow, block_index, LIVE_LOCALS); }

int flow_reference_map(const Flow *flow, int bci, uint64_t *references) {
    const MethodInfo *method = flow->method;
    int block_index = flow_block_index_at(flow, bci);
    memset(references, 0, slot_set_words(method->max_locals + method->max_stack) * sizeof *references);
    for (int word = 0; word < flow->local_words; word++) {
        Usage usage = find_usage(flow, flow->blocks[block_index].start_bci, bci, word);
        references[word] = references_after(state_of(flow, block_index, REFERENCE_LOCALS)[word], &usage);
    }
    return simulate(flow, block_index, bci, references, method->max_locals);
}
