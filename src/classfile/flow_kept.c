// flow_kept.c: for debuggers, counts a local as live wherever it surely holds a value of one type.
//
// A local that is kept in a block is kept or written in each predecessor, just as a live one is.
#include "base/memory.h"
#include "classfile/bytecode.h"
#include "classfile/flow.h"

enum { UNVISITED = 0xff };

static uint8_t *types_of(const Flow *flow, int block) { return flow->kept_types + (size_t)block * flow->kept_count; }

static void store(const Flow *flow, uint8_t *types, int local, BasicType type) {
    int count = flow->kept_count, slots = basic_type_slots(type);
    if (local > 0 && local <= count && basic_type_slots(types[local - 1]) == 2) types[local - 1] = TYPE_NONE;
    for (int slot = local; slot < MINIMUM(local + slots, count); slot++) types[slot] = TYPE_NONE;
    if (local + slots <= count) types[local] = basic_type_computational(type);
}

static bool merge(const Flow *flow, int block, const uint8_t *types) {
    bool has_changed = false;
    uint8_t *known = types_of(flow, block);
    for (int local = 0; local < flow->kept_count; local++) {
        uint8_t merged = known[local] == UNVISITED || known[local] == types[local] ? types[local] : TYPE_NONE;
        has_changed |= merged != known[local];
        known[local] = merged;
    }
    return has_changed;
}

static bool merge_edges(const Flow *flow, const FlowBlock *block, int first, int end, const uint8_t *types) {
    bool has_changed = false;
    for (int edge = first; edge < end; edge++) has_changed |= merge(flow, flow_edge_target(flow, block, edge), types);
    return has_changed;
}

static bool run_block(const Flow *flow, int index, uint8_t *types) {
    const FlowBlock *block = &flow->blocks[index];
    const uint8_t *code = method_info_code(flow->file, flow->method);
    memcpy(types, types_of(flow, index), (size_t)flow->kept_count);
    bool has_changed = merge_edges(flow, block, block->successor_count, flow_edge_count(block), types);
    for (int bci = block->start_bci; bci < block->end_bci; bci += bytecode_length(code, bci)) {
        const OpcodeInfo *info = &opcode_table[bytecode_opcode(code, bci)];
        if (!(info->flags & OPCODE_STORES)) continue;
        store(flow, types, bytecode_local(code, bci), info->type);
        has_changed |= merge_edges(flow, block, block->successor_count, flow_edge_count(block), types);
    }
    return merge_edges(flow, block, 0, block->successor_count, types) || has_changed;
}

static void store_arguments(const Flow *flow, uint8_t *types) {
    int local = 0;
    if (!(flow->method->access_flags & ACC_STATIC)) store(flow, types, local++, TYPE_REFERENCE);
    DescriptorIterator parameter = descriptor_iterate(method_info_descriptor(flow->file, flow->method));
    for (; descriptor_next(&parameter); local += basic_type_slots(parameter.type))
        store(flow, types, local, parameter.type);
}

void flow_keep_locals(Flow *flow) {
    const MethodInfo *method = flow->method;
    bool has_names = attribute_find(flow->file, method->attributes, ATTRIBUTE_LOCAL_VARIABLES).data;
    flow_keep_first_locals(flow, has_names ? method->max_locals : method->argument_slots);
}

void flow_keep_first_locals(Flow *flow, int count) {
    flow->kept_count = count;
    if (flow->kept_count == 0) return;
    size_t size = (size_t)flow->block_count * flow->kept_count;
    flow->kept_types = memset(checked_malloc(size), UNVISITED, size);
    store_arguments(flow, memset(types_of(flow, 0), TYPE_NONE, (size_t)flow->kept_count));

    AUTO_FREE uint8_t *types = checked_malloc((size_t)flow->kept_count);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int position = 0; position < flow->reachable_count; position++)
            has_changed |= run_block(flow, flow->reverse_postorder[position], types);
    }
    for (int position = 0; position < flow->reachable_count; position++) {
        int block = flow->reverse_postorder[position];
        uint64_t *live = (uint64_t *)flow_live_in(flow, block);
        for (int local = 0; local < flow->kept_count; local++) {
            BasicType type = flow_kept_type(flow, block, local);
            for (int slot = local; type && slot < local + basic_type_slots(type); slot++)
                live[slot / 64] |= (uint64_t)1 << slot % 64;
        }
    }
}

BasicType flow_kept_type(const Flow *flow, int block_index, int local) {
    return local < flow->kept_count ? types_of(flow, block_index)[local] : TYPE_NONE;
}

void flow_kept_types_at(const Flow *flow, int bci, BasicType *types) {
    const uint8_t *code = method_info_code(flow->file, flow->method);
    int block = flow_block_index_at(flow, bci);
    if (flow->kept_count) memcpy(types, types_of(flow, block), (size_t)flow->kept_count);
    for (int earlier = flow->blocks[block].start_bci; earlier < bci; earlier += bytecode_length(code, earlier)) {
        const OpcodeInfo *info = &opcode_table[bytecode_opcode(code, earlier)];
        if (info->flags & OPCODE_STORES) store(flow, (uint8_t *)types, bytecode_local(code, earlier), info->type);
    }
}
