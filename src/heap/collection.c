// The lock is the thread list's, which stopping the world needs anyway.
//
// A thread counts itself into a critical region and then reads `collection_waits`; a collector sets that and then reads
// the count. So one of them sees the other.
#include "heap/collection.h"

#include "heap/collector.h"
#include "heap/tlab.h"
#include "thread/safepoint.h"

static uint32_t critical_threads;  // A futex word.
static bool collection_waits;

static void count_out_of_critical(void) {
    if (__atomic_sub_fetch(&critical_threads, 1, __ATOMIC_SEQ_CST) == 0 &&
        __atomic_load_n(&collection_waits, __ATOMIC_SEQ_CST))
        os_futex_wake_one(&critical_threads);
}

void heap_enter_critical(Thread *thread) {
    if (thread->critical_depth++) return;
    __atomic_add_fetch(&critical_threads, 1, __ATOMIC_SEQ_CST);
    if (LIKELY(!__atomic_load_n(&collection_waits, __ATOMIC_SEQ_CST))) return;

    count_out_of_critical();
    thread_list_lock(thread);
    __atomic_add_fetch(&critical_threads, 1, __ATOMIC_SEQ_CST);
    thread_list_unlock();
}

void heap_leave_critical(Thread *thread) {
    if (thread->critical_depth && --thread->critical_depth == 0) count_out_of_critical();
}

bool collection_lock(Thread *thread) {
    if (thread && thread->critical_depth) return false;
    thread_list_lock(thread);
    return true;
}

void collection_unlock(void) { thread_list_unlock(); }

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
    __atomic_store_n(&collection_waits, true, __ATOMIC_SEQ_CST);
    for (uint32_t count; (count = __atomic_load_n(&critical_threads, __ATOMIC_SEQ_CST));)
        os_futex_wait(&critical_threads, count, -1);
    stop_the_world(thread, run_stopped, &(Operation){collect, context});
    STORE_RELEASE(&collection_waits, false);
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
