#include "compiler/passes/editing.h"

#include "base/vector.h"

bool has_regular_loops(const Graph *graph) {
    for (uint32_t index = 0; index < graph->loop_count; index++) {
        const Block *header = graph->loops[index]->header;
        for (uint32_t edge = 1; edge < header->predecessor_count; edge++)
            if (header->predecessors[edge]->id < header->id) return false;
    }
    return !graph->is_irreducible;
}

// ---- Values ----

static Instruction *insert_folded(Graph *graph, Instruction *position, Instruction *instruction) {
    Instruction *equal = fold(graph, instruction);
    if (equal) return equal;
    insert_before(position, instruction);
    return instruction;
}

Instruction *insert_unary(Graph *graph, Instruction *position, Operation operation, IrType type, Instruction *value) {
    Instruction *instruction = instruction_new(graph, operation, type, 1);
    instruction->inputs[0] = value;
    return insert_folded(graph, position, instruction);
}

Instruction *insert_binary(Graph *graph, Instruction *position, Operation operation, Instruction *left,
                           Instruction *right) {
    Instruction *instruction = instruction_new(graph, operation, left->type, 2);
    instruction->inputs[0] = left;
    instruction->inputs[1] = right;
    return insert_folded(graph, position, instruction);
}

Instruction *insert_select(Graph *graph, Instruction *position, Test test, Instruction *if_true,
                           Instruction *if_false) {
    Instruction *select = instruction_new(graph, IR_SELECT, if_true->type, 4);
    set_test(select, test);
    select->inputs[2] = if_true;
    select->inputs[3] = if_false;
    return insert_folded(graph, position, select);
}

static Instruction *insert_access(Instruction *position, Instruction *instruction, Instruction *base, Access access) {
    instruction->inputs[0] = base;
    instruction->access = access;
    insert_before(position, instruction);
    return instruction;
}

Instruction *insert_load(Graph *graph, Instruction *position, IrType type, Instruction *base, Instruction *index,
                         Access access) {
    Instruction *load = instruction_new(graph, IR_LOAD, type, 2);
    load->inputs[1] = index;
    return insert_access(position, load, base, access);
}

void insert_store(Graph *graph, Instruction *position, Instruction *base, Access access, Instruction *value) {
    Instruction *store = instruction_new(graph, IR_STORE, IR_VOID, 3);
    store->inputs[2] = value;
    insert_access(position, store, base, access);
}

Instruction *insert_array_length(Graph *graph, Instruction *position, Instruction *array) {
    static const Access length = {.offset = ARRAY_LENGTH_OFFSET, .type = MEMORY_INT, .alias = ALIAS_IMMUTABLE};
    if (array->operation == IR_NEW_ARRAY) return array->inputs[1];
    return insert_load(graph, position, IR_INT, array, NULL, length);
}

Instruction *element_index(Graph *graph, const Instruction *access) {
    static const uint8_t sizes[] = {
        [MEMORY_BYTE] = 1, [MEMORY_UNSIGNED_BYTE] = 1, [MEMORY_SHORT] = 2, [MEMORY_CHAR] = 2,
        [MEMORY_INT] = 4,  [MEMORY_FLOAT] = 4,         [MEMORY_LONG] = 8,  [MEMORY_DOUBLE] = 8};
    if (access->inputs[1]) return access->inputs[1];
    size_t size = access->access.type == MEMORY_REFERENCE ? reference_size : sizes[access->access.type];
    return graph_constant(graph, IR_INT, (int64_t)(((size_t)access->access.offset - array_base_for(size)) / size));
}

void move_before(Instruction *position, Instruction *instruction) {
    instruction_remove(instruction);
    insert_before(position, instruction);
}

Instruction *insert_phi(Graph *graph, Block *block, IrType type) {
    Instruction *phi = instruction_new(graph, IR_PHI, type, block->predecessor_count);
    block_prepend(block, phi);
    return phi;
}

Instruction *instruction_copy(Graph *graph, const Instruction *original) {
    Instruction *copy = instruction_new(graph, original->operation, original->type, original->input_count);
    Instruction fresh = *copy;
    *copy = *original;
    copy->id = fresh.id;
    copy->use_count = 0;
    copy->block = NULL;
    copy->replacement = NULL;
    copy->inputs = memcpy(fresh.inputs, original->inputs, original->input_count * sizeof(Instruction *));
    return copy;
}

// ---- Edges ----

uint32_t successor_index(const Block *block, const Block *successor) {
    uint32_t index = 0;
    while (block->successors[index] != successor) index++;
    return index;
}

static void unlink_successor(Block *block, Block *successor) {
    block_remove_predecessor(successor, block_predecessor_index(successor, block));
}

