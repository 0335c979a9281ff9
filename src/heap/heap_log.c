#include "heap/heap_log.h"

#include "base/log.h"
#include "base/options.h"
#include "heap/ages.h"
#include "heap/inspection.h"
#include "model/metaspace.h"
#include "os/machine.h"

#include <string.h>

static double milliseconds(int64_t nanoseconds) { return (double)nanoseconds / NANOSECONDS_PER_MILLISECOND; }
static double seconds(int64_t nanoseconds) { return (double)nanoseconds / NANOSECONDS_PER_SECOND; }

void heap_log_start(void) {
    LOG(LOG_GC, "Using %s", collector->name);
    if (!log_is_enabled(LOG_GC_INIT)) return;
    log_line(LOG_GC_INIT, "CPUs: %d available", os_processor_count());
    log_line(LOG_GC_INIT, "Memory: %zuM", os_memory_size() / MB);
    log_line(LOG_GC_INIT, "Compressed Oops: %s", references_are_narrow() ? "Enabled (Zero based)" : "Disabled");
    log_line(LOG_GC_INIT, "Heap Min Capacity: %zuM", options.min_heap_size / MB);
    log_line(LOG_GC_INIT, "Heap Initial Capacity: %zuM", options.initial_heap_size / MB);
    log_line(LOG_GC_INIT, "Heap Max Capacity: %zuM", options.max_heap_size / MB);
    log_line(LOG_GC_INIT, "Pre-touch: %s", options.always_pre_touch ? "Enabled" : "Disabled");
    log_line(LOG_GC_INIT, "Parallel Workers: %d", options.parallel_gc_threads);
}

// As in HotSpot, the later pauses of a concurrent cycle have no cause of their own.
static void log_heading(LogTopic topic, const Pause *pause, const char *rest) {
    if (pause->kind == PAUSE_CONCURRENT)
        log_line(topic, "GC(%u) Pause %s%s", pause->number, pause->title, rest);
    else
        log_line(topic, "GC(%u) Pause %s (%s)%s", pause->number, pause->title, cause_name(pause->cause), rest);
}

void heap_log_pause_start(Pause *pause) {
    if (log_is_enabled(LOG_GC_START)) log_heading(LOG_GC_START, pause, "");
    if (log_is_enabled(LOG_GC_CPU)) pause->process_times = os_process_times();
}

void heap_log_phase(const Pause *pause, const char *name, int64_t nanoseconds) {
    LOG(LOG_GC_PHASES, "GC(%u) %s %.3fms", pause->number, name, milliseconds(nanoseconds));
}

void heap_log_ages(const Pause *pause) {
    if (!log_is_enabled(LOG_GC_AGE)) return;
    log_line(LOG_GC_AGE, "GC(%u) Desired survivor size %zu bytes, new threshold %u (max threshold %d)", pause->number,
             tenuring.desired_bytes, tenuring.threshold, options.max_tenuring_threshold);
    log_line(LOG_GC_AGE, "GC(%u) Age table with threshold %u (max threshold %d)", pause->number, tenuring.threshold,
             options.max_tenuring_threshold);
    size_t total = 0;
    for (int age = 1; age <= MAX_AGE; age++) {
        size_t bytes = tenuring.ages.bytes[age];
        total += bytes;
        if (bytes) log_line(LOG_GC_AGE, "GC(%u) - age %3d: %10zu bytes, %10zu total", pause->number, age, bytes, total);
    }
}

void heap_log_pause(const Pause *pause, const HeapUsage *after, int64_t nanoseconds) {
    if (options.parallel_gc_threads > 1)
        LOG(LOG_GC_TASK, "GC(%u) Using %d workers of %d", pause->number, pause->workers, options.parallel_gc_threads);
    if (log_is_enabled(LOG_GC_HEAP)) collector->log_spaces(pause, after);
    LOG(LOG_GC_METASPACE, "GC(%u) Metaspace: %zuK->%zuK(%zuK)", pause->number, pause->before.metaspace_used / KB,
        after->metaspace_used / KB, metaspace_committed() / KB);
    if (log_is_enabled(LOG_GC)) {
        TEXT_SCOPE(change);
        text_printf(&change, " %zuM->%zuM(%zuM) %.3fms", pause->before.whole.used / MB, after->whole.used / MB,
                    after->whole.capacity / MB, milliseconds(nanoseconds));
        log_heading(LOG_GC, pause, text_string(&change));
    }
    if (log_is_enabled(LOG_GC_CPU)) {
        ProcessTimes now = os_process_times();
        log_line(LOG_GC_CPU, "GC(%u) User=%.2fs Sys=%.2fs Real=%.2fs", pause->number,
                 seconds(now.user - pause->process_times.user), seconds(now.system - pause->process_times.system),
                 seconds(nanoseconds));
    }
}

void heap_log_exit(void) {
    if (!log_is_enabled(LOG_GC_HEAP_EXIT)) return;
    TEXT_SCOPE(summary);
    text_append(&summary, "Heap\n");
    heap_describe(&summary);
    for (char *rest = summary.characters, *line; *(line = strsep(&rest, "\n"));) log_line(LOG_GC_HEAP_EXIT, "%s", line);
}
