// intrinsics.h: what the files that replace library methods offer one another.
#pragma once

#include "compiler/builder/builder.h"

// Bets that the arguments are ordinary.
static inline void require(Builder *builder, Instruction *left, Relation relation, Instruction *right) {
    guard(builder, test_of(left, relation, right), TRAP_INTRINSIC);
}

static inline Instruction *add_extremum(Builder *builder, Relation relation, Instruction *left, Instruction *right) {
    return add_select(builder, test_of(left, relation, right), left, right);
}

// Those that return a bool end the current path in `call->results`, unless they decline.

// copies.c
bool build_clone(Builder *builder, Call *call, Method *method);
bool build_array_copy(Builder *builder, Call *call);
// The elements of `original` from `start` up to `end`, which may lie beyond its own, in a new array of this class.
Instruction *add_copy_of_range(Builder *builder, Instruction *original, Instruction *start, Instruction *end,
                               Instruction *class, BasicType type);

// strings.c
bool try_string_intrinsic(Builder *builder, Call *call, Method *method);
// Settles the easy cases of a call, and leaves the rest to be built as usual.
void begin_string_intrinsic(Builder *builder, Call *call, Intrinsic intrinsic);

// string_builders.c
bool build_ensure_capacity(Builder *builder, Call *call, const Class *holder);
// The length for a new array of primitives: a larger one, if it is the first buffer of a builder that will need that.
Instruction *roomier_length(Builder *builder, Instruction *length);
