// parallel.c: Parallel Scavenge and Parallel Old. All workers share both kinds of collection, and the sizes adapt.
#include "base/options.h"
#include "heap/generational/generational.h"

static const char *initialize(void) {
    static const GenerationalStyle style = {"PSYoungGen", "ParOldGen", "PSYoungGen", "ParOldGen", true};
    options.pretenure_size_threshold = 0;  // As in HotSpot, it is for Serial and ParNew.
    return generational_initialize(&style);
}

const Collector parallel_collector = {
    .name = "Parallel",
    .young_manager = "PS Scavenge",
    .full_manager = "PS MarkSweep",
    .eden_pool = "PS Eden Space",
    .survivor_pool = "PS Survivor Space",
    .old_pool = "PS Old Gen",
    .initialize = initialize,
    GENERATIONAL_OPERATIONS,
};
