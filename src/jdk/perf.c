// perf.c: jdk.internal.perf.Perf: the library's own counters, and the files in which other VMs publish theirs.
#include <errno.h>
#include <unistd.h>

#include "base/memory.h"
#include "jdk/natives.h"
#include "jdk/support.h"
#include "os/file.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"
#include "runtime/uptime.h"
#include "service/counters/file.h"
#include "service/counters/table.h"
#include "service/service.h"

enum { MODE_READ_ONLY = 0 };

// The first arguments of either kind of counter: its name, variability and units.
MAY_THROW static bool check_counter(Thread *thread, Value *locals, bool is_text) {
    int32_t variability = ARGUMENT(2).i, units = ARGUMENT(3).i;
    if (!ARGUMENT(1).ref) return throw_null_pointer(thread);
    bool is_valid = variability >= COUNTER_CONSTANT && variability <= COUNTER_VARIABLE && units >= UNITS_NONE &&
                    units <= UNITS_HERTZ && (!is_text || (units == UNITS_TEXT && variability != COUNTER_MONOTONIC));
    return is_valid || throw_without_message(thread, ILLEGAL_ARGUMENT_EXCEPTION);
}

static bool create_long(Thread *thread, Value *locals, Value *result) {
    if (!check_counter(thread, locals, false)) return false;
    AUTO_FREE char *name = string_to_utf8(ARGUMENT(1).ref);
    int64_t *counter = counter_add_number(name, ARGUMENT(3).i, ARGUMENT(2).i, WIDE_ARGUMENT(4).j);
    return (result->ref = new_direct_buffer(thread, counter, sizeof *counter));
}

static bool create_byte_array(Thread *thread, Value *locals, Value *result) {
    if (!check_counter(thread, locals, true)) return false;
    Object *initial = ARGUMENT(4).ref;
    int32_t capacity = ARGUMENT(5).i;
    if (!initial) return throw_null_pointer(thread);
    if (capacity < 0) return throw_without_message(thread, ILLEGAL_ARGUMENT_EXCEPTION);
    AUTO_FREE char *name = string_to_utf8(ARGUMENT(1).ref);
    char *text = counter_add_text(name, ARGUMENT(2).i, ARRAY_ELEMENTS(char, initial), (size_t)array_length(initial),
                                  (size_t)capacity);
    return (result->ref = new_direct_buffer(thread, text, capacity + 1));
}

// attach(user, process, mode), where a null user is any, and process 0 is this one.
static bool attach(Thread *thread, Value *locals, Value *result) {
    if (ARGUMENT(3).i != MODE_READ_ONLY)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Unsupported access mode");
    int process = ARGUMENT(2).i;
    if (process == 0 || process == getpid()) {
        service_publish_counters(thread);
        return (result->ref = new_direct_buffer(thread, (void *)counter_table(), COUNTER_TABLE_SIZE));
    }
    AUTO_FREE char *user = string_to_utf8(ARGUMENT(1).ref);
    size_t size;
    const void *contents = counter_file_map(user, process, &size);
    if (!contents && errno == ESRCH)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Could not map vmid to user Name");
    if (!contents) return throw_new(thread, IO_EXCEPTION, "Could not map PerfMemory");
    return (result->ref = new_direct_buffer(thread, (void *)contents, (int32_t)MINIMUM(size, INT32_MAX)));
}

static bool detach(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    void *address;
    int32_t size;
    if (direct_buffer_extent(ARGUMENT(1).ref, &address, &size) && address != counter_table())
        os_unmap_file(address, (size_t)size);
    return true;
}

static bool high_resolution_counter(UNUSED Thread *thread, UNUSED Value *locals, Value *result) {
    result->j = uptime_nanoseconds();
    return true;
}

static bool high_resolution_frequency(UNUSED Thread *thread, UNUSED Value *locals, Value *result) {
    result->j = NANOSECONDS_PER_SECOND;
    return true;
}

// clang-format off
VM_NATIVES(perf, "jdk/internal/perf/Perf",
    {"registerNatives", NULL, native_does_nothing},
    {"createLong", NULL, create_long},
    {"createByteArray", NULL, create_byte_array},
    {"attach", NULL, attach},
    {"detach", NULL, detach},
    {"highResCounter", NULL, high_resolution_counter},
    {"highResFrequency", NULL, high_resolution_frequency});
// clang-format on
