// slow_paths.h: the table of C functions that compiled code calls.
//
// Code names a function by its index in runtime_functions, which is the same in every run. Those that the back end
// calls by itself come first, and then those that the graph may name (compiler/helpers.h).
#pragma once

#include "base/common.h"

enum {
    SLOW_POLL,
    SLOW_NEW_INSTANCE,
    SLOW_NEW_ARRAY,
    SLOW_MONITOR_ENTER,
    SLOW_MONITOR_EXIT,
    SLOW_TRY_ENTER_INFLATED,
    SLOW_TRY_EXIT_INFLATED,
    SLOW_SELECT_METHOD,
    SLOW_LINK,
    SLOW_HOT_METHOD,
    SLOW_HOT_LOOP,
    SLOW_PATH_COUNT
};

void fill_runtime_functions(void);
uint32_t runtime_function_index(const void *function);
