// concurrent.h: the rows of base/options.h for the concurrent collectors.
#pragma once

// clang-format off
#define CONCURRENT_OPTIONS(OPTION) \
    OPTION(int, conc_gc_threads, "ConcGCThreads", 0, "Threads that mark while the program runs; 0 for a quarter of ParallelGCThreads") \
    OPTION(bool, explicit_gc_invokes_concurrent, "ExplicitGCInvokesConcurrent", false, "System.gc() waits for a concurrent cycle instead of compacting") \
    OPTION(bool, verify_during_gc, "VerifyDuringGC", false, "Check each concurrent marking against a stop-the-world one") \
    OPTION(bool, stress_concurrent_cycles, "StressConcurrentCycles", false, "Stress: run concurrent cycles back to back") \
    OPTION(bool, use_g1_gc, "UseG1GC", false, "Use G1: regions, concurrent marking and mixed collections") \
    OPTION(size_t, g1_heap_region_size, "G1HeapRegionSize", 0, "Size of a region, from 1 to 32 MB; 0 derives it from the heap's") \
    OPTION(int, initiating_heap_occupancy_percent, "InitiatingHeapOccupancyPercent", 45, "G1 marks once old regions take this percentage of the heap") \
    OPTION(bool, g1_use_adaptive_ihop, "G1UseAdaptiveIHOP", true, "After the first cycle, G1 marks as late as it safely can") \
    OPTION(int, g1_reserve_percent, "G1ReservePercent", 10, "Percentage of the heap that G1 keeps free for evacuation") \
    OPTION(int, g1_new_size_percent, "G1NewSizePercent", 0, "Least percentage of the heap for young regions") \
    OPTION(int, g1_max_new_size_percent, "G1MaxNewSizePercent", 60, "Greatest percentage of the heap for young regions") \
    OPTION(int, g1_mixed_gc_live_threshold_percent, "G1MixedGCLiveThresholdPercent", 85, "Old regions that are fuller than this are not evacuated") \
    OPTION(int, g1_mixed_gc_count_target, "G1MixedGCCountTarget", 8, "Mixed collections over which a cycle's old regions are spread, if the pause goal allows") \
    OPTION(int, g1_heap_waste_percent, "G1HeapWastePercent", 5, "Percentage of the heap that may stay garbage rather than be evacuated") \
    OPTION(int, g1_evacuation_failure_interval, "G1EvacuationFailureALotInterval", 0, "Stress: every Nth evacuation runs out of room") \
    OPTION(bool, use_conc_mark_sweep_gc, "UseConcMarkSweepGC", false, "Use ParNew and the concurrent mark-sweep collector") \
    OPTION(int, cms_initiating_occupancy_fraction, "CMSInitiatingOccupancyFraction", 92, "CMS starts a cycle once the old generation is this percentage full") \
    OPTION(bool, use_cms_initiating_occupancy_only, "UseCMSInitiatingOccupancyOnly", false, "CMS does not start earlier by its own estimate") \
    OPTION(bool, cms_precleaning_enabled, "CMSPrecleaningEnabled", true, "Before remarking, CMS catches up with the program concurrently") \
    OPTION(size_t, cms_schedule_remark_eden_size_threshold, "CMSScheduleRemarkEdenSizeThreshold", 2 * MB, "Precleaning is repeated only if eden holds this much") \
    OPTION(int, cms_schedule_remark_eden_penetration, "CMSScheduleRemarkEdenPenetration", 50, "Repeated precleaning ends when eden is this percentage full") \
    OPTION(int, cms_max_abortable_preclean_loops, "CMSMaxAbortablePrecleanLoops", 0, "Most repetitions of precleaning; 0 for no limit") \
    OPTION(int, cms_max_abortable_preclean_time, "CMSMaxAbortablePrecleanTime", 5000, "Most milliseconds of repeated precleaning")
// clang-format on
