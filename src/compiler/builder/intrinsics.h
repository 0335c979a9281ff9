// intrinsics.h: what the files that replace library methods offer one another.
#pragma once

#include "compiler/builder/builder.h"

// Bets that the arguments are ordinary.
static inline void require(Builder *builder, Instruction *left, Relation relation, Instruction *right) {
    guard(builder, test_of(left, relation, right), TRAP_INTRINSIC);
}

// copies.c. Each ends the current path in `call->results`, unless it declines.
bool build_clone(Builder *builder, Call *call);
bool build_short_copy(Builder *builder, Call *call);

// strings.c. Settles the easy cases of a call, or improves its arguments, and leaves the rest to be built as usual.
void begin_string_intrinsic(Builder *builder, Call *call, Intrinsic intrinsic);
