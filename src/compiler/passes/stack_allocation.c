// stack_allocation.c: moves to the frame the small arrays that escape analysis could not take apart.
//
// Such an array's address is no reference that the collector or the heap could hold. So it must stay the value of its
// one instruction: never stored, returned, locked, merged by a phi or a selection, or given to code that may reach a
// safepoint. That also makes one block of slots enough in a loop, since only a phi could carry an earlier trip's array
// past the instruction that clears the block.
#include "compiler/decisions.h"
#include "compiler/passes/optimizations.h"

#include "base/options.h"
#include "base/vector.h"
#include "compiler/leaves/leaves.h"
#include "compiler/passes/metadata.h"
#include "model/method.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_ELEMENT_BYTES = 512,
    // For all arrays of a frame. One that calls may be on the stack thousands of times, and the program should not
    // overflow the stack for having been compiled.
    MAX_BYTES_IN_LEAF = 2048,
    MAX_BYTES_IN_CALLER = 288,
};

// The collector finds references in a frame as whole slots.
static const Access root_elements = {.offset = 2 * sizeof(Value), .scale = 3, .type = MEMORY_ROOT};

static bool holds_references(const Instruction *array) { return array->access.type == MEMORY_REFERENCE; }

static Access elements_in_frame(const Instruction *array) {
    return holds_references(array) ? root_elements : array->access;
}

static bool is_small_array(const Instruction *value) {
    if (value->operation != IR_NEW_ARRAY || !class_named_by(value->inputs[0])) return false;
    const Instruction *length = value->inputs[1];
    return is_constant(length) &&
           (uint64_t)length->bits <= (uint64_t)MAX_ELEMENT_BYTES >> elements_in_frame(value).scale;
}

// ---- Uses ----

// These read an array's class, length and elements, and neither keep its address nor touch its mark.
static bool only_touches_contents(const void *function) {
    static const void *const functions[] = {leaf_fill,       leaf_array_copy, leaf_mismatch, leaf_bytes_equal,
                                            leaf_hash_bytes, leaf_hash_chars, leaf_hash_ints};
    for (size_t index = 0; index < COUNT_OF(functions); index++)
        if (functions[index] == function) return true;
    return false;
}

static bool can_access_in_frame(const Instruction *array, const Instruction *user) {
    Access access = user->access;
    if (is_array_length(user) || is_class_load(user)) return true;
    if (holds_references(array))
        return access.alias == ALIAS_ELEMENT && access.type == MEMORY_REFERENCE &&
               (!user->inputs[1] || access.scale == array->access.scale);
    return (access.alias == ALIAS_ELEMENT || access.alias == ALIAS_RAW || access.alias == ALIAS_ANY) &&
           access.type != MEMORY_REFERENCE;
}

static bool can_use_in_frame(const Instruction *user, uint32_t index) {
    const Instruction *array = user->inputs[index];
    if (has_property(user, IS_COMPARISON)) return index < 2;
    switch (user->operation) {
    case IR_LOAD:
    case IR_STORE:
    case IR_STORE_IF: return index == 0 && can_access_in_frame(array, user);
    case IR_CALL_LEAF: return !holds_references(array) && only_touches_contents(user->function);
    case IR_COPY:
    case IR_VECTOR_LOOP:
    case IR_KEEP_ALIVE: return true;
    default: return false;
    }
}

// Uses in frame states do not count, as deoptimization copies the array to the heap.
static bool *find_escapes(const Graph *graph) {
    bool *escapes = ARENA_ARRAY(graph->arena, bool, graph->instruction_count);
    FOR_EACH_BLOCK(graph, block) {
        FOR_EACH_INSTRUCTION(block, user) {
            for (uint32_t index = 0; index < user->input_count; index++) {
                const Instruction *input = user->inputs[index];
                if (input && input->operation == IR_NEW_ARRAY && !can_use_in_frame(user, index))
                    escapes[input->id] = true;
            }
        }
    }
    return escapes;
}

// ---- Moving ----

static void report(const Compilation *compilation, const Instruction *array) {
    const FrameState *state = array->state;
    printf("Stack allocation in %s\n  %s at %s.%s@%u: allocated in the frame\n",
           method_external_name(compilation->method).text, class_named_by(array->inputs[0])->name,
           state->method->holder->name, method_name(state->method), state->bci);
    fflush(stdout);
}

static void address_as_roots(const Graph *graph, const Instruction *array) {
    FOR_EACH_BLOCK(graph, block) {
        FOR_EACH_INSTRUCTION(block, user) {
            Access *access = &user->access;
            if (!has_property(user, IS_ACCESS) || user->inputs[0] != array || access->alias != ALIAS_ELEMENT) continue;
            int32_t element = (access->offset - array->access.offset) >> array->access.scale;
            access->offset = root_elements.offset + element * (int32_t)sizeof(Value);
            access->scale = root_elements.scale;
            access->type = root_elements.type;
        }
    }
}

static void move_to_frame(Compilation *compilation, Instruction *array) {
    if (compilation->decisions)
        note_decision(compilation, (CompilerDecision){DECISION_IN_FRAME, NULL, array->state->method, array->state->bci,
                                                      .allocation = array, .class = class_named_by(array->inputs[0])});
    else if (options.print_escape_analysis)
        report(compilation, array);
    if (holds_references(array)) address_as_roots(&compilation->graph, array);
    array->access = elements_in_frame(array);
    array->operation = IR_STACK_ARRAY;
    array->state = NULL;
    array->flags &= ~HAS_HANDLER;
}

static int by_falling_frequency(const void *left, const void *right) {
    const Instruction *first = *(Instruction *const *)left, *second = *(Instruction *const *)right;
    if (first->block->frequency != second->block->frequency)
        return first->block->frequency > second->block->frequency ? -1 : 1;
    return first->id < second->id ? -1 : 1;
}

void allocate_on_stack(Compilation *compilation) {
    if (!options.do_escape_analysis || !options.eliminate_allocations || !options.stack_allocation) return;
    Graph *graph = &compilation->graph;
    VECTOR(Instruction *) arrays = {.arena = graph->arena};
    size_t room = MAX_BYTES_IN_LEAF;
    FOR_EACH_BLOCK(graph, block) {
        FOR_EACH_INSTRUCTION(block, instruction) {
            if (instruction->operation == IR_CALL) room = MAX_BYTES_IN_CALLER;
            if (is_small_array(instruction) && block->frequency >= COLD_FREQUENCY) VECTOR_PUSH(&arrays, instruction);
        }
    }
    if (!arrays.count) return;

    remove_dead_code(compilation);
    const bool *escapes = find_escapes(graph);
    uint32_t count = 0;
    VECTOR_FOR_EACH(&arrays, each) {
        if ((*each)->use_count && !escapes[(*each)->id]) arrays.items[count++] = *each;
    }
    qsort(arrays.items, count, sizeof *arrays.items, by_falling_frequency);
    for (uint32_t index = 0; index < count; index++) {
        Instruction *array = arrays.items[index];
        size_t size = array_size_in_frame(elements_in_frame(array), array->inputs[1]);
        if (size > room) continue;
        room -= size;
        move_to_frame(compilation, array);
    }
}
