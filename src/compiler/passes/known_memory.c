#include "compiler/passes/known_memory.h"

#include "compiler/passes/editing.h"

enum { MAX_SEARCHED_WRITES = 100, MAX_MERGED_VALUES = 4 };

struct Write {
    Write *older;
    Locations locations;
    Instruction *instruction;  // NULL in a summary.
    Block *merge;              // Of a summary of forward edges.
    uint32_t mark;
};

void known_memory_initialize(KnownMemory *memory, Graph *graph) {
    *memory = (KnownMemory){
        .graph = graph,
        .block_history = ARENA_ARRAY(graph->arena, Write *, graph->block_count),
        .load_history = ARENA_ARRAY(graph->arena, Write *, graph->instruction_count),
        .written_in_loop = locations_written_in_loops(graph),
    };
    value_table_initialize(&memory->loads, graph->arena, graph->instruction_count / 8);
}

static void add_write(KnownMemory *memory, Locations locations, Instruction *instruction, Block *merge) {
    Write *write = ARENA_NEW(memory->graph->arena, Write);
    *write = (Write){memory->history, locations, instruction, merge, 0};
    memory->history = write;
}

void known_memory_enter_block(KnownMemory *memory, Block *block) {
    memory->history = block->dominator ? memory->block_history[block->dominator->id] : NULL;
    Locations written = 0;
    bool has_back_edge = false;
    uint32_t mark = graph_new_mark(memory->graph);
    for (uint32_t index = 0; index < block->predecessor_count; index++) {
        const Block *predecessor = block->predecessors[index];
        if (predecessor->id >= block->id) {
            has_back_edge = true;
            written |= memory->written_in_loop[block->id];
            continue;
        }
        Write *write = memory->block_history[predecessor->id];
        for (; write != memory->history && write->mark != mark; write = write->older) {
            write->mark = mark;
            written |= write->locations;
        }
    }
    if (written) add_write(memory, written, NULL, has_back_edge ? NULL : block);
}

void known_memory_leave_block(KnownMemory *memory, const Block *block) {
    memory->block_history[block->id] = memory->history;
}

void known_memory_advance(KnownMemory *memory, Instruction *instruction) {
    if (instruction->operation == IR_LOAD && is_ordinary_access(instruction)) {
        memory->load_history[instruction->id] = memory->history;
        value_table_add(&memory->loads, instruction, instruction, instruction->block);
        return;
    }
    Locations written = locations_written_by(instruction);
    if (written || is_allocation(instruction)) add_write(memory, written, instruction, NULL);
}

// If there is no answer, `obstacle` is set to the write that may have changed the location.
static Instruction *search(KnownMemory *memory, const Instruction *load, const Write *write, const Block *block,
                           const Write **obstacle) {
    Instruction *earlier = value_table_find(&memory->loads, load, block);
    if (earlier && (earlier->flags & IS_FINAL_FIELD)) return earlier;
    Locations location = location_bit(load);
    for (int count = 0; count < MAX_SEARCHED_WRITES; count++, write = write->older) {
        if (earlier && write == memory->load_history[earlier->id]) return earlier;
        if (!write) break;
        const Instruction *writer = write->instruction;
        if (writer == load->inputs[0] && is_allocation(writer)) return graph_constant(memory->graph, load->type, 0);
        if (!(write->locations & location)) continue;
        if (writer && is_ordinary_store(writer)) {
            if (is_same_location(writer, load)) return writer->inputs[2];
            if (!may_overlap(writer, load)) continue;
        }
        *obstacle = write;
        break;
    }
    return NULL;
}

static bool is_defined_above(const Instruction *value, const Block *block) {
    return !value || is_literal(value) || (value->block != block && block_dominates(value->block, block));
}

static Instruction *merged_value(KnownMemory *memory, const Instruction *load, Block *merge) {
    if (merge->predecessor_count > MAX_MERGED_VALUES || !is_defined_above(load->inputs[0], merge) ||
        !is_defined_above(load->inputs[1], merge))
        return NULL;
    Instruction *values[MAX_MERGED_VALUES] = {0};
    bool differ = false;
    for (uint32_t index = 0; index < merge->predecessor_count; index++) {
        const Block *predecessor = merge->predecessors[index];
        const Write *obstacle;
        values[index] = search(memory, load, memory->block_history[predecessor->id], predecessor, &obstacle);
        if (!values[index]) return NULL;
        differ |= values[index] != values[0];
    }
    if (!differ) return values[0];
    FOR_EACH_PHI(merge, phi) {
        if (memcmp(phi->inputs, values, phi->input_count * sizeof *values) == 0) return phi;
    }
    Instruction *phi = insert_phi(memory->graph, merge, load->type);
    memcpy(phi->inputs, values, phi->input_count * sizeof *values);
    return phi;
}

Instruction *known_memory_find(KnownMemory *memory, Instruction *load) {
    const Write *obstacle = NULL;
    Instruction *value = search(memory, load, memory->history, load->block, &obstacle);
    return value || !obstacle || !obstacle->merge ? value : merged_value(memory, load, obstacle->merge);
}
