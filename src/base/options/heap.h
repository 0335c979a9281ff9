// heap.h: the rows of base/options.h for the heap and its stop-the-world collectors.
#pragma once

// clang-format off
#define HEAP_OPTIONS(OPTION) \
    OPTION(size_t, max_heap_size, "MaxHeapSize", 0, "Heap limit (-Xmx); 0 derives it from the memory") \
    OPTION(size_t, initial_heap_size, "InitialHeapSize", 0, "Heap size at the start (-Xms); 0 lets the collector choose") \
    OPTION(size_t, min_heap_size, "MinHeapSize", 0, "Size below which the heap does not shrink (-Xms)") \
    OPTION(size_t, new_size, "NewSize", 0, "Initial size of the young generation (-Xmn); 0 lets the collector choose") \
    OPTION(size_t, max_new_size, "MaxNewSize", 0, "Limit of the young generation (-Xmn); 0 derives it from NewRatio") \
    OPTION(int, new_ratio, "NewRatio", 2, "Size of the old generation over that of the young one") \
    OPTION(int, survivor_ratio, "SurvivorRatio", 8, "Size of eden over that of one survivor space") \
    OPTION(int, max_tenuring_threshold, "MaxTenuringThreshold", 15, "Most collections that an object stays young for") \
    OPTION(size_t, max_ram, "MaxRAM", 0, "Memory that default sizes derive from; 0 asks the machine or container") \
    OPTION(double, max_ram_percentage, "MaxRAMPercentage", 25, "Default heap limit, as a percentage of the memory") \
    OPTION(bool, use_compressed_oops, "UseCompressedOops", true, "Use 32-bit references if the heap is small enough") \
    OPTION(bool, disable_explicit_gc, "DisableExplicitGC", false, "Ignore System.gc()") \
    OPTION(double, initial_ram_percentage, "InitialRAMPercentage", 1.5625, "Default initial heap size, as a percentage of the memory") \
    OPTION(double, min_ram_percentage, "MinRAMPercentage", 50, "Default heap limit on a small machine, as a percentage of the memory") \
    OPTION(int, min_heap_free_ratio, "MinHeapFreeRatio", 40, "Grow when a full collection leaves a smaller percentage free") \
    OPTION(int, max_heap_free_ratio, "MaxHeapFreeRatio", 70, "Shrink when a full collection leaves a larger percentage free") \
    OPTION(bool, use_serial_gc, "UseSerialGC", false, "Use Serial and Serial Old, without adaptive sizing") \
    OPTION(bool, use_par_new_gc, "UseParNewGC", false, "Use ParNew and Serial Old, without adaptive sizing") \
    OPTION(bool, use_parallel_gc, "UseParallelGC", false, "Use Parallel Scavenge and Parallel Old, which is the default") \
    OPTION(bool, use_parallel_old_gc, "UseParallelOldGC", false, "The same as UseParallelGC") \
    OPTION(int, parallel_gc_threads, "ParallelGCThreads", 0, "Most workers in a pause; 0 derives it from the processors") \
    OPTION(bool, use_dynamic_number_of_gc_threads, "UseDynamicNumberOfGCThreads", true, "Use fewer workers for a small collection") \
    OPTION(int, max_gc_pause_millis, "MaxGCPauseMillis", 0, "The longest pause that sizing aims at; 0 lets the collector choose") \
    OPTION(size_t, max_invisible_heap_size, "MaxInvisibleHeapSize", 0, "Limit of the space that collections skip; by default the heap's") \
    OPTION(int, idle_collection_delay, "IdleCollectionDelay", 5000, "Milliseconds of idleness after which the heap gives memory back; 0 for never") \
    OPTION(bool, use_adaptive_size_policy, "UseAdaptiveSizePolicy", true, "Work in as little of the heap as collection's cost allows") \
    OPTION(int, gc_time_ratio, "GCTimeRatio", 32, "Adaptive sizing aims at this much running time for each unit of collecting") \
    OPTION(int, target_survivor_ratio, "TargetSurvivorRatio", 50, "Percentage of a survivor space beyond which objects are promoted early") \
    OPTION(size_t, pretenure_size_threshold, "PretenureSizeThreshold", 0, "Larger objects start in the old generation; 0 for no limit") \
    OPTION(bool, handle_promotion_failure, "HandlePromotionFailure", true, "Risk a minor collection if the average promotion fits") \
    OPTION(bool, use_tlab, "UseTLAB", true, "Allocate from thread-local buffers") \
    OPTION(size_t, tlab_size, "TLABSize", 0, "Size of a thread-local buffer; 0 lets the collector choose") \
    OPTION(int, tlab_waste_target_percent, "TLABWasteTargetPercent", 1, "Percentage of eden that may be left unused in buffers") \
    OPTION(int, soft_ref_lru_policy_ms_per_mb, "SoftRefLRUPolicyMSPerMB", 1000, "How long an unused soft reference lasts for each free megabyte") \
    OPTION(bool, use_gc_overhead_limit, "UseGCOverheadLimit", true, "Run out of memory rather than do nothing but collect") \
    OPTION(bool, use_transparent_huge_pages, "UseTransparentHugePages", true, "Back all but the start of each space with huge pages") \
    OPTION(bool, class_unloading, "ClassUnloading", true, "Unload unreachable classes (-Xnoclassgc turns it off)") \
    OPTION(int, collect_every, "CollectEvery", 0, "Stress: collect at every Nth allocation, and poison what is freed") \
    OPTION(bool, zap_unused_heap_area, "ZapUnusedHeapArea", false, "Poison the memory that a collection frees") \
    OPTION(bool, verify_before_gc, "VerifyBeforeGC", false, "Check the heap before each collection") \
    OPTION(bool, verify_after_gc, "VerifyAfterGC", false, "Check the heap after each collection") \
    OPTION(size_t, max_direct_memory_size, "MaxDirectMemorySize", 0, "Limit of direct buffers; by default the heap's") \
    OPTION(bool, always_pre_touch, "AlwaysPreTouch", false, "Touch the pages of the initial heap at the start")
// clang-format on
