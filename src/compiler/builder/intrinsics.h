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

// Leaves the cases in which the test holds to the method itself. Without a list of those, bets that there are none.
void decline_if(Builder *builder, Test test, Join *declined);

// It is worth the bet, since even a call that is never made lets the arguments escape, and hides what is known of the
// heap.
static inline bool expects_declining(const Builder *builder) {
    return !builder->prunes || has_trapped(builder, TRAP_UNREACHED);
}

// Those that return a bool end the current path in `call->results`, unless they decline.
// Those named `begin` settle what cases of a call they can, and leave the rest to be built as usual.

// copies.c
bool build_clone(Builder *builder, Call *call, Method *method);
bool build_array_copy(Builder *builder, Call *call);
// The elements of `original` from `start` up to `end`, which may lie beyond its own, in a new array of this class.
Instruction *add_copy_of_range(Builder *builder, Instruction *original, Instruction *start, Instruction *end,
                               Instruction *class, BasicType type);

// producers.c
void begin_producer(Builder *builder, Call *call, Method *method);

// strings.c
bool try_string_intrinsic(Builder *builder, Call *call, Method *method);
void begin_string_intrinsic(Builder *builder, Call *call, Intrinsic intrinsic);

// string_builders.c
bool build_ensure_capacity(Builder *builder, Call *call, const Class *holder);
// The length for a new array of primitives: a larger one, if it is the first buffer of a builder that will need that.
Instruction *roomier_length(Builder *builder, Instruction *length);
