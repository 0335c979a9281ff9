// graph.c: making and changing instructions and blocks.
#include "compiler/ir/ir.h"

#include "base/hash.h"

#define AS_ROW(operation, name, properties) {name, properties},
const OperationInfo operation_table[IR_OPERATION_COUNT] = {IR_OPERATIONS(AS_ROW)};

MemoryType memory_type_of(BasicType type) {
    static const MemoryType types[BASIC_TYPE_LIMIT] = {[TYPE_BOOLEAN] = MEMORY_UNSIGNED_BYTE,
                                                       [TYPE_CHAR] = MEMORY_CHAR,
                                                       [TYPE_FLOAT] = MEMORY_FLOAT,
                                                       [TYPE_DOUBLE] = MEMORY_DOUBLE,
                                                       [TYPE_BYTE] = MEMORY_BYTE,
                                                       [TYPE_SHORT] = MEMORY_SHORT,
                                                       [TYPE_INT] = MEMORY_INT,
                                                       [TYPE_LONG] = MEMORY_LONG,
                                                       [TYPE_REFERENCE] = MEMORY_REFERENCE};
    return types[type];
}

IrType loaded_type(MemoryType type) {
    switch (type) {
    case MEMORY_LONG:
    case MEMORY_LOW_ADDRESS: return IR_LONG;
    case MEMORY_FLOAT: return IR_FLOAT;
    case MEMORY_DOUBLE: return IR_DOUBLE;
    case MEMORY_REFERENCE:
    case MEMORY_ROOT: return IR_REFERENCE;
    default: return IR_INT;
    }
}

enum { INITIAL_BLOCKS = 32, INITIAL_LITERALS = 64 };

void graph_initialize(Graph *graph, Arena *arena) {
    *graph = (Graph){
        .arena = arena,
        .blocks = ARENA_ARRAY(arena, Block *, INITIAL_BLOCKS),
        .block_capacity = INITIAL_BLOCKS,
        .constants = ARENA_ARRAY(arena, Instruction *, INITIAL_LITERALS),
        .constant_capacity = INITIAL_LITERALS,
    };
}

// Each kind of literal keeps what identifies it where `bits` is.
static Instruction **literal_slot(const Graph *graph, Operation operation, IrType type, int64_t bits) {
    for (uint64_t index = hash_integer((uint64_t)bits + type);; index++) {
        Instruction **slot = &graph->constants[index & (graph->constant_capacity - 1)];
        if (!*slot || ((*slot)->bits == bits && (*slot)->operation == operation && (*slot)->type == type)) return slot;
    }
}

static void grow_literals(Graph *graph) {
    Instruction **old = graph->constants;
    uint32_t old_capacity = graph->constant_capacity;
    graph->constant_capacity *= 4;
    graph->constants = ARENA_ARRAY(graph->arena, Instruction *, graph->constant_capacity);
    for (uint32_t index = 0; index < old_capacity; index++)
        if (old[index]) *literal_slot(graph, old[index]->operation, old[index]->type, old[index]->bits) = old[index];
}

static Instruction *literal(Graph *graph, Operation operation, IrType type, int64_t bits) {
    Instruction **slot = literal_slot(graph, operation, type, bits);
    if (*slot) return *slot;
    Instruction *made = *slot = instruction_new(graph, operation, type, 0);
    made->bits = bits;
    if (++graph->constant_count * 2 > graph->constant_capacity) grow_literals(graph);
    return made;
}

Instruction *graph_constant(Graph *graph, IrType type, int64_t bits) {
    return literal(graph, IR_CONSTANT, type, type == IR_INT ? (int32_t)bits : type == IR_FLOAT ? (uint32_t)bits : bits);
}

Instruction *graph_symbol(Graph *graph, RelocationTarget kind, const void *target) {
    Instruction *symbol = literal(graph, IR_SYMBOL, IR_LONG, (intptr_t)target);
    symbol->symbol.kind = kind;
    return symbol;
}

Instruction *graph_object(Graph *graph, KnownObject *object) {
    Instruction *value = literal(graph, IR_OBJECT, IR_REFERENCE, (intptr_t)object);
    value->class = object->class;
    value->flags = IS_NON_NULL | IS_EXACT;
    return value;
}

Instruction *instruction_new(Graph *graph, Operation operation, IrType type, uint32_t input_count) {
    Instruction *instruction = arena_allocate(graph->arena, sizeof(Instruction) + input_count * sizeof(Instruction *));
    instruction->operation = operation;
    instruction->type = type;
    instruction->id = graph->instruction_count++;
    instruction->input_count = input_count;
    instruction->inputs = (Instruction **)(instruction + 1);
    return instruction;
}

