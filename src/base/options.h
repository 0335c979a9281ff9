// options.h: the VM's -XX options. A new option is one new row, in a file of options/.
//
// Options are set before the VM starts; a subsystem may then replace a default by what it derived from the machine.
// Names are HotSpot's wherever it has the same option.
#pragma once

#include "base/common.h"
#include "base/options/cache.h"
#include "base/options/compiler.h"
#include "base/options/concurrent.h"
#include "base/options/heap.h"
#include "base/options/runtime.h"
#include "base/options/service.h"

typedef const char *OptionString;  // NULL when not set.

// The types are bool, int, size_t (bytes), double and OptionString. No number is negative.
#define VM_OPTIONS(OPTION)     \
    HEAP_OPTIONS(OPTION)       \
    CONCURRENT_OPTIONS(OPTION) \
    THREAD_OPTIONS(OPTION)     \
    CLASS_OPTIONS(OPTION)      \
    CACHE_OPTIONS(OPTION)      \
    COMPILER_OPTIONS(OPTION)   \
    LAYOUT_OPTIONS(OPTION)     \
    SERVICE_OPTIONS(OPTION)    \
    COMMAND_LINE_OPTIONS(OPTION)

#define AS_FIELD(type, field, name, initial, help) type field;
typedef struct {
    VM_OPTIONS(AS_FIELD)
} Options;
#undef AS_FIELD

extern Options options;

// Whether the user gave an option, as in OPTION_IS_GIVEN(max_heap_size).
#define OPTION_IS_GIVEN(field) (option_of_field(&options.field)->is_given)

typedef enum { OPTION_bool, OPTION_int, OPTION_size_t, OPTION_double, OPTION_OptionString } OptionType;

typedef struct {
    const char *name, *help;
    void *value;  // A field of `options`.
    OptionType type;
    bool is_given;
    bool is_changed;  // While the VM was running.
} Option;

extern Option option_table[];
extern const size_t option_count;

Option *option_of_field(const void *field);
// NULL if no option has this name.
Option *option_named(const char *name, size_t length);
