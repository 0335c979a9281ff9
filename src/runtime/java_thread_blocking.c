// java_thread_blocking.c: status, interruption, sleeping and parking.
#include <sched.h>

#include "os/clock.h"
#include "runtime/exceptions.h"
#include "runtime/java_thread.h"
#include "thread/safepoint.h"

enum { STATUS_BIT_WAITING = 0x080, STATUS_BIT_BLOCKED = 0x400 };

// Values of Thread.park_permit.
enum { NO_PERMIT, PERMIT, PARKED };

enum { NO_TIMEOUT = -1 };

bool time_thread_contention;

static struct WaitStatistics *statistics_for(Thread *thread, ThreadStatus status) {
    return status & STATUS_BIT_BLOCKED ? &thread->blocking : status & STATUS_BIT_WAITING ? &thread->waiting : NULL;
}

void java_thread_set_status(Thread *thread, ThreadStatus status) {
    if (!thread->java_thread) return;
    struct WaitStatistics *ended = statistics_for(thread, java_thread_status(thread->java_thread));
    struct WaitStatistics *begun = statistics_for(thread, status);
    if (ended && ended->since) {
        ended->nanoseconds += os_monotonic_nanoseconds() - ended->since;
        ended->since = 0;
    }
    if (begun) {
        begun->count++;
        if (LOAD_RELAXED(&time_thread_contention)) begun->since = os_monotonic_nanoseconds();
    }
    STORE_RELEASE(&PRIMITIVE_FIELD(uint32_t, thread->java_thread, OFFSET_OF(thread, status)), status);
}

// Interrupting and unparking are too frequent for the thread list's lock. One of these keeps a Thread from ending
// instead. The futex is woken after the lock is released, which does no harm even if the Thread is gone by then.
static Mutex *lock_of(const Thread *target) {
    static struct { _Alignas(64) Mutex mutex; } locks[16];
    return &locks[((uintptr_t)target * UINT64_C(0x9e3779b97f4a7c15) >> 32) % COUNT_OF(locks)].mutex;
}

void java_thread_link(Object *java_thread, Thread *target) {
    MUTEX_SCOPE(lock_of(thread_for(java_thread)));
    STORE_RELEASE(&PRIMITIVE_FIELD(Thread *, java_thread, OFFSET_OF(thread, eetop)), target);
}

// Returns with the target's lock held, or NULL if it is not alive.
static Thread *lock_target(const Object *java_thread) {
    Thread *target = thread_for(java_thread);
    if (!target) return NULL;
    mutex_lock(lock_of(target));
    if (thread_for(java_thread) == target) return target;
    mutex_unlock(lock_of(target));
    return NULL;
}

void java_thread_unpark(const Object *java_thread) {
    Thread *target = lock_target(java_thread);
    if (!target) return;
    bool was_parked = __atomic_exchange_n(&target->park_permit, PERMIT, __ATOMIC_SEQ_CST) == PARKED;
    mutex_unlock(lock_of(target));
    if (was_parked) os_futex_wake_one(&target->park_permit);
}

void java_thread_interrupt(const Object *java_thread) {
    Thread *target = lock_target(java_thread);
    if (!target) return;
    __atomic_add_fetch(&target->sleep_signal, 1, __ATOMIC_SEQ_CST);
    __atomic_add_fetch(&target->wait_signal, 1, __ATOMIC_SEQ_CST);
    bool may_sleep = thread_may_be_asleep(target) && LOAD_RELAXED(&target->park_permit) != PARKED;
    mutex_unlock(lock_of(target));
    if (may_sleep) {
        os_futex_wake_one(&target->sleep_signal);
        os_futex_wake_one(&target->wait_signal);
    }
    java_thread_unpark(java_thread);
}

void java_thread_raise_interrupt(Object *java_thread) {
    STORE_RELEASE(&PRIMITIVE_FIELD(bool, java_thread, OFFSET_OF(thread, interrupted)), true);
    java_thread_interrupt(java_thread);
}

static bool *interrupt_flag(const Thread *thread) {
    return &PRIMITIVE_FIELD(bool, thread->java_thread, OFFSET_OF(thread, interrupted));
}

bool java_thread_is_interrupted(const Thread *thread) {
    return thread->java_thread && LOAD_ACQUIRE(interrupt_flag(thread));
}

bool java_thread_take_interrupt(Thread *thread) {
    return java_thread_is_interrupted(thread) && __atomic_exchange_n(interrupt_flag(thread), false, __ATOMIC_SEQ_CST);
}

static void block_on(Thread *thread, uint32_t *word, uint32_t expected, int64_t nanoseconds) {
    thread_leave_running(thread, THREAD_BLOCKED);
    os_futex_wait(word, expected, nanoseconds);
    thread_enter_running(thread);
}

static int64_t saturated_nanoseconds(int64_t milliseconds) {
    return MINIMUM(milliseconds, INT64_MAX / NANOSECONDS_PER_MILLISECOND) * NANOSECONDS_PER_MILLISECOND;
}

// Returns false if the thread was interrupted.
static bool sleep_for(Thread *thread, int64_t nanoseconds) {
    for (int64_t start = os_monotonic_nanoseconds(), elapsed = 0;; elapsed = os_monotonic_nanoseconds() - start) {
        uint32_t signal = LOAD_ACQUIRE(&thread->sleep_signal);
        if (java_thread_take_interrupt(thread)) return false;
        if (elapsed >= nanoseconds) return true;
        block_on(thread, &thread->sleep_signal, signal, nanoseconds - elapsed);
    }
}

bool java_thread_sleep(Thread *thread, int64_t milliseconds) {
    if (milliseconds < 0) return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "timeout value is negative");
    if (milliseconds == 0) sched_yield();

    java_thread_set_status(thread, STATUS_SLEEPING);
    bool slept = sleep_for(thread, saturated_nanoseconds(milliseconds));
    java_thread_set_status(thread, STATUS_RUNNABLE);
    if (slept) return true;
    // Thread.stop interrupts too, and its exception comes first.
    return safepoint_poll_java(thread) && throw_new(thread, INTERRUPTED_EXCEPTION, "sleep interrupted");
}

void java_thread_park(Thread *thread, bool is_absolute, int64_t time) {
    if (__atomic_exchange_n(&thread->park_permit, NO_PERMIT, __ATOMIC_SEQ_CST) == PERMIT) return;
    if (time < 0 || java_thread_is_interrupted(thread)) return;

    int64_t timeout = time ? time : NO_TIMEOUT;
    if (is_absolute && (timeout = saturated_nanoseconds(time) - os_wall_clock_nanoseconds()) <= 0) return;

    uint32_t expected = NO_PERMIT;
    if (COMPARE_AND_SET(&thread->park_permit, &expected, PARKED)) {
        java_thread_set_status(thread, timeout == NO_TIMEOUT ? STATUS_PARKED : STATUS_PARKED_TIMED);
        block_on(thread, &thread->park_permit, PARKED, timeout);
        thread_obey_suspension(thread);
        java_thread_set_status(thread, STATUS_RUNNABLE);
    }
    __atomic_exchange_n(&thread->park_permit, NO_PERMIT, __ATOMIC_SEQ_CST);
}
