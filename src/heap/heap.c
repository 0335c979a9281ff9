#include "heap/heap.h"

#include "base/options.h"
#include "heap/collector.h"
#include "heap/heap_log.h"
#include "heap/tlab.h"
#include "os/clock.h"

HeapHooks heap_hooks;
const Collector *collector = &serial_collector;

const char *heap_initialize(void) {
    if (options.collect_every) {
        options.use_tlab = false;  // So that every allocation is counted.
        options.zap_unused_heap_area = true;
    }
    const char *problem = sizing_initialize();
    if (problem) return problem;
    thread_initial_card_table = heap_barrier.card_table;
    tlabs_initialize();
    pauses_initialize();
    heap_log_start();
    return NULL;
}

void heap_attach_thread(Thread *thread) { thread->card_table = heap_barrier.card_table; }

void heap_detach_thread(Thread *thread) {
    while (thread->critical_depth) heap_leave_critical(thread);
    tlab_retire(thread);
}

void heap_shutdown(void) { heap_log_exit(); }

size_t heap_used(void) { return space_used(old_space()) + young_used(); }

size_t heap_capacity(void) {
    return MINIMUM(space_capacity(old_space()) + young_capacity(), MAXIMUM(heap_max_capacity(), heap_used()));
}

size_t heap_max_capacity(void) { return sizing_max_capacity(); }

int64_t heap_millis_since_full_collection(void) {
    return (os_monotonic_nanoseconds() - pause_totals[PAUSE_FULL].last_end) / NANOSECONDS_PER_MILLISECOND;
}

bool heap_contains(const void *address) {
    return (const char *)address >= generations.start && (const char *)address < generations.end;
}
