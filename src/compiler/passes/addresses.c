// addresses.c: lets neighboring accesses in a loop share one index, and differ in their offsets.
//
// Two valid indices are not negative. So if they differ by a constant modulo 2^32, they differ by exactly that.
#include "compiler/passes/optimizations.h"

#include <stdlib.h>

enum { MAX_TERMS = 4, MAX_DEPTH = 4, MAX_REMEMBERED = 16, MAX_DISTANCE = 1 << 16 };

// An int as a sum of multiples of other values, modulo 2^32.
typedef struct {
    struct {
        const Instruction *value;
        uint32_t factor;
    } terms[MAX_TERMS];
    uint32_t count, constant;
} Sum;

static bool add_to_sum(Sum *sum, const Instruction *value, uint32_t factor, int depth) {
    Instruction *const *inputs = value->inputs;
    Operation operation = depth > 0 ? value->operation : IR_OPERATION_COUNT;
    if (is_constant(value)) {
        sum->constant += factor * (uint32_t)value->bits;
        return true;
    }
    if (operation == IR_ADD && is_constant(inputs[1])) {
        sum->constant += factor * (uint32_t)inputs[1]->bits;
        return add_to_sum(sum, inputs[0], factor, depth);
    }
    if (operation == IR_ADD || operation == IR_SUBTRACT)
        return add_to_sum(sum, inputs[0], factor, depth - 1) &&
               add_to_sum(sum, inputs[1], operation == IR_ADD ? factor : -factor, depth - 1);
    if (operation == IR_SHIFT_LEFT && is_constant(inputs[1]))
        return add_to_sum(sum, inputs[0], factor << (inputs[1]->bits & 31), depth - 1);
    if (operation == IR_MULTIPLY && is_constant(inputs[1]))
        return add_to_sum(sum, inputs[0], factor * (uint32_t)inputs[1]->bits, depth - 1);
    if (sum->count == MAX_TERMS) return false;
    sum->terms[sum->count].value = value;
    sum->terms[sum->count++].factor = factor;
    return true;
}

static bool have_same_terms(const Sum *left, const Sum *right) {
    if (left->count != right->count) return false;
    for (uint32_t term = 0; term < left->count; term++)
        if (left->terms[term].value != right->terms[term].value ||
            left->terms[term].factor != right->terms[term].factor)
            return false;
    return true;
}

typedef struct {
    Instruction *index;
    const Block *block;  // Of an access that uses it.
    Sum sum;
} UsedIndex;

typedef struct {
    UsedIndex latest[MAX_REMEMBERED];  // A ring.
    uint32_t count;
} UsedIndices;

static void share_index(UsedIndices *used, Instruction *access) {
    UsedIndex own = {.index = access->inputs[1], .block = access->block};
    if (!add_to_sum(&own.sum, own.index, 1, MAX_DEPTH)) return;
    for (const UsedIndex *earlier = used->latest; earlier < used->latest + MINIMUM(used->count, MAX_REMEMBERED);
         earlier++) {
        int64_t distance = (int32_t)(own.sum.constant - earlier->sum.constant);
        if (!have_same_terms(&own.sum, &earlier->sum) || llabs(distance) > MAX_DISTANCE ||
            earlier->block->loop != own.block->loop || !block_dominates(earlier->block, own.block))
            continue;
        access->inputs[1] = earlier->index;
        access->access.offset += (int32_t)distance * (1 << access->access.scale);
        return;
    }
    used->latest[used->count++ % MAX_REMEMBERED] = own;
}

void share_indices(Compilation *compilation) {
    UsedIndices used;
    used.count = 0;
    FOR_EACH_BLOCK(&compilation->graph, block) {
        if (!block->loop) continue;
        FOR_EACH_INSTRUCTION(block, access) {
            bool has_valid_address = has_property(access, IS_ACCESS) && access->operation != IR_STORE_IF;
            if (has_valid_address && access->inputs[1] && access->inputs[1]->type == IR_INT) share_index(&used, access);
        }
    }
}
