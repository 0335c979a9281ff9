#include "thread/safepoint.h"

#include "base/log.h"
#include "os/clock.h"

#include <inttypes.h>

// A running thread usually reaches its poll within a microsecond. One that leaves for native code wakes the stopper
// without a fence, and so may fail to; hence the timeout.
enum { SPINS_BEFORE_SLEEPING = 2000, RECHECK_NANOSECONDS = 1000000 };

SafepointStatistics safepoint_statistics;

static bool all_are_stopped;  // Changes under the thread list's lock.

void safepoint_wake_stopper(Thread *thread) { os_futex_wake_one(&thread->state); }

static void wait_for_release(Thread *thread, uint32_t request) {
    uint32_t requests;
    __atomic_store_n(&thread->awaits_release, true, __ATOMIC_SEQ_CST);
    while ((requests = __atomic_load_n(&thread->requests, __ATOMIC_SEQ_CST)) & request)
        os_futex_wait(&thread->requests, requests, -1);
    STORE_RELAXED(&thread->awaits_release, false);
}

void safepoint_block(Thread *thread) {
    do {
        thread_leave_running(thread, THREAD_BLOCKED);
        wait_for_release(thread, REQUEST_STOP);
        __atomic_exchange_n(&thread->state, THREAD_RUNNING, __ATOMIC_SEQ_CST);
    } while (__atomic_load_n(&thread->requests, __ATOMIC_SEQ_CST) & REQUEST_STOP);
}

// A thread in a critical region goes on, since every collection would wait for it.
void safepoint_await_resumption(Thread *thread) {
    safepoint_poll(thread);
    while (UNLIKELY(thread_is_suspended(thread)) && !thread->critical_depth) {
        thread_leave_running(thread, THREAD_BLOCKED);
        wait_for_release(thread, REQUEST_SUSPEND);
        thread_enter_running(thread);
    }
}

bool safepoint_poll_java(Thread *thread) {
    safepoint_await_resumption(thread);
    if (UNLIKELY(LOAD_RELAXED(&thread->requests) & REQUEST_DEFERRED_THROW)) {
        thread_remove_request(thread, REQUEST_DEFERRED_THROW);
        return thread->deferred_throw(thread);
    }
    if (LIKELY(!thread->async_exception)) return true;
    thread->pending_exception = thread->async_exception;
    thread->async_exception = NULL;
    thread_remove_request(thread, REQUEST_ASYNC_EXCEPTION);
    return false;
}

void thread_post_async_exception(Thread *target, Object *exception) {
    target->async_exception = exception;
    thread_add_request(target, REQUEST_ASYNC_EXCEPTION);
}

void thread_defer_throw(Thread *thread, bool (*throw)(Thread *thread)) {
    thread->deferred_throw = throw;
    thread_add_request(thread, REQUEST_DEFERRED_THROW);
}

static void wait_until_stopped(Thread *thread) {
    for (int spins = 0; __atomic_load_n(&thread->state, __ATOMIC_SEQ_CST) == THREAD_RUNNING; spins++)
        if (spins >= SPINS_BEFORE_SLEEPING) os_futex_wait(&thread->state, THREAD_RUNNING, RECHECK_NANOSECONDS);
}

static void release(Thread *thread, uint32_t request) {
    thread_remove_request(thread, request);
    if (__atomic_load_n(&thread->awaits_release, __ATOMIC_SEQ_CST)) os_futex_wake_one(&thread->requests);
}

static void stop_others(Thread *self) {
    FOR_EACH_THREAD(thread) {
        if (thread != self) thread_add_request(thread, REQUEST_STOP);
    }
    FOR_EACH_THREAD(thread) {
        if (thread != self) wait_until_stopped(thread);
    }
    STORE_RELAXED(&all_are_stopped, true);
}

void stop_the_world(Thread *self, void (*operation)(void *context), void *context) {
    thread_list_lock(self);
    if (all_are_stopped) {
        operation(context);
    } else {
        int64_t start = os_monotonic_nanoseconds();
        stop_others(self);
        int64_t stopping = os_monotonic_nanoseconds() - start;
        safepoint_statistics.stopping_nanoseconds += (uint64_t)stopping;
        operation(context);
        STORE_RELAXED(&all_are_stopped, false);
        FOR_EACH_THREAD(thread) {
            if (thread != self && !thread->is_stopped_alone) release(thread, REQUEST_STOP);
        }
        int64_t total = os_monotonic_nanoseconds() - start;
        __atomic_add_fetch(&safepoint_statistics.total_nanoseconds, (uint64_t)total, __ATOMIC_RELAXED);
        safepoint_statistics.count++;
        LOG(LOG_SAFEPOINT, "Reaching safepoint: %" PRId64 " ns, At safepoint: %" PRId64 " ns, Total: %" PRId64 " ns",
            stopping, total - stopping, total);
    }
    thread_list_unlock();
}

static bool is_on_list(const Thread *target) {
    FOR_EACH_THREAD(thread) {
        if (thread == target) return true;
    }
    return false;
}

ThreadHold thread_hold(Thread *self, Thread *target) {
    if (target == self || thread_must_stop(target)) return (ThreadHold){target, false};
    thread_add_request(target, REQUEST_STOP);
    wait_until_stopped(target);
    target->is_stopped_alone = true;
    return (ThreadHold){target, true};
}

void thread_let_go(ThreadHold hold) {
    if (!hold.has_stopped_it) return;
    hold.target->is_stopped_alone = false;
    release(hold.target, REQUEST_STOP);
}

bool stop_thread(Thread *self, Thread *target, void (*operation)(Thread *target, void *context), void *context) {
    thread_list_lock(self);
    bool is_alive = is_on_list(target);
    if (is_alive) {
        ThreadHold hold = thread_hold(self, target);
        operation(target, context);
        thread_let_go(hold);
    }
    thread_list_unlock();
    return is_alive;
}

static void request_suspension(Thread *target, void *context) { thread_add_request(target, REQUEST_SUSPEND); }

void thread_suspend(Thread *self, Thread *target) { stop_thread(self, target, request_suspension, NULL); }
void thread_resume(Thread *target) { release(target, REQUEST_SUSPEND); }

void stop_the_world_forever(Thread *self) {
    thread_list_lock(self);
    stop_others(self);
}

void mutex_lock_blocked(Thread *thread, Mutex *mutex) {
    if (mutex_try_lock(mutex)) return;
    thread_leave_running(thread, THREAD_BLOCKED);
    mutex_lock_contended(mutex);
    thread_enter_running(thread);
}

void condition_wait_blocked(Thread *thread, Condition *condition, Mutex *mutex) {
    thread_leave_running(thread, THREAD_BLOCKED);
    condition_wait(condition, mutex);
    thread_enter_running(thread);
}
