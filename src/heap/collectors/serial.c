// serial.c: Serial and Serial Old. One thread copies the young generation, or marks and compacts the whole heap.
#include "base/options.h"
#include "heap/generational/generational.h"

static const char *initialize(void) {
    static const GenerationalStyle style = {"DefNew", "Tenured", "def new generation", "tenured generation", false};
    options.parallel_gc_threads = 1;
    if (!OPTION_IS_GIVEN(use_adaptive_size_policy)) options.use_adaptive_size_policy = false;
    return generational_initialize(&style);
}

const Collector serial_collector = {
    .name = "Serial",
    .young_manager = "Copy",
    .full_manager = "MarkSweepCompact",
    .eden_pool = "Eden Space",
    .survivor_pool = "Survivor Space",
    .old_pool = "Tenured Gen",
    .initialize = initialize,
    GENERATIONAL_OPERATIONS,
};
