#include "heap/heap.h"

#include "base/options.h"
#include "heap/ages.h"
#include "heap/collector.h"
#include "heap/concurrent/snapshot.h"
#include "heap/heap_limits.h"
#include "heap/heap_log.h"
#include "heap/layout.h"
#include "heap/tlab.h"

HeapHooks heap_hooks;
const Collector *collector;

// The first that the user has not switched off is the default.
static const struct {
    bool *option;
    const Collector *collector;
} choices[] = {
    {&options.use_parallel_gc, &parallel_collector},   {&options.use_serial_gc, &serial_collector},
    {&options.use_par_new_gc, &par_new_collector},     {&options.use_g1_gc, &g1_collector},
    {&options.use_conc_mark_sweep_gc, &cms_collector},
};

static const char *choose_collector(void) {
    options.use_par_new_gc &= !options.use_conc_mark_sweep_gc;  // It is part of CMS.
    options.use_parallel_gc |= options.use_parallel_old_gc;
    for (size_t index = 0; index < COUNT_OF(choices); index++) {
        if (!*choices[index].option) continue;
        if (collector) return "Multiple garbage collectors selected";
        collector = choices[index].collector;
    }
    for (size_t index = 0; !collector && index < COUNT_OF(choices); index++) {
        if (option_of_field(choices[index].option)->is_given) continue;
        *choices[index].option = true;
        collector = choices[index].collector;
    }
    options.use_parallel_old_gc = options.use_parallel_gc;
    return collector ? NULL : "Every garbage collector is switched off";
}

const char *heap_initialize(void) {
    if (options.collect_every) {
        options.use_tlab = false;  // So that every allocation is counted.
        options.zap_unused_heap_area = true;
    }
    const char *problem;
    if ((problem = choose_collector()) || (problem = heap_limits_complete()) || (problem = collector->initialize()))
        return problem;
    tenuring.threshold = (uint32_t)options.max_tenuring_threshold;
    thread_initial_card_table = heap_barrier.card_table;
    tlabs_initialize();
    pauses_initialize();
    heap_log_start();
    return NULL;
}

void heap_attach_thread(Thread *thread) {
    thread->card_table = heap_barrier.card_table;
    snapshot_attach_thread(thread);
}

void heap_detach_thread(Thread *thread) {
    while (thread->critical_depth) heap_leave_critical(thread);
    tlab_retire(thread);
    snapshot_detach_thread(thread);
}

void heap_shutdown(void) { heap_log_exit(); }

const char *cause_name(CollectionCause cause) {
#define AS_NAME(constant, name) [constant] = name,
    static const char *const names[] = {COLLECTION_CAUSES(AS_NAME)};
    return names[cause];
}

size_t heap_used(void) { return collector->usage().whole.used; }
size_t heap_capacity(void) { return collector->usage().whole.capacity; }
size_t heap_max_capacity(void) { return collector->usage().whole.maximum; }

size_t heap_free(void) {
    Usage whole = collector->usage().whole;
    return whole.capacity - whole.used;
}

int64_t heap_millis_since_full_collection(void) {
    return (os_monotonic_nanoseconds() - pause_totals[PAUSE_FULL].last_end) / NANOSECONDS_PER_MILLISECOND;
}

bool heap_contains(const void *address) {
    return (const char *)address >= heap_layout.start && (const char *)address < heap_layout.end;
}
