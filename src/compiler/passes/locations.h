// locations.h: which instructions may change what a load reads.
#pragma once

#include "compiler/ir/ir.h"

// A summary of fields and array elements: each has one bit, which it may share with others.
typedef uint64_t Locations;
#define ALL_LOCATIONS UINT64_MAX

// Whether the access is to a field or an element, which changes only by stores of its own kind and at calls and fences.
static inline bool is_ordinary_access(const Instruction *access) {
    return access->access.alias == ALIAS_FIELD || access->access.alias == ALIAS_ELEMENT;
}

// These three take ordinary accesses.
Locations location_bit(const Instruction *access);
bool is_same_location(const Instruction *left, const Instruction *right);
bool may_overlap(const Instruction *left, const Instruction *right);

// One bit for an ordinary store.
Locations locations_written_by(const Instruction *instruction);

static inline bool is_ordinary_store(const Instruction *instruction) {
    return instruction->operation == IR_STORE && is_ordinary_access(instruction);
}

// Whether any instruction may change what an ordinary load reads.
bool may_write(const Instruction *instruction, const Instruction *load);

// Indexed by the id of a loop's header; includes what inner loops write.
Locations *locations_written_in_loops(const Graph *graph);
