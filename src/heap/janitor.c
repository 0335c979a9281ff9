#include "heap/janitor.h"

#include "base/options.h"
#include "heap/collection.h"
#include "heap/pause.h"
#include "os/mutex.h"
#include "os/thread.h"
#include "os/virtual_memory.h"

#include <malloc.h>

#define JANITOR_STACK_SIZE MB  // It may unload classes.
#define SMALLEST_POPULATION (128 * KB)

// A process is idle while it uses less than this part of one processor.
enum { IDLE_FRACTION = 50 };

// The least wait, for each byte in the heap. A full collection takes less than a tenth of that.
enum { NANOSECONDS_PER_BYTE = 10 };

static struct {
    Mutex lock;
    Condition has_work;
    bool is_started;
    char *start, *end;  // What is to be populated.
    bool is_watching;
    int64_t quiet_since, busy_time;  // When the process last was not idle, and its processor time then.
} janitor;

static int64_t processor_time(void) {
    ProcessTimes times = os_process_times();
    return times.user + times.system;
}

static int64_t idle_delay(void) {
    return MAXIMUM(options.idle_collection_delay * NANOSECONDS_PER_MILLISECOND,
                   (int64_t)heap_used() * NANOSECONDS_PER_BYTE);
}

// Returns how long until it is worth looking again, or 0 if the process is idle.
static int64_t time_until_idle(void) {
    int64_t now = os_monotonic_nanoseconds(), busy_time = processor_time(), delay = idle_delay();
    if (busy_time - janitor.busy_time > delay / IDLE_FRACTION) {
        janitor.quiet_since = now;
        janitor.busy_time = busy_time;
    }
    return MINIMUM(MAXIMUM(janitor.quiet_since + delay - now, 0), delay / 4);
}

static void populate(void) {
    char *start = janitor.start, *end = MINIMUM(janitor.end, start + OS_HUGE_PAGE_SIZE);
    janitor.start = end;
    mutex_unlock(&janitor.lock);
    os_populate(start, (size_t)(end - start));
    mutex_lock(&janitor.lock);
}

// The process may be idle because it is blocked in a critical region, and waiting for that would bar all others.
static void give_memory_back(void) {
    mutex_unlock(&janitor.lock);
    if (!critical_region_is_open()) heap_collect(NULL, CAUSE_IDLE);
    malloc_trim(0);
    mutex_lock(&janitor.lock);
    janitor.is_watching = false;
}

static void *work(UNUSED void *argument) {
    os_set_thread_name("GC Janitor");
    mutex_lock(&janitor.lock);
    for (int64_t wait;;) {
        if (janitor.start < janitor.end)
            populate();
        else if (!janitor.is_watching)
            condition_wait(&janitor.has_work, &janitor.lock);
        else if ((wait = time_until_idle()))
            condition_wait_for(&janitor.has_work, &janitor.lock, wait);
        else
            give_memory_back();
    }
    return NULL;
}

static void wake(void) {
    if (!janitor.is_started) janitor.is_started = os_start_thread(work, NULL, JANITOR_STACK_SIZE);
    condition_signal(&janitor.has_work);
}

void janitor_populate(const char *start, const char *end) {
    if (end - start < (ptrdiff_t)SMALLEST_POPULATION) return;
    MUTEX_SCOPE(&janitor.lock);
    janitor.start = (char *)align_down((uintptr_t)start, OS_PAGE_SIZE);
    janitor.end = (char *)align_down((uintptr_t)end, OS_PAGE_SIZE);
    wake();
}

void janitor_watch_for_idleness(void) {
    MUTEX_SCOPE(&janitor.lock);
    if (janitor.is_watching || !options.idle_collection_delay || options.min_heap_size >= options.max_heap_size) return;
    janitor.is_watching = true;
    janitor.quiet_since = os_monotonic_nanoseconds();
    wake();
}
