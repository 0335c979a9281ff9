// concurrent.h: the rows of base/options.h for the concurrent collectors.
#pragma once

// clang-format off
#define CONCURRENT_OPTIONS(OPTION) \
    OPTION(bool, use_g1_gc, "UseG1GC", false, "No effect") \
    OPTION(size_t, g1_heap_region_size, "G1HeapRegionSize", 0, "No effect") \
    OPTION(int, g1_reserve_percent, "G1ReservePercent", 10, "No effect") \
    OPTION(int, initiating_heap_occupancy_percent, "InitiatingHeapOccupancyPercent", 45, "No effect")
// clang-format on
