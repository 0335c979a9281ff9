// perf.c: jdk.internal.perf.Perf: the library's own counters, and the files in which other VMs publish theirs.
#include <glob.h>
#include <unistd.h>

#include "base/memory.h"
#include "jdk/invocation.h"
#include "jdk/natives.h"
#include "jdk/support.h"
#include "os/clock.h"
#include "os/file.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

enum { MODE_READ_ONLY = 0 };

// A counter lasts as long as the VM, and is private to it.
static bool create_long(Thread *thread, Value *locals, Value *result) {
    if (!ARGUMENT(1).ref) return throw_null_pointer(thread);
    int64_t *counter = checked_malloc(sizeof *counter);
    *counter = WIDE_ARGUMENT(4).j;
    return (result->ref = new_direct_buffer(thread, counter, sizeof *counter));
}

static bool create_byte_array(Thread *thread, Value *locals, Value *result) {
    Object *initial = ARGUMENT(4).ref;
    int32_t capacity = ARGUMENT(5).i;
    if (!ARGUMENT(1).ref || !initial) return throw_null_pointer(thread);
    if (capacity < 0) return throw_without_message(thread, ILLEGAL_ARGUMENT_EXCEPTION);
    char *bytes = checked_calloc((size_t)capacity + 1, 1);
    memcpy(bytes, ARRAY_ELEMENTS(char, initial), (size_t)MINIMUM(array_length(initial), capacity));
    return (result->ref = new_direct_buffer(thread, bytes, capacity + 1));
}

// attach(user, process, mode), where a null user is any, and process 0 is this one.
static bool attach(Thread *thread, Value *locals, Value *result) {
    if (ARGUMENT(3).i != MODE_READ_ONLY)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Unsupported access mode");
    AUTO_FREE char *user = string_to_utf8(ARGUMENT(1).ref);
    int process = ARGUMENT(2).i ? ARGUMENT(2).i : getpid();
    AUTO_FREE char *pattern = checked_format("/tmp/hsperfdata_%s/%d", user ? user : "*", process);

    glob_t matches;
    if (glob(pattern, 0, NULL, &matches) != 0)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Could not map vmid to user Name");
    size_t size;
    const void *contents = os_map_file(matches.gl_pathv[0], &size);
    globfree(&matches);
    if (!contents) return throw_new(thread, IO_EXCEPTION, "Could not map PerfMemory");
    return (result->ref = new_direct_buffer(thread, (void *)contents, (int32_t)MINIMUM(size, INT32_MAX)));
}

static bool detach(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    void *address;
    int32_t size;
    if (direct_buffer_extent(ARGUMENT(1).ref, &address, &size)) os_unmap_file(address, (size_t)size);
    return true;
}

static bool high_resolution_counter(UNUSED Thread *thread, UNUSED Value *locals, Value *result) {
    result->j = os_monotonic_nanoseconds() - vm_start_time;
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
