// The lock is the thread list's, which stopping the world needs anyway. Nobody holds it while waiting for a critical
// region: that may last, and threads must still be able to start and end, and the VM to be inspected or to exit.
//
// A thread counts itself into a critical region and then reads `collectors`; a collector counts itself there and then
// reads `critical_threads`. So one of them sees the other. A thread that has given way enters under the lock once one
// collector has had its turn, so neither side can starve the other.
#include "heap/collection.h"

#include "heap/collector.h"
#include "heap/tlab.h"
#include "thread/safepoint.h"

static uint32_t critical_threads;  // A futex word.
static uint32_t collectors;        // The threads that have the lock or want it.
static uint32_t turns;             // A futex word, which counts those that have had it.
static uint32_t turn_watchers;

static uint32_t load(const uint32_t *count) { return __atomic_load_n(count, __ATOMIC_SEQ_CST); }
static uint32_t add(uint32_t *count, int step) { return __atomic_add_fetch(count, (uint32_t)step, __ATOMIC_SEQ_CST); }

// May return early.
static void await_change(Thread *thread, uint32_t *count, uint32_t seen) {
    bool is_running = thread && thread->state == THREAD_RUNNING;
    if (is_running) thread_leave_running(thread, THREAD_BLOCKED);
    os_futex_wait(count, seen, -1);
    if (is_running) thread_enter_running(thread);
}

static void count_out_of_critical(void) {
    if (!add(&critical_threads, -1) && load(&collectors)) os_futex_wake_all(&critical_threads);
}

void heap_enter_critical(Thread *thread) {
    if (thread->critical_depth++) return;
    uint32_t turn = load(&turns);
    add(&critical_threads, 1);
    if (LIKELY(!load(&collectors))) return;

    count_out_of_critical();
    add(&turn_watchers, 1);
    while (load(&turns) == turn) await_change(thread, &turns, turn);
    add(&turn_watchers, -1);
    thread_list_lock(thread);
    add(&critical_threads, 1);
    thread_list_unlock();
}

void heap_leave_critical(Thread *thread) {
    if (thread->critical_depth && --thread->critical_depth == 0) count_out_of_critical();
}

bool critical_region_is_open(void) { return load(&critical_threads); }

bool collection_lock(Thread *thread) {
    if (thread && thread->critical_depth) return false;
    add(&collectors, 1);
    for (;;) {
        thread_list_lock(thread);
        uint32_t count = load(&critical_threads);
        if (!count) return true;
        thread_list_unlock();
        await_change(thread, &critical_threads, count);
    }
}

void collection_unlock(void) {
    add(&collectors, -1);
    add(&turns, 1);
    thread_list_unlock();
    if (load(&turn_watchers)) os_futex_wake_all(&turns);
}

typedef struct Operation {
    void (*collect)(void *context);
    void *context;
} Operation;

static void run_stopped(void *context) {
    const Operation *operation = context;
    tlabs_retire_all();
    if (heap_hooks.reclaim_monitors) heap_hooks.reclaim_monitors();
    operation->collect(operation->context);
}

void collection_run(Thread *thread, void (*collect)(void *context), void *context) {
    stop_the_world(thread, run_stopped, &(Operation){collect, context});
}

static void collect_full(void *context) {
    CollectionCause cause = *(CollectionCause *)context;
    collector->collect_full(cause, cause == CAUSE_METADATA_EXHAUSTED);
}

void heap_collect(Thread *thread, CollectionCause cause) {
    if (collector->collect_concurrently && collector->collect_concurrently(thread, cause)) return;
    if (!collection_lock(thread)) return;
    collection_run(thread, collect_full, &cause);
    collection_unlock();
}
