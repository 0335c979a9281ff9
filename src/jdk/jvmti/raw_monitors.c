// raw_monitors.c: the locks that agents make for themselves. Any thread may use them in any phase.
//
// A suspended thread never comes to hold one: it could keep out the thread that is to resume it.
#include "jdk/jvmti/interface.h"
#include "os/clock.h"
#include "runtime/java_thread.h"

enum { RAW_MONITOR_MAGIC = 0x52617721 };

// It lies on the waiting thread's stack.
typedef struct RawWaiter {
    struct RawWaiter *next;
    uint32_t *signal;  // A futex word.
    bool is_notified;
} RawWaiter;

typedef struct RawMonitor {
    uint32_t magic;
    Mutex lock;
    const void *owner;  // The address of its this_thread, which even a thread that is not attached has.

    // Guarded by `lock`.
    uint32_t depth;
    RawWaiter *waiters;
} RawMonitor;

#define RAW_MONITOR(name)                                                                          \
    (jrawMonitorID, RawMonitor *, name,                                                            \
     (call_expect(&call, given_##name && ((RawMonitor *)given_##name)->magic == RAW_MONITOR_MAGIC, \
                  JVMTI_ERROR_INVALID_MONITOR),                                                    \
      (RawMonitor *)given_##name))

static bool is_owner(const RawMonitor *monitor) { return LOAD_RELAXED(&monitor->owner) == &this_thread; }

// NULL if the caller is not attached, or is in a callback that runs with the world stopped.
static Thread *native_thread(void) {
    Thread *thread = current_thread();
    return thread && thread_state(thread) == THREAD_IN_NATIVE ? thread : NULL;
}

static void acquire(RawMonitor *monitor, uint32_t depth) {
    mutex_lock(&monitor->lock);
    for (Thread *thread = native_thread(); thread && thread_is_suspended(thread) && !thread->critical_depth;) {
        mutex_unlock(&monitor->lock);
        thread_return_from_native(thread);
        thread_leave_running(thread, THREAD_IN_NATIVE);
        mutex_lock(&monitor->lock);
    }
    STORE_RELAXED(&monitor->owner, &this_thread);
    monitor->depth = depth;
}

static void release(RawMonitor *monitor) {
    STORE_RELAXED(&monitor->owner, NULL);
    mutex_unlock(&monitor->lock);
}

JVMTI_FUNCTION(CreateRawMonitor, ANY_PHASE, true, NEEDED(const char *, name), NEEDED(jrawMonitorID *, result)) {
    RawMonitor *monitor = checked_calloc(1, sizeof *monitor);
    monitor->magic = RAW_MONITOR_MAGIC;
    *result = (jrawMonitorID)monitor;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(DestroyRawMonitor, ANY_PHASE, true, RAW_MONITOR(monitor)) {
    if (!is_owner(monitor) && !mutex_try_lock(&monitor->lock)) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    STORE_RELAXED(&monitor->magic, 0);
    free(monitor);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(RawMonitorEnter, ANY_PHASE, true, RAW_MONITOR(monitor)) {
    if (is_owner(monitor))
        monitor->depth++;
    else
        acquire(monitor, 1);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(RawMonitorExit, ANY_PHASE, true, RAW_MONITOR(monitor)) {
    if (!is_owner(monitor)) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    if (--monitor->depth == 0) release(monitor);
    return JVMTI_ERROR_NONE;
}

// ---- Waiting ----

static bool take_interrupt(Thread *thread) {
    if (!thread) return false;
    thread_enter_running(thread);
    bool was_interrupted = java_thread_take_interrupt(thread);
    thread_leave_running(thread, THREAD_IN_NATIVE);
    return was_interrupted;
}

// Returns whether the thread was interrupted.
static bool await_notification(Thread *thread, const RawWaiter *waiter, jlong milliseconds) {
    bool is_timed = milliseconds > 0 && milliseconds < INT64_MAX / 2 / NANOSECONDS_PER_MILLISECOND;
    int64_t deadline = is_timed ? os_monotonic_nanoseconds() + milliseconds * NANOSECONDS_PER_MILLISECOND : 0;
    for (;;) {
        uint32_t signal = LOAD_ACQUIRE(waiter->signal);
        int64_t timeout = is_timed ? deadline - os_monotonic_nanoseconds() : -1;
        if (LOAD_ACQUIRE(&waiter->is_notified) || (is_timed && timeout <= 0)) return false;
        if (take_interrupt(thread)) return true;
        os_futex_wait(waiter->signal, signal, timeout);
    }
}

JVMTI_FUNCTION(RawMonitorWait, ANY_PHASE, true, RAW_MONITOR(monitor), ANY(jlong, milliseconds)) {
    if (!is_owner(monitor)) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    Thread *self = native_thread();
    uint32_t own_signal = 0, depth = monitor->depth;
    RawWaiter waiter = {.signal = self ? &self->sleep_signal : &own_signal}, **link = &monitor->waiters;
    while (*link) link = &(*link)->next;
    *link = &waiter;

    release(monitor);
    bool was_interrupted = await_notification(self, &waiter, milliseconds);
    acquire(monitor, depth);

    for (link = &monitor->waiters; *link && *link != &waiter;) link = &(*link)->next;
    if (*link) *link = waiter.next;
    return was_interrupted ? JVMTI_ERROR_INTERRUPT : JVMTI_ERROR_NONE;
}

// A waiter cannot return, and so lasts, while the notifier has the lock.
static jvmtiError notify(RawMonitor *monitor, bool all) {
    if (!is_owner(monitor)) return JVMTI_ERROR_NOT_MONITOR_OWNER;
    for (RawWaiter *waiter; (waiter = monitor->waiters);) {
        monitor->waiters = waiter->next;
        STORE_RELEASE(&waiter->is_notified, true);
        __atomic_add_fetch(waiter->signal, 1, __ATOMIC_SEQ_CST);
        os_futex_wake_one(waiter->signal);
        if (!all) break;
    }
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(RawMonitorNotify, ANY_PHASE, true, RAW_MONITOR(monitor)) { return notify(monitor, false); }
JVMTI_FUNCTION(RawMonitorNotifyAll, ANY_PHASE, true, RAW_MONITOR(monitor)) { return notify(monitor, true); }
