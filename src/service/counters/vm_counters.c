#include "service/counters/vm_counters.h"

#include "base/options.h"
#include "compiler/code_log.h"
#include "compiler/production.h"
#include "heap/ages.h"
#include "heap/collector.h"
#include "heap/pools.h"
#include "runtime/input_arguments.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/properties.h"
#include "runtime/uptime.h"
#include "service/counters/table.h"
#include "thread/safepoint.h"

#include <stdio.h>

enum { LONGEST_NAME = 96, LONGEST_CONSTANT = 2 * KB, LONGEST_VARIABLE = 160 };

// Every sample sets the same counters in the same order, so a counter is known by its position, and its name is put
// together only the first time. The thread list's lock guards all this.
static VECTOR(void *) values;
static uint32_t position;
static char group[LONGEST_NAME];  // What the next names start with.
static bool is_first = true;

PRINTF_LIKE(1) static void begin_group(const char *format, ...) {
    if (!is_first) return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(group, sizeof group, format, arguments);
    va_end(arguments);
}

static void set_number(const char *name, CounterUnits units, Variability variability, int64_t value) {
    if (is_first) {
        AUTO_FREE char *whole = checked_format("%s%s", group, name);
        VECTOR_PUSH(&values, counter_add_number(whole, units, variability, value));
    }
    STORE_RELAXED((int64_t *)values.items[position++], value);
}

static void constant(const char *name, CounterUnits units, int64_t value) {
    set_number(name, units, COUNTER_CONSTANT, value);
}
static void level(const char *name, int64_t value) { set_number(name, UNITS_NONE, COUNTER_VARIABLE, value); }
static void size(const char *name, size_t bytes) { set_number(name, UNITS_BYTES, COUNTER_VARIABLE, (int64_t)bytes); }
static void events(const char *name, uint64_t count) {
    set_number(name, UNITS_EVENTS, COUNTER_MONOTONIC, (int64_t)count);
}
static void ticks(const char *name, int64_t nanoseconds) {
    set_number(name, UNITS_TICKS, COUNTER_MONOTONIC, nanoseconds);
}

static void constant_text(const char *name, const char *text) {
    if (!is_first) return;
    AUTO_FREE char *whole = checked_format("%s%s", group, name);
    size_t length = text ? MINIMUM(strlen(text), LONGEST_CONSTANT) : 0;
    counter_add_text(whole, COUNTER_CONSTANT, text ? text : "", length, length);
}

static void variable_text(const char *name, const char *text) {
    if (is_first) {
        AUTO_FREE char *whole = checked_format("%s%s", group, name);
        VECTOR_PUSH(&values, counter_add_text(whole, COUNTER_VARIABLE, "", 0, LONGEST_VARIABLE));
    }
    stpncpy(values.items[position++], text, LONGEST_VARIABLE);
}

static void add_properties(void) {
    static const char keys[][32] = {"java.home",
                                    "java.class.path",
                                    "java.library.path",
                                    "java.vm.name",
                                    "java.vm.vendor",
                                    "java.vm.version",
                                    "java.vm.info",
                                    "java.vm.specification.name",
                                    "java.vm.specification.vendor",
                                    "java.vm.specification.version"};
    begin_group("java.property.");
    for (size_t index = 0; index < COUNT_OF(keys); index++) constant_text(keys[index], property_get(keys[index]));
    const char *version = property_get("java.vm.version");
    AUTO_FREE char *release = checked_strndup(version, strcspn(version, "+-"));
    constant_text("java.version", release);
    begin_group("sun.property.");
    constant_text("sun.boot.library.path", property_get("sun.boot.library.path"));
}

static void add_command_line(void) {
    TEXT_SCOPE(arguments);
    input_arguments_print(&arguments);
    begin_group("java.rt.");
    constant_text("vmArgs", text_string(&arguments));
    constant_text("vmFlags", "");
    begin_group("sun.rt.");
    constant_text("javaCommand", property_get("sun.java.command"));
    AUTO_FREE char *capabilities = checked_format("%d%063d", !options.disable_attach_mechanism, 0);
    constant_text("jvmCapabilities", capabilities);
}

static void sample_runtime(void) {
    int64_t now = uptime_nanoseconds(), stopped = (int64_t)safepoint_statistics.total_nanoseconds;
    begin_group("sun.os.hrt.");
    constant("frequency", UNITS_HERTZ, NANOSECONDS_PER_SECOND);
    ticks("ticks", now);
    begin_group("sun.rt.");
    level("vmInitDoneTime", vm_live_time / NANOSECONDS_PER_MILLISECOND);
    ticks("applicationTime", now - stopped);
    events("safepoints", safepoint_statistics.count);
    ticks("safepointTime", stopped);
    ticks("safepointSyncTime", (int64_t)safepoint_statistics.stopping_nanoseconds);
    begin_group("java.threads.");
    events("started", thread_counts.started);
    level("live", thread_counts.live);
    level("livePeak", thread_counts.peak);
    level("daemon", thread_counts.daemon);
}

// Tools add the counters for shared classes to the others. A class from the cache counts like any other.
static void sample_classes(void) {
    begin_group("java.cls.");
    events("loadedClasses", loaded_class_count());
    events("unloadedClasses", unloaded_class_count());
    events("sharedLoadedClasses", 0);
    events("sharedUnloadedClasses", 0);
    begin_group("sun.cls.");
    size("loadedBytes", metaspace_used() + unloaded_class_bytes());
    size("unloadedBytes", unloaded_class_bytes());
    size("sharedLoadedBytes", 0);
    size("sharedUnloadedBytes", 0);
    ticks("time", class_definition_nanoseconds());
}

