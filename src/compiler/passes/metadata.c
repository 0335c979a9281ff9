#include "compiler/passes/metadata.h"

#include "model/class.h"

const Class *class_named_by(const Instruction *value) {
    return value->operation == IR_SYMBOL && value->symbol.kind == TARGET_CLASS ? value->symbol.target : NULL;
}

static Instruction *fold_class_member(Graph *graph, const Class *class, Access access) {
    const char *member = (const char *)class + access.offset;
    if (access.type == MEMORY_UNSIGNED_BYTE) return graph_constant(graph, IR_INT, *(const uint8_t *)member);
    if (member < (const char *)class->display || member >= (const char *)(class->display + DISPLAY_SIZE)) return NULL;
    const Class *super = low_pointer(*(const LowAddress *)member);
    return super ? graph_symbol(graph, TARGET_CLASS, super) : graph_constant(graph, IR_LONG, 0);
}

Instruction *fold_metadata(Graph *graph, const Instruction *instruction) {
    if (instruction->operation == IR_IS_SUBTYPE) {
        const Class *class = class_named_by(instruction->inputs[0]), *super = class_named_by(instruction->inputs[1]);
        return class && super ? graph_constant(graph, IR_INT, is_subtype(class, super)) : NULL;
    }
    if (instruction->operation != IR_LOAD || instruction->access.alias != ALIAS_IMMUTABLE || instruction->inputs[1])
        return NULL;
    const Instruction *base = instruction->inputs[0];
    if (class_named_by(base)) return fold_class_member(graph, class_named_by(base), instruction->access);
    if (base->operation == IR_NEW_ARRAY && is_array_length(instruction)) return base->inputs[1];
    if (!is_class_load(instruction)) return NULL;
    if (is_allocation(base)) return base->inputs[0];
    return base->flags & IS_EXACT ? graph_symbol(graph, TARGET_CLASS, base->class) : NULL;
}
