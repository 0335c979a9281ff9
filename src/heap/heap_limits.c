#include "heap/heap_limits.h"

#include "base/options.h"
#include "heap/ages.h"
#include "os/machine.h"

#define HEAP_GRANULE (2 * MB)
#define SMALL_DEFAULT_HEAP_SIZE (126 * MB)
#define MAX_DEFAULT_HEAP_SIZE (29 * GB)  // It still gets 32-bit references.
#define SMALLEST_DEFAULT_INITIAL_SIZE (8 * MB)

// Metaspace, code, stacks and mapped files, for a program of middling size.
#define VM_MEMORY (56 * MB)

// The collectors' tables take at most this part of the heap's size.
enum { TABLE_FRACTION = 32 };

static size_t share_of_memory(double percent) { return (size_t)((double)os_memory_size() * percent / 100); }

// What is left once the VM has its own, or a share of the memory if that is less.
static size_t spare_memory(size_t taken, double least_percent) {
    size_t needed = taken + VM_MEMORY;
    return MAXIMUM(os_memory_size() - MINIMUM(needed, os_memory_size()), share_of_memory(least_percent));
}

static bool is_heap_limit_given(void) {
    return OPTION_IS_GIVEN(max_heap_size) || OPTION_IS_GIVEN(max_ram_percentage) || OPTION_IS_GIVEN(min_ram_percentage);
}

static size_t default_max_heap_size(void) {
    size_t on_small_machine = share_of_memory(options.min_ram_percentage);
    if (!is_heap_limit_given()) on_small_machine = MINIMUM(on_small_machine, spare_memory(0, 25));
    if (on_small_machine < SMALL_DEFAULT_HEAP_SIZE) return on_small_machine;
    size_t size = MAXIMUM(share_of_memory(options.max_ram_percentage), SMALL_DEFAULT_HEAP_SIZE);
    return OPTION_IS_GIVEN(max_ram_percentage) ? size : MINIMUM(size, MAX_DEFAULT_HEAP_SIZE);
}

static void complete_sizes(void) {
    size_t max = options.max_heap_size, initial = MAXIMUM(options.initial_heap_size, options.min_heap_size);
    if (!max) max = MAXIMUM(default_max_heap_size(), MAXIMUM(initial, options.new_size + HEAP_GRANULE));
    if (!initial) initial = MAXIMUM(share_of_memory(options.initial_ram_percentage), SMALLEST_DEFAULT_INITIAL_SIZE);
    options.max_heap_size = max = align_up(max, HEAP_GRANULE);
    options.initial_heap_size = initial = MINIMUM(align_up(initial, HEAP_GRANULE), max);
    if (!options.min_heap_size)
        options.min_heap_size =
            OPTION_IS_GIVEN(initial_heap_size) ? initial : MINIMUM(SMALLEST_DEFAULT_INITIAL_SIZE, max);
}

// Direct buffers and the invisible space may each be as large as the heap. But where the VM has chosen the heap's size,
// all three must fit in the memory, so that a program gets an OutOfMemoryError before the system kills it.
static void complete_other_limits(void) {
    size_t heap = options.max_heap_size;
    size_t spare = is_heap_limit_given() ? 2 * heap : spare_memory(heap + heap / TABLE_FRACTION, 10);
    size_t direct = MINIMUM(heap, spare / 3 * 2);
    if (!OPTION_IS_GIVEN(max_direct_memory_size) && direct < heap) options.max_direct_memory_size = direct;
    if (!OPTION_IS_GIVEN(max_invisible_heap_size)) options.max_invisible_heap_size = MINIMUM(heap, spare - direct);
}

// Beyond eight processors, memory is what limits a collection.
static int default_worker_count(void) {
    int processors = os_processor_count();
    return processors <= 8 ? processors : 8 + (processors - 8) * 5 / 8;
}

const char *heap_limits_complete(void) {
    if (options.initial_heap_size && options.initial_heap_size < MB) return "Too small initial heap";
    complete_sizes();
    complete_other_limits();
    if (options.min_heap_free_ratio > options.max_heap_free_ratio)
        options.min_heap_free_ratio = options.max_heap_free_ratio =
            OPTION_IS_GIVEN(min_heap_free_ratio) ? options.min_heap_free_ratio : options.max_heap_free_ratio;
    options.max_tenuring_threshold = MINIMUM(options.max_tenuring_threshold, MAX_AGE);
    if (!options.parallel_gc_threads) options.parallel_gc_threads = default_worker_count();
    return NULL;
}
