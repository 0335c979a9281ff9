// boxes.c: valueOf is one instruction until escape analysis has had its chance to remove it.
#include "compiler/passes/optimizations.h"

#include "base/vector.h"
#include "code/site.h"
#include "compiler/passes/editing.h"
#include "model/class.h"

static Instruction *load_cached(Graph *graph, const Instruction *box, Instruction *index, Instruction *position) {
    const Class *cache = box->inputs[2]->class;
    Access element = {
        .offset = cache->array_base, .scale = cache->element_shift, .type = MEMORY_REFERENCE, .alias = ALIAS_IMMUTABLE};
    if (index->type == IR_LONG) index = insert_unary(graph, position, IR_CONVERT, IR_INT, index);
    return insert_load(graph, position, IR_REFERENCE, box->inputs[2], index, element);
}

static Instruction *allocate_box(Graph *graph, const Instruction *box, Instruction *position) {
    Instruction *object = instruction_copy(graph, box);
    object->operation = IR_NEW_INSTANCE;
    object->input_count = 1;
    object->bits = 0;
    object->index = box->class->instance_size;
    insert_before(position, object);
    insert_store(graph, position, object, box->access, box->inputs[1]);
    return object;
}

static void lower_box(Graph *graph, Instruction *box) {
    Block *block = box->block;
    Instruction *value = box->inputs[1];
    Instruction *index =
        insert_binary(graph, box, IR_SUBTRACT, value, graph_constant(graph, value->type, LOWEST_CACHED_BOX));
    Block *merge = split_block_after(graph, box), *arms[2];

    Instruction *branch = instruction_new(graph, IR_BRANCH, IR_VOID, 2);
    set_test(branch, test_of(index, IF_BELOW, graph_constant(graph, value->type, box->inputs[3]->bits)));
    block_terminate(graph, block, branch, 2);
    for (uint32_t side = 0; side < 2; side++) {
        arms[side] = block_new(graph, block->frequency / 2);
        block_link(graph, block, side, arms[side]);
        block_jump(graph, arms[side], merge);
    }
    Instruction *phi = insert_phi(graph, merge, IR_REFERENCE);
    phi->inputs[0] = load_cached(graph, box, index, arms[0]->last);
    phi->inputs[1] = allocate_box(graph, box, arms[1]->last);
    phi->class = box->class;
    phi->flags = IS_EXACT | IS_NON_NULL;
    instruction_replace(box, phi);
}

void lower_boxes(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    VECTOR(Instruction *) boxes = {.arena = graph->arena};
    FOR_EACH_BLOCK(graph, block) {
        FOR_EACH_INSTRUCTION(block, instruction) {
            if (instruction->operation == IR_BOX) VECTOR_PUSH(&boxes, instruction);
        }
    }
    if (!boxes.count) return;
    VECTOR_FOR_EACH(&boxes, box) lower_box(graph, *box);
    graph_analyze(graph);
    graph_apply_replacements(graph);
    simplify(compilation);
}
