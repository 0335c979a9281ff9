// par_new.c: ParNew and Serial Old. All workers copy the young generation; one marks and compacts the whole heap.
#include "base/options.h"
#include "heap/generational/generational.h"

static const char *initialize(void) {
    static const GenerationalStyle style = {"ParNew", "Tenured", "par new generation", "tenured generation", false};
    if (!OPTION_IS_GIVEN(use_adaptive_size_policy)) options.use_adaptive_size_policy = false;
    return generational_initialize(&style);
}

const Collector par_new_collector = {
    .name = "ParNew",
    .young_manager = "ParNew",
    .full_manager = "MarkSweepCompact",
    .eden_pool = "Par Eden Space",
    .survivor_pool = "Par Survivor Space",
    .old_pool = "Tenured Gen",
    .initialize = initialize,
    GENERATIONAL_OPERATIONS,
};