void unlink_successors(Block *block) {
    for (uint32_t index = 0; index < block->successor_count; index++) unlink_successor(block, block->successors[index]);
    block->successor_count = 0;
}

void take_only_edge(Graph *graph, Block *block, uint32_t index) {
    Block *kept = block->successors[index];
    for (uint32_t other = 0; other < block->successor_count; other++)
        if (other != index) unlink_successor(block, block->successors[other]);
    instruction_remove(block->last);
    block_terminate(graph, block, instruction_new(graph, IR_JUMP, IR_VOID, 0), 1);
    block->successors[0] = kept;
}

void fail_guard(Instruction *guard) {
    while (guard->next) instruction_remove(guard->next);
    unlink_successors(guard->block);
    guard->operation = IR_DEOPTIMIZE;
    guard->input_count = 0;
}

Block *split_block_after(Graph *graph, Instruction *instruction) {
    Block *block = instruction->block, *rest = block_new(graph, block->frequency);
    while (instruction->next) {
        Instruction *moved = instruction->next;
        instruction_remove(moved);
        block_append(rest, moved);
    }
    rest->successors = block->successors;
    rest->successor_count = block->successor_count;
    for (uint32_t index = 0; index < rest->successor_count; index++) {
        Block *successor = rest->successors[index];
        successor->predecessors[block_predecessor_index(successor, block)] = rest;
    }
    block->successor_count = 0;
    return rest;
}

// ---- Substitution ----

void substitution_set(Substitution *substitution, const Instruction *value, Instruction *image) {
    if (value->id >= substitution->count) {
        uint32_t count = 2 * substitution->graph->instruction_count;
        Instruction **images = ARENA_ARRAY(substitution->graph->arena, Instruction *, count);
        if (substitution->count) memcpy(images, substitution->images, substitution->count * sizeof *images);
        substitution->images = images;
        substitution->count = count;
    }
    substitution->images[value->id] = image;
}

void substitution_follow_edge(Substitution *substitution, const Block *block, uint32_t edge) {
    FOR_EACH_PHI(block, phi) substitution_set(substitution, phi, phi->inputs[edge]);
}

void substitution_forget(Substitution *substitution, const Block *block) {
    FOR_EACH_INSTRUCTION(block, instruction) {
        if (instruction->id < substitution->count) substitution->images[instruction->id] = NULL;
    }
}

Instruction *substitute(const Substitution *substitution, Instruction *value) {
    Instruction *image = value && value->id < substitution->count ? substitution->images[value->id] : NULL;
    return image ? image : value;
}

typedef struct {
    Graph *graph;
    ValueMap *map;
    void *context;
    VECTOR(Instruction *) virtual_objects;  // They may form cycles, so each is copied once for the whole chain.
} StateMapping;

static Instruction *map_value(StateMapping *mapping, Instruction *value) {
    if (!value) return NULL;
    if (value->operation != IR_VIRTUAL_OBJECT) return mapping->map(mapping->context, value);
    VECTOR_FOR_EACH(&mapping->virtual_objects, copy) {
        if ((*copy)->shape == value->shape) return *copy;
    }
    Instruction *copy = instruction_copy(mapping->graph, value);
    VECTOR_PUSH(&mapping->virtual_objects, copy);
    for (uint32_t index = 0; index < copy->input_count; index++)
        copy->inputs[index] = map_value(mapping, copy->inputs[index]);
    return copy;
}

static FrameState *map_chain(StateMapping *mapping, FrameState *state) {
    if (!state) return NULL;
    FrameState *caller = map_chain(mapping, state->caller);
    FrameState *image = caller == state->caller ? state : state_copy(mapping->graph, state);
    for (uint32_t slot = 0; slot < state_value_count(state); slot++) {
        Instruction *value = map_value(mapping, state->values[slot]);
        if (value == state->values[slot]) continue;
        if (image == state) image = state_copy(mapping->graph, state);
        image->values[slot] = value;
    }
    image->caller = caller;
    return image;
}

FrameState *map_state(Graph *graph, FrameState *state, ValueMap *map, void *context) {
    return map_chain(&(StateMapping){graph, map, context, {.arena = graph->arena}}, state);
}

static Instruction *image_in(void *substitution, Instruction *value) { return substitute(substitution, value); }

FrameState *substitute_state(Substitution *substitution, FrameState *state) {
    return map_state(substitution->graph, state, image_in, substitution);
}

Instruction *substituted_copy(Substitution *substitution, const Instruction *original) {
    Instruction *copy = instruction_copy(substitution->graph, original);
    for (uint32_t index = 0; index < copy->input_count; index++)
        copy->inputs[index] = substitute(substitution, copy->inputs[index]);
    copy->state = substitute_state(substitution, copy->state);
    substitution_set(substitution, original, copy);
    return copy;
}
