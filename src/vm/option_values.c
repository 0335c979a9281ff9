#include "vm/option_values.h"

#include "base/log.h"

#define SMALLEST_HEAP (2 * MB)
#define LARGEST_HEAP (32 * KB * GB)  // A quarter of the address space.
#define SMALLEST_STACK (128 * KB)
#define LARGEST_STACK GB
#define DEFAULT_STACK MB

static const struct {
    const void *field;
    double lowest, highest;
} ranges[] = {
    {&options.survivor_ratio, 1, 1e6},
    {&options.new_ratio, 0, 1e6},
    {&options.max_tenuring_threshold, 0, 16},
    {&options.parallel_gc_threads, 0, 1024},
    {&options.target_survivor_ratio, 0, 100},
    {&options.min_heap_free_ratio, 0, 100},
    {&options.max_heap_free_ratio, 0, 100},
    {&options.tlab_waste_target_percent, 1, 100},
    {&options.max_ram_percentage, 0, 100},
    {&options.min_ram_percentage, 0, 100},
    {&options.initial_ram_percentage, 0, 100},
    {&options.conc_gc_threads, 0, 1024},
    {&options.initiating_heap_occupancy_percent, 0, 100},
    {&options.g1_reserve_percent, 0, 50},
    {&options.g1_new_size_percent, 0, 100},
    {&options.g1_max_new_size_percent, 0, 100},
    {&options.g1_mixed_gc_live_threshold_percent, 0, 100},
    {&options.g1_heap_waste_percent, 0, 100},
    {&options.cms_initiating_occupancy_fraction, 0, 100},
    {&options.cms_schedule_remark_eden_penetration, 0, 100},
    {&options.contended_padding_width, 0, 8192},
    {&options.tiered_stop_at_level, 0, 4},
    {&options.heap_dump_gzip_level, 0, 9},
    {&options.perf_data_sampling_interval, 1, 1e9},
};

static bool check_ranges(void) {
    for (size_t index = 0; index < COUNT_OF(ranges); index++) {
        const Option *option = option_of_field(ranges[index].field);
        double value = option->type == OPTION_double ? *(double *)option->value : *(int *)option->value;
        if (value >= ranges[index].lowest && value <= ranges[index].highest) continue;
        log_error("%s=%.10g is outside the allowed range [ %.0f ... %.0f ]", option->name, value, ranges[index].lowest,
                  ranges[index].highest);
        return false;
    }
    return true;
}

static const char *fault_of_heap_sizes(void) {
    size_t initial = MAXIMUM(options.initial_heap_size, options.min_heap_size);
    if (options.max_heap_size && options.max_heap_size < SMALLEST_HEAP)
        return "Too small maximum heap: 2m is the least";
    if (options.max_heap_size > LARGEST_HEAP) return "Too large maximum heap: 32t is the most";
    if (initial > LARGEST_HEAP) return "Too large initial heap: 32t is the most";
    if (MAXIMUM(options.new_size, options.max_new_size) > LARGEST_HEAP)
        return "Too large young generation: 32t is the most";
    if (options.max_heap_size && initial > options.max_heap_size)
        return "Initial heap size set to a larger value than the maximum heap size";
    if (options.min_heap_free_ratio > options.max_heap_free_ratio && OPTION_IS_GIVEN(min_heap_free_ratio) &&
        OPTION_IS_GIVEN(max_heap_free_ratio))
        return "MinHeapFreeRatio must not be larger than MaxHeapFreeRatio";
    return NULL;
}

static const char *fault_of_stack_size(void) {
    size_t size = (size_t)options.thread_stack_size * KB;
    if (size < SMALLEST_STACK) return "The Java thread stack size specified is too small. Specify at least 128k";
    if (size > LARGEST_STACK) return "The Java thread stack size specified is too large. Specify at most 1g";
    return NULL;
}

bool options_check(void) {
    if (!options.thread_stack_size) options.thread_stack_size = DEFAULT_STACK / KB;
    if (!check_ranges()) return false;
    const char *fault = fault_of_heap_sizes();
    if (!fault) fault = fault_of_stack_size();
    if (!fault && options.contended_padding_width % 8) fault = "ContendedPaddingWidth must be a multiple of 8";
    if (fault) log_error("%s", fault);
    return !fault;
}
