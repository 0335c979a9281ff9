#include "compiler/passes/locations.h"

#include "base/hash.h"
#include "model/class.h"

enum { ELEMENT_BITS = MEMORY_REFERENCE + 1, FIELD_BITS = 64 - ELEMENT_BITS };
#define PRIMITIVE_ELEMENTS (((Locations)1 << MEMORY_REFERENCE) - 1)

Locations location_bit(const Instruction *access) {
    if (access->access.alias == ALIAS_ELEMENT) return (Locations)1 << access->access.type;
    return (Locations)1 << (ELEMENT_BITS + hash_integer((uint64_t)access->bits) % FIELD_BITS);
}

bool is_same_location(const Instruction *left, const Instruction *right) {
    return left->bits == right->bits && left->inputs[0] == right->inputs[0] && left->inputs[1] == right->inputs[1];
}

// Whether no object is an instance of both.
static bool are_disjoint_classes(const Class *left, const Class *right) {
    if (!left || !right) return false;
    while (class_is_array(left) && class_is_array(right)) {
        left = left->component_type;
        right = right->component_type;
    }
    if (class_is_primitive(left) || class_is_primitive(right)) return left != right;
    return !class_is_interface(left) && !class_is_interface(right) && !is_subtype(left, right) &&
           !is_subtype(right, left);
}

// An element's distance from the start of its array, as a variable index, if any, and a number of bytes.
typedef struct {
    const Instruction *variable;
    int64_t bytes;
} Position;

static Position position_of(const Instruction *access) {
    const Instruction *index = access->inputs[1];
    if (!index || index->operation != IR_ADD || !is_constant(index->inputs[1]))
        return (Position){index, access->access.offset};
    return (Position){index->inputs[0], access->access.offset + index->inputs[1]->bits * (1 << access->access.scale)};
}

bool may_overlap(const Instruction *left, const Instruction *right) {
    if (left->access.alias != right->access.alias || left->access.type != right->access.type) return false;
    if (left->access.alias == ALIAS_FIELD) {
        if (left->bits != right->bits) return false;
    } else {
        Position first = position_of(left), second = position_of(right);
        if (first.variable == second.variable && first.bytes != second.bytes) return false;
    }
    return !are_distinct_objects(left->inputs[0], right->inputs[0]) &&
           !are_disjoint_classes(left->inputs[0]->class, right->inputs[0]->class);
}

Locations locations_written_by(const Instruction *instruction) {
    switch (instruction->operation) {
    case IR_STORE:
    case IR_STORE_IF:
        if (is_ordinary_access(instruction)) return location_bit(instruction);
        return instruction->access.alias == ALIAS_RAW ? PRIMITIVE_ELEMENTS : ALL_LOCATIONS;
    case IR_COPY: return location_bit(instruction);
    case IR_VECTOR_LOOP: return PRIMITIVE_ELEMENTS;
    case IR_CALL_LEAF:
        if (instruction->flags & WRITES_NOTHING) return 0;
        return instruction->flags & WRITES_ONLY_PRIMITIVES ? PRIMITIVE_ELEMENTS : ALL_LOCATIONS;
    default: return has_property(instruction, KILLS_MEMORY) ? ALL_LOCATIONS : 0;
    }
}

bool may_write(const Instruction *instruction, const Instruction *load) {
    return is_ordinary_store(instruction) ? may_overlap(instruction, load)
                                          : (locations_written_by(instruction) & location_bit(load)) != 0;
}

Locations *locations_written_in_loops(const Graph *graph) {
    Locations *written = ARENA_ARRAY(graph->arena, Locations, graph->block_count);
    FOR_EACH_BLOCK(graph, block) {
        if (!block->loop) continue;
        FOR_EACH_INSTRUCTION(block, instruction) written[block->loop->header->id] |= locations_written_by(instruction);
    }
    for (uint32_t index = graph->loop_count; index-- > 0;) {
        const Loop *loop = graph->loops[index];
        if (loop->parent) written[loop->parent->header->id] |= written[loop->header->id];
    }
    return written;
}