static int64_t compilation_type(const CompilationTally *tally) {
    enum { NONE, OF_METHOD, OF_LOOP };
    return !tally->count ? NONE : tally->last_is_for_loop ? OF_LOOP : OF_METHOD;
}

static void sample_compiler(void) {
    CodeStatistics statistics = code_statistics();
    begin_group("java.ci.");
    ticks("totalTime", compilation_nanoseconds());
    begin_group("sun.ci.");
    events("totalCompiles", statistics.installed.count);
    events("totalBailouts", statistics.failed.count);
    events("totalInvalidates", statistics.invalidated);
    size("lastSize", statistics.installed.last_bytecode_size);
    level("lastType", compilation_type(&statistics.installed));
    variable_text("lastMethod", statistics.installed.last_method);
    level("lastFailedType", compilation_type(&statistics.failed));
    variable_text("lastFailedMethod", statistics.failed.last_method);
}

// A space that has no limit of its own may grow as far as the heap.
static size_t limit_of(Usage space, const HeapUsage *heap) {
    return space.maximum ? space.maximum : heap->whole.maximum;
}

typedef struct Generation {
    const char *name;
    int count;
    struct {
        const char *name;
        Usage usage;
    } items[3];
} Generation;

static void sample_generation(int number, const Generation *generation, const HeapUsage *heap) {
    static size_t least_capacities[2];
    size_t capacity = 0, limit = 0;
    for (int index = 0; index < generation->count; index++) {
        Usage space = generation->items[index].usage;
        begin_group("sun.gc.generation.%d.space.%d.", number, index);
        constant_text("name", generation->items[index].name);
        size("maxCapacity", limit_of(space, heap));
        size("capacity", space.capacity);
        size("used", space.used);
        capacity += space.capacity;
        limit += limit_of(space, heap);
    }
    if (is_first || capacity < least_capacities[number]) least_capacities[number] = capacity;
    begin_group("sun.gc.generation.%d.", number);
    constant_text("name", generation->name);
    constant("spaces", UNITS_NONE, generation->count);
    size("minCapacity", least_capacities[number]);
    size("maxCapacity", MINIMUM(limit, MAXIMUM(heap->whole.maximum, capacity)));
    size("capacity", capacity);
}

static void sample_spaces(void) {
    HeapUsage heap = heap_usage();
    Usage first = heap.from_index ? heap.to : heap.from, second = heap.from_index ? heap.from : heap.to;
    sample_generation(0, &(Generation){"new", 3, {{"eden", heap.eden}, {"s0", first}, {"s1", second}}}, &heap);
    sample_generation(1, &(Generation){"old", 1, {{"old", heap.old}}}, &heap);
    begin_group("sun.gc.metaspace.");
    size("minCapacity", 0);
    size("maxCapacity", metaspace_reserved());
    size("capacity", metaspace_committed());
    size("used", metaspace_used());

    // There is no such space, but scripts that read jstat's columns expect numbers.
    begin_group("sun.gc.compressedclassspace.");
    size("minCapacity", 0);
    size("maxCapacity", 0);
    size("capacity", 0);
    size("used", 0);
}

static void sample_ages(void) {
    begin_group("sun.gc.policy.");
    constant_text("name", collector->name);
    constant("generations", UNITS_NONE, 2);
    level("maxTenuringThreshold", options.max_tenuring_threshold);
    level("tenuringThreshold", tenuring.threshold);
    size("desiredSurvivorSize", tenuring.desired_bytes);
    begin_group("sun.gc.generation.0.agetable.");
    constant("size", UNITS_NONE, MAX_AGE + 1);
    for (int age = 0; age <= MAX_AGE; age++) {
        begin_group("sun.gc.generation.0.agetable.bytes.%02d", age);
        size("", tenuring.ages.bytes[age]);
    }
}

// Tools number the collectors as PauseKind does.
static void sample_pauses(void) {
    const char *names[] = {[PAUSE_YOUNG] = collector->young_manager,
                           [PAUSE_FULL] = collector->full_manager,
                           [PAUSE_CONCURRENT] = "Concurrent cycle pauses"};
    const PauseRecord *latest = &last_pauses[0];
    for (PauseKind kind = 0; kind < PAUSE_KIND_COUNT; kind++) {
        const PauseRecord *last = &last_pauses[kind];
        begin_group("sun.gc.collector.%d.", kind);
        constant_text("name", names[kind]);
        events("invocations", pause_totals[kind].count);
        ticks("time", pause_totals[kind].nanoseconds);
        ticks("lastEntryTime", last->number ? last->start - vm_start_time : 0);
        ticks("lastExitTime", last->number ? last->end - vm_start_time : 0);
        if (last->end > latest->end) latest = last;
    }
    begin_group("sun.gc.");
    constant_text("cause", "No GC");  // Samples fall between pauses.
    variable_text("lastCause", latest->number ? cause_name(latest->cause) : "No GC");
}

void vm_counters_sample(void) {
    thread_list_lock(NULL);
    position = 0;
    if (is_first) {
        add_command_line();
        add_properties();
    }
    sample_runtime();
    sample_classes();
    sample_compiler();
    sample_spaces();
    sample_ages();
    sample_pauses();
    is_first = false;
    thread_list_unlock();
}
