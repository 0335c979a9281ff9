#include "heap/heap_log.h"

#include "base/log.h"
#include "base/options.h"
#include "heap/collector.h"
#include "model/metaspace.h"
#include "os/clock.h"

#define AS_NAME(constant, name) [constant] = name,
static const char *const cause_names[] = {COLLECTION_CAUSES(AS_NAME)};

#define CHANGE "%zuK(%zuK)->%zuK(%zuK)"
#define CHANGE_OF(part) \
    before->part.used / KB, before->part.capacity / KB, after.part.used / KB, after.part.capacity / KB

static double milliseconds(int64_t nanoseconds) { return (double)nanoseconds / NANOSECONDS_PER_MILLISECOND; }

void heap_log_start(void) { LOG(LOG_GC, "Using %s", collector->name); }

void heap_log_phase(const Pause *pause, const char *name, int64_t nanoseconds) {
    LOG(LOG_GC_PHASES, "GC(%u) %s %.3fms", pause->number, name, milliseconds(nanoseconds));
}

void heap_log_ages(const Pause *pause, const AgeTable *ages) {
    if (!log_is_enabled(LOG_GC_AGE)) return;
    log_line(LOG_GC_AGE, "GC(%u) Desired survivor size %zu bytes, new threshold %u (max threshold %d)", pause->number,
             sizing_desired_survivor_bytes(), sizing_tenuring_threshold(), options.max_tenuring_threshold);
    size_t total = 0;
    for (int age = 1; age <= MAX_AGE; age++) {
        total += ages->bytes[age];
        if (ages->bytes[age])
            log_line(LOG_GC_AGE, "GC(%u) - age %3d: %10zu bytes, %10zu total", pause->number, age, ages->bytes[age],
                     total);
    }
}

void heap_log_pause(const Pause *pause, int64_t nanoseconds) {
    const HeapUsage *before = &pause->before;
    HeapUsage after = heap_usage();
    LOG(LOG_GC_HEAP, "GC(%u) %s: " CHANGE " Eden: " CHANGE " From: " CHANGE, pause->number, collector->young_name,
        CHANGE_OF(young), CHANGE_OF(eden), CHANGE_OF(from));
    LOG(LOG_GC_HEAP, "GC(%u) %s: " CHANGE, pause->number, collector->old_name, CHANGE_OF(old));
    LOG(LOG_GC_METASPACE, "GC(%u) Metaspace: %zuK->%zuK(%zuK)", pause->number, before->metaspace_used / KB,
        after.metaspace_used / KB, metaspace_committed() / KB);
    LOG(LOG_GC, "GC(%u) Pause %s (%s) %zuM->%zuM(%zuM) %.3fms", pause->number,
        pause->kind == PAUSE_FULL ? "Full" : "Young", cause_names[pause->cause],
        (before->young.used + before->old.used) / MB, heap_used() / MB, heap_capacity() / MB,
        milliseconds(nanoseconds));
}

static void log_generation(const char *name, Usage usage) {
    log_line(LOG_GC_HEAP_EXIT, " %-20s total %zuK, used %zuK", name, usage.capacity / KB, usage.used / KB);
}

static void log_space(const char *name, const Space *space) {
    size_t capacity = space_capacity(space);
    log_line(LOG_GC_HEAP_EXIT, "  %s space %zuK, %3zu%% used [%#018zx, %#018zx, %#018zx)", name, capacity / KB,
             space_used(space) * 100 / capacity, (uintptr_t)space->start, (uintptr_t)space->top,
             (uintptr_t)space->start + capacity);
}

void heap_log_exit(void) {
    if (!log_is_enabled(LOG_GC_HEAP_EXIT)) return;
    HeapUsage usage = heap_usage();
    log_line(LOG_GC_HEAP_EXIT, "Heap");
    log_generation("def new generation", usage.young);
    log_space("eden", eden_space());
    log_space("from", generations.from);
    log_space("to  ", generations.to);
    log_generation("tenured generation", usage.old);
    log_space(" the", old_space());
    log_line(LOG_GC_HEAP_EXIT, " Metaspace       used %zuK, committed %zuK, reserved %zuK", usage.metaspace_used / KB,
             metaspace_committed() / KB, metaspace_reserved() / KB);
}
