// table.h: the performance counters, laid out as the file that jps and jstat map.
//
// The table is private memory, of which counters/file.h keeps a copy. So no thread of the program ever writes to a
// mapped file, where it could wait for the disk.
//
// Invariant: counters are only ever added, and a value keeps its address.
#pragma once

#include "base/common.h"

#define COUNTER_TABLE_SIZE (32 * KB)

// The numbers are the format's, and the library's.
typedef enum CounterUnits {
    UNITS_NONE = 1,
    UNITS_BYTES,
    UNITS_TICKS,
    UNITS_EVENTS,
    UNITS_TEXT,
    UNITS_HERTZ
} CounterUnits;
typedef enum Variability { COUNTER_CONSTANT = 1, COUNTER_MONOTONIC, COUNTER_VARIABLE } Variability;

// These return the address of the value. A counter for which the table has no room works, but is not published.
int64_t *counter_add_number(const char *name, CounterUnits units, Variability variability, int64_t value);
// The text has room for `capacity` bytes and a terminator, and starts as the first `length` of `text`.
char *counter_add_text(const char *name, Variability variability, const char *text, size_t length, size_t capacity);

const void *counter_table(void);

// Brings a copy, which began as zeros, up to date, such that a concurrent reader never meets half an entry.
void counter_table_update_copy(void *copy);
