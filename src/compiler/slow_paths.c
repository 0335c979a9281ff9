#include "compiler/slow_paths.h"

#include "compiler/helpers.h"
#include "compiler/links.h"
#include "compiler/tiering.h"
#include "compiler/x86_64/inflated_locks.h"
#include "runtime/allocation.h"
#include "runtime/lookup.h"
#include "runtime/monitor.h"
#include "thread/safepoint.h"

static void exit_top_monitor(Thread *thread) { monitor_exit_entry(thread, thread->locks.top - 1); }

static const void *const slow_paths[SLOW_PATH_COUNT] = {
    [SLOW_POLL] = safepoint_poll_java,
    [SLOW_NEW_INSTANCE] = new_object,
    [SLOW_NEW_ARRAY] = new_array,
    [SLOW_MONITOR_ENTER] = monitor_enter_slow,
    [SLOW_MONITOR_EXIT] = exit_top_monitor,
    [SLOW_TRY_ENTER_INFLATED] = try_enter_inflated,
    [SLOW_TRY_EXIT_INFLATED] = try_exit_inflated,
    [SLOW_SELECT_METHOD] = select_method,
    [SLOW_LINK] = link_site,
    [SLOW_HOT_METHOD] = tiering_hot_compiled_method,
    [SLOW_HOT_LOOP] = tiering_hot_compiled_loop,
};

void fill_runtime_functions(void) {
    CHECK(SLOW_PATH_COUNT + helper_function_count <= RUNTIME_FUNCTION_CAPACITY);
    memcpy(runtime_functions, slow_paths, sizeof slow_paths);
    memcpy(runtime_functions + SLOW_PATH_COUNT, helper_functions, helper_function_count * sizeof *helper_functions);
}

uint32_t runtime_function_index(const void *function) {
    for (uint32_t index = 0; index < helper_function_count; index++)
        if (helper_functions[index] == function) return SLOW_PATH_COUNT + index;
    FATAL("%p is not among the compiler's helpers", function);
}