static void link_between(Block *block, Instruction *previous, Instruction *instruction, Instruction *next) {
    instruction->block = block;
    instruction->previous = previous;
    instruction->next = next;
    *(previous ? &previous->next : &block->first) = instruction;
    *(next ? &next->previous : &block->last) = instruction;
}

void block_append(Block *block, Instruction *instruction) { link_between(block, block->last, instruction, NULL); }
void block_prepend(Block *block, Instruction *instruction) { link_between(block, NULL, instruction, block->first); }

void insert_before(Instruction *position, Instruction *instruction) {
    link_between(position->block, position->previous, instruction, position);
}

void instruction_remove(Instruction *instruction) {
    Block *block = instruction->block;
    *(instruction->previous ? &instruction->previous->next : &block->first) = instruction->next;
    *(instruction->next ? &instruction->next->previous : &block->last) = instruction->previous;
    instruction->block = NULL;
}

void instruction_replace(Instruction *instruction, Instruction *replacement) {
    instruction_remove(instruction);
    instruction->replacement = replacement;
}

// A virtual object has no use count to keep, so that field serves as its mark.
static void resolve_values(Instruction **values, uint32_t count, uint32_t mark) {
    for (uint32_t index = 0; index < count; index++) {
        Instruction *value = values[index] = resolved(values[index]);
        if (!value || value->operation != IR_VIRTUAL_OBJECT || value->use_count == mark) continue;
        value->use_count = mark;
        resolve_values(value->inputs, value->input_count, mark);
    }
}

static void resolve_state(FrameState *state, uint32_t mark) {
    for (; state && state->mark != mark; state = state->caller) {
        state->mark = mark;
        resolve_values(state->values, state_value_count(state), mark);
    }
}

void graph_apply_replacements(Graph *graph) {
    uint32_t mark = graph_new_mark(graph);
    FOR_EACH_BLOCK(graph, block) {
        resolve_state(block->header_state, mark);
        FOR_EACH_INSTRUCTION(block, instruction) {
            resolve_values(instruction->inputs, instruction->input_count, mark);
            resolve_state(instruction->state, mark);
        }
    }
}

FrameState *state_copy(Graph *graph, const FrameState *state) {
    FrameState *copy =
        arena_copy(graph->arena, state, sizeof *state + state_value_count(state) * sizeof(Instruction *));
    copy->mark = 0;
    return copy;
}

static Block **grow_blocks(Graph *graph, Block **blocks, uint32_t count, uint32_t *capacity) {
    *capacity = MAXIMUM(2 * count, 2);
    Block **grown = ARENA_ARRAY(graph->arena, Block *, *capacity);
    for (uint32_t index = 0; index < count; index++) grown[index] = blocks[index];
    return grown;
}

Block *block_new(Graph *graph, float frequency) {
    if (graph->block_count == graph->block_capacity)
        graph->blocks = grow_blocks(graph, graph->blocks, graph->block_count, &graph->block_capacity);
    Block *block = ARENA_NEW(graph->arena, Block);
    block->id = graph->block_count;
    block->frequency = frequency;
    block->far_dominator = block;
    return graph->blocks[graph->block_count++] = block;
}

void block_terminate(Graph *graph, Block *block, Instruction *terminator, uint32_t successor_count) {
    block_append(block, terminator);
    block->successor_count = successor_count;
    block->successors = successor_count ? ARENA_ARRAY(graph->arena, Block *, successor_count) : NULL;
}

void block_link(Graph *graph, Block *from, uint32_t successor_index, Block *to) {
    from->successors[successor_index] = to;
    if (to->predecessor_count == to->predecessor_capacity)
        to->predecessors = grow_blocks(graph, to->predecessors, to->predecessor_count, &to->predecessor_capacity);
    to->predecessors[to->predecessor_count++] = from;
}

void block_jump(Graph *graph, Block *from, Block *to) {
    block_terminate(graph, from, instruction_new(graph, IR_JUMP, IR_VOID, 0), 1);
    block_link(graph, from, 0, to);
}

uint32_t block_predecessor_index(const Block *block, const Block *predecessor) {
    uint32_t index = 0;
    while (block->predecessors[index] != predecessor) index++;
    return index;
}

void block_remove_predecessor(Block *block, uint32_t index) {
    uint32_t following = --block->predecessor_count - index;
    memmove(block->predecessors + index, block->predecessors + index + 1, following * sizeof(Block *));
    FOR_EACH_PHI(block, phi) {
        memmove(phi->inputs + index, phi->inputs + index + 1, following * sizeof(Instruction *));
        phi->input_count--;
    }
}
