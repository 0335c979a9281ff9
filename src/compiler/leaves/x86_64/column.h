// column.h: the sum of one column of a long multiplication, in three words. C has no way to ask for the carry flag.
#pragma once

#include "base/common.h"

typedef struct {
    uint64_t low, middle, high;
} Column;

static ALWAYS_INLINE void column_add(Column *column, uint64_t low, uint64_t middle, uint64_t high) {
    __asm__("add %3, %0; adc %4, %1; adc %5, %2"
            : "+&r"(column->low), "+&r"(column->middle), "+r"(column->high)
            : "re"(low), "re"(middle), "re"(high)
            : "cc");
}

static ALWAYS_INLINE void column_add_product(Column *column, uint64_t left, uint64_t right) {
    __asm__("mulq %4; add %%rax, %0; adc %%rdx, %1; adc $0, %2"
            : "+r"(column->low), "+r"(column->middle), "+r"(column->high), "+a"(left)
            : "rm"(right)
            : "rdx", "cc");
}

// Returns the column's digit, and leaves what it carries to the next.
static ALWAYS_INLINE uint64_t column_finish(Column *column) {
    uint64_t digit = column->low;
    *column = (Column){column->middle, column->high, 0};
    return digit;
}
