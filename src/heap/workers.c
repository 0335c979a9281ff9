#include "heap/workers.h"

#include "base/options.h"
#include "os/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HELPER_STACK_SIZE (256 * KB)

// Tracing this much takes a few times as long as waking a thread.
#define BYTES_PER_WORKER (256 * KB)

static Gang pause_gang = {.name = "GC Thread"};

// Returns a part of the job, or 0 if none is left.
static int take_part(Gang *gang) {
    int part = LOAD_RELAXED(&gang->untaken);
    while (part && !COMPARE_AND_SET(&gang->untaken, &part, part - 1)) continue;
    return part;
}

static void do_parts(Gang *gang) {
    for (int part; (part = take_part(gang));) {
        gang->task(part, gang->context);
        if (!__atomic_sub_fetch(&gang->unfinished, 1, __ATOMIC_SEQ_CST)) beacon_flash_all(&gang->finished);
    }
}

static void *help(void *argument) {
    Gang *gang = argument;
    char name[32];
    snprintf(name, sizeof name, "%s#%d", gang->name, __atomic_fetch_add(&gang->named_count, 1, __ATOMIC_RELAXED));
    os_set_thread_name(name);
    for (;;) {
        uint32_t seen = beacon_read(&gang->posted);
        do_parts(gang);
        beacon_await(&gang->posted, seen);
    }
    return NULL;
}

void gang_run(Gang *gang, int count, WorkerTask task, void *context) {
    if (count == 1) {
        task(0, context);
        return;
    }
    gang->task = task;
    gang->context = context;
    STORE_RELAXED(&gang->unfinished, count - 1);
    STORE_RELEASE(&gang->untaken, count - 1);
    beacon_flash(&gang->posted, (uint32_t)count - 1);
    while (gang->helper_count < count - 1 && os_start_thread(help, gang, HELPER_STACK_SIZE)) gang->helper_count++;

    task(0, context);
    do_parts(gang);
    for (uint32_t seen; seen = beacon_read(&gang->finished), LOAD_ACQUIRE(&gang->unfinished);)
        beacon_await(&gang->finished, seen);
}

void workers_run(int count, WorkerTask task, void *context) { gang_run(&pause_gang, count, task, context); }

int workers_for(size_t bytes) {
    size_t most = (size_t)options.parallel_gc_threads;
    return (int)(options.use_dynamic_number_of_gc_threads ? MINIMUM(MAXIMUM(bytes / BYTES_PER_WORKER, 1), most) : most);
}

void *workers_allocate(int count, size_t size) {
    size = align_up((size_t)count * size, _Alignof(Beacon));
    void *records = aligned_alloc(_Alignof(Beacon), size);
    if (!records) FATAL("no memory for %d workers", count);
    return memset(records, 0, size);
}
