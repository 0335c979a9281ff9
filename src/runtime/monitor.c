#include "runtime/monitor.h"

#include "model/agents.h"
#include "os/clock.h"
#include "os/machine.h"
#include "runtime/exceptions.h"
#include "runtime/java_thread.h"
#include "runtime/monitor_table.h"
#include "thread/safepoint.h"

// Spinning. Its unit is one pause of the processor, some tens of nanoseconds.

enum { MIN_SPINS = 64, MAX_SPINS = 1024, MAX_BACKOFF = 64 };

typedef struct Spin {
    uint32_t left, backoff;
} Spin;

static Spin spin_begin(uint32_t earned) { return (Spin){os_processor_count() > 1 ? MIN_SPINS + earned : 0, 1}; }

// Waits longer each time, so that the owner can keep the lock's cache line. Returns false when it is time to sleep.
static bool spin_again(const Thread *thread, Spin *spin) {
    if (spin->left < spin->backoff || thread_must_stop(thread)) return false;
    spin->left -= spin->backoff;
    for (uint32_t count = 0; count < spin->backoff; count++) __builtin_ia32_pause();
    spin->backoff = MINIMUM(2 * spin->backoff, MAX_BACKOFF);
    return true;
}

// A race only loses an adjustment.
static bool spin_record(uint16_t *earned, bool succeeded) {
    uint16_t before = LOAD_RELAXED(earned);
    uint16_t after = succeeded ? MINIMUM(before + MIN_SPINS, MAX_SPINS) : before / 2;
    if (after != before) STORE_RELAXED(earned, after);
    return succeeded;
}

// The wait set.

typedef enum WaiterState { WAITER_WAITING, WAITER_NOTIFIED, WAITER_GAVE_UP } WaiterState;

// It lies on the waiting thread's native stack. The monitor's lock guards all but `state`.
struct Waiter {
    Thread *thread;
    uint32_t state;      // WaiterState. One compare-and-set decides between a notification and a timeout or interrupt.
    WaiterQueue *queue;  // NULL once it is in none.
    Waiter *previous, *next;
};

static void queue_append(WaiterQueue *queue, Waiter *waiter) {
    Waiter *first = queue->first;
    waiter->queue = queue;
    waiter->next = first ? first : waiter;
    waiter->previous = first ? first->previous : waiter;
    waiter->previous->next = waiter->next->previous = waiter;
    if (!first) queue->first = waiter;
}

static Waiter *queue_remove(Waiter *waiter) {
    waiter->previous->next = waiter->next;
    waiter->next->previous = waiter->previous;
    if (waiter->queue->first == waiter) waiter->queue->first = waiter->next == waiter ? NULL : waiter->next;
    waiter->queue = NULL;
    return waiter;
}

static bool waiter_settle(Waiter *waiter, WaiterState state) {
    uint32_t expected = WAITER_WAITING;
    return COMPARE_AND_SET(&waiter->state, &expected, state);
}

// Inflated locks.

static void pin(Monitor *monitor) { __atomic_add_fetch(&monitor->pins, 1, __ATOMIC_RELAXED); }
static void unpin(Monitor *monitor) { __atomic_sub_fetch(&monitor->pins, 1, __ATOMIC_RELAXED); }

static bool spin_for_lock(const Thread *thread, Monitor *monitor, uint32_t held_state) {
    Spin spin = spin_begin(LOAD_RELAXED(&monitor->lock_spins));
    do {
        uint32_t state = LOAD_RELAXED(&monitor->lock.state);
        if (state == MUTEX_FREE && COMPARE_AND_SET(&monitor->lock.state, &state, held_state))
            return spin_record(&monitor->lock_spins, true);
    } while (spin_again(thread, &spin));
    return spin_record(&monitor->lock_spins, false);
}

static void release(Monitor *monitor) {
    Thread *successor = monitor->notified.first ? queue_remove(monitor->notified.first)->thread : NULL;
    if (successor) __atomic_add_fetch(&successor->wait_signal, 1, __ATOMIC_SEQ_CST);
    bool needs_waking = successor && thread_may_be_asleep(successor);
    mutex_unlock(&monitor->lock);
    // By now it may have woken by itself and ended, but waking an address reads nothing there.
    if (needs_waking) os_futex_wake_one(&successor->wait_signal);
}

// While a woken thread spins, the lock does not say that it is contended, so releases wake no others. That thread
// answers for them: it marks the lock contended when it takes it, or sleeps again.
static void sleep_for_lock(Thread *thread, Monitor *monitor) {
    thread_leave_running(thread, THREAD_BLOCKED);
    while (__atomic_exchange_n(&monitor->lock.state, MUTEX_CONTENDED, __ATOMIC_ACQUIRE) != MUTEX_FREE) {
        os_futex_wait(&monitor->lock.state, MUTEX_CONTENDED, -1);
        if (spin_for_lock(thread, monitor, MUTEX_CONTENDED)) break;
    }
    thread_enter_running(thread);
}

static void acquire(Thread *thread, Monitor *monitor) {
    if (spin_for_lock(thread, monitor, MUTEX_HELD)) return;

    pin(monitor);
    thread->blocked_on = monitor->object;
    java_thread_set_status(thread, STATUS_BLOCKED);
    sleep_for_lock(thread, monitor);
    // A suspended thread must not keep others out.
    while (UNLIKELY(thread_is_suspended(thread)) && !thread->critical_depth) {
        release(monitor);
        safepoint_await_resumption(thread);
        sleep_for_lock(thread, monitor);
    }
    java_thread_set_status(thread, STATUS_RUNNABLE);
    thread->blocked_on = NULL;
    unpin(monitor);
}

// Entering and exiting.

static bool is_on_lock_stack(const Thread *thread, const Object *object) {
    for (Object **entry = thread->locks.top; entry != thread->locks.base;)
        if (*--entry == object) return true;
    return false;
}

static bool owns(const Thread *thread, const Monitor *monitor) {
    return LOAD_RELAXED(&monitor->jni_owner) == thread || is_on_lock_stack(thread, monitor->object);
}

static Monitor *enter_inflated(Thread *thread, Object *object) {
    Monitor *monitor = monitor_inflate(object);
    if (!mutex_try_lock(&monitor->lock) && !owns(thread, monitor)) acquire(thread, monitor);
    return monitor;
}

static bool spin_for_mark(Thread *thread, Object *object) {
    if (is_inflated(object) || is_on_lock_stack(thread, object)) return false;
    Spin spin = spin_begin(0);
    do {
        if (!(LOAD_RELAXED(&object->mark) & MARK_LOCK_MASK) && monitor_try_enter(thread, object)) return true;
    } while (!is_inflated(object) && spin_again(thread, &spin));
    return false;
}

static COLD void enter_telling_agents(Thread *thread, Object *object) {
    Monitor *monitor = monitor_inflate(object);
    bool is_contended = !mutex_try_lock(&monitor->lock) && !owns(thread, monitor);
    if (is_contended) {
        pin(monitor);
        thread->blocked_on = object;
        TELL_AGENTS(monitor, thread, MONITOR_CONTENDED, object, 0);
        thread->blocked_on = NULL;
        acquire(thread, monitor);
        unpin(monitor);
    }
    lock_stack_push(&thread->locks, monitor->object);
    if (is_contended) TELL_AGENTS(monitor, thread, MONITOR_ENTERED, monitor->object, 0);
}

void monitor_enter_slow(Thread *thread, Object *object) {
    if (lock_stack_is_full(&thread->locks)) lock_stack_grow(&thread->locks);
    if (!is_locked_just_below(thread->locks.top, object)) {
        if (spin_for_mark(thread, object)) return;
        if (UNLIKELY(agent_hooks.monitor)) {
            enter_telling_agents(thread, object);
            return;
        }
        object = enter_inflated(thread, object)->object;
    }
    lock_stack_push(&thread->locks, object);
}

void monitor_enter_beneath(Thread *thread, Object *object, uint32_t younger) {
    monitor_enter(thread, object);
    lock_stack_sink(&thread->locks, younger);

    // The new entry may have moved two of another object's out of each other's reach.
    Object **added = thread->locks.top - 1 - younger;
    for (uint32_t above = 1; above <= MINIMUM(younger, LOCK_REACH); above++)
        if (is_locked_just_below(added, added[above])) monitor_inflate(added[above]);
}

void monitor_exit_entry(Thread *thread, Object **entry) {
    Object *object = *entry;
    for (Object **last = --thread->locks.top; entry != last; entry++) entry[0] = entry[1];
    if (is_on_lock_stack(thread, object)) return;

    uint32_t mark = LOAD_ACQUIRE(&object->mark);
    while ((mark & MARK_LOCK_MASK) == MARK_LOCKED)
        if (COMPARE_AND_SET(&object->mark, &mark, mark - MARK_LOCKED)) return;
    Monitor *monitor = monitor_of(object);
    if (!monitor->jni_count) release(monitor);
}

bool monitor_exit(Thread *thread, Object *object, uint32_t frame_locks) {
    for (Object **entry = thread->locks.top; frame_locks--;) {
        if (*--entry != object) continue;
        monitor_exit_entry(thread, entry);
        return true;
    }
    return false;
}

bool monitor_is_held(Thread *thread, Object *object) {
    return is_inflated(object) ? owns(thread, monitor_of(object)) : is_on_lock_stack(thread, object);
}

Thread *monitor_owner(Object *object) {
    if (is_inflated(object) && LOAD_RELAXED(&monitor_of(object)->lock.state) == MUTEX_FREE) return NULL;
    // A waiting thread keeps its entries on the lock stack.
    FOR_EACH_THREAD(thread) {
        if (thread->waiting_on != object && monitor_is_held(thread, object)) return thread;
    }
    return NULL;
}

static bool throw_not_owner(Thread *thread) {
    return throw_new(thread, ILLEGAL_MONITOR_STATE_EXCEPTION, "current thread is not owner");
}

// JNI.

void monitor_enter_jni(Thread *thread, Object *object) {
    Monitor *monitor = enter_inflated(thread, object);
    STORE_RELAXED(&monitor->jni_owner, thread);
    monitor->jni_count++;
    thread->jni_lock_count++;
}

static void exit_jni(Thread *thread, Monitor *monitor) {
    thread->jni_lock_count--;
    if (--monitor->jni_count) return;
    STORE_RELAXED(&monitor->jni_owner, NULL);
    if (!is_on_lock_stack(thread, monitor->object)) release(monitor);
}

bool monitor_exit_jni(Thread *thread, Object *object) {
    if (!is_inflated(object) || LOAD_RELAXED(&monitor_of(object)->jni_owner) != thread) return throw_not_owner(thread);
    exit_jni(thread, monitor_of(object));
    return true;
}

void monitor_release_jni_locks(Thread *thread) {
    while (thread->jni_lock_count) exit_jni(thread, monitor_find_jni_owned(thread));
}

// Waiting and notifying.

// Threads that hand work back and forth answer sooner than a sleep and a wake-up take.
static bool spin_for_signal(Thread *thread, Monitor *monitor, uint32_t signal) {
    Spin spin = spin_begin(LOAD_RELAXED(&monitor->wait_spins));
    while (LOAD_RELAXED(&thread->wait_signal) == signal && spin_again(thread, &spin)) continue;
    return spin_record(&monitor->wait_spins, LOAD_RELAXED(&thread->wait_signal) != signal);
}

static void await_notification(Thread *thread, Monitor *monitor, Waiter *waiter, int64_t milliseconds) {
    bool is_timed = milliseconds && milliseconds < INT64_MAX / 2 / NANOSECONDS_PER_MILLISECOND;
    int64_t deadline = is_timed ? os_monotonic_nanoseconds() + milliseconds * NANOSECONDS_PER_MILLISECOND : 0;
    for (;;) {
        uint32_t signal = LOAD_ACQUIRE(&thread->wait_signal);
        if (LOAD_ACQUIRE(&waiter->state) != WAITER_WAITING) return;
        int64_t timeout = is_timed ? deadline - os_monotonic_nanoseconds() : -1;
        if (java_thread_is_interrupted(thread) || (is_timed && timeout <= 0)) {
            waiter_settle(waiter, WAITER_GAVE_UP);
            return;
        }
        if (spin_for_signal(thread, monitor, signal)) continue;
        thread_leave_running(thread, THREAD_BLOCKED);
        os_futex_wait(&thread->wait_signal, signal, timeout);
        thread_enter_running(thread);
    }
}

static bool throw_if_interrupted(Thread *thread) {
    return !java_thread_take_interrupt(thread) || throw_without_message(thread, INTERRUPTED_EXCEPTION);
}

bool monitor_wait(Thread *thread, Object *object, int64_t milliseconds) {
    if (milliseconds < 0) return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "timeout value is negative");
    if (!monitor_is_held(thread, object)) return throw_not_owner(thread);
    if (!throw_if_interrupted(thread)) return false;

    Monitor *monitor = monitor_inflate(object);
    TELL_AGENTS(monitor, thread, MONITOR_WAIT, object, milliseconds);
    Waiter waiter = {.thread = thread};
    uint32_t jni_count = monitor->jni_count;
    monitor->jni_count = 0;
    STORE_RELAXED(&monitor->jni_owner, NULL);
    queue_append(&monitor->waiting, &waiter);
    pin(monitor);
    thread->waiting_on = monitor->object;
    java_thread_set_status(thread, milliseconds ? STATUS_WAITING_TIMED : STATUS_WAITING);
    release(monitor);

    await_notification(thread, monitor, &waiter, milliseconds);

    acquire(thread, monitor);
    java_thread_set_status(thread, STATUS_RUNNABLE);
    thread->waiting_on = NULL;
    unpin(monitor);
    if (waiter.queue) queue_remove(&waiter);
    monitor->jni_count = jni_count;
    STORE_RELAXED(&monitor->jni_owner, jni_count ? thread : NULL);
    TELL_AGENTS(monitor, thread, MONITOR_WAITED, monitor->object,
                waiter.state != WAITER_NOTIFIED && !java_thread_is_interrupted(thread));

    // A notified thread keeps any interrupt for later, or the notification would be lost (JLS 17.2.4).
    return waiter.state == WAITER_NOTIFIED || throw_if_interrupted(thread);
}

bool monitor_notify(Thread *thread, Object *object, bool all) {
    if (!monitor_is_held(thread, object)) return throw_not_owner(thread);
    if (!is_inflated(object)) return true;

    Monitor *monitor = monitor_of(object);
    while (monitor->waiting.first) {
        Waiter *waiter = queue_remove(monitor->waiting.first);
        if (!waiter_settle(waiter, WAITER_NOTIFIED)) continue;
        queue_append(&monitor->notified, waiter);
        // It sleeps on, but what it now waits for is the lock. It cannot become runnable while this thread has that.
        Object *java_thread = waiter->thread->java_thread;
        if (java_thread)
            STORE_RELAXED(&PRIMITIVE_FIELD(uint32_t, java_thread, OFFSET_OF(thread, status)), STATUS_BLOCKED);
        if (!all) break;
    }
    return true;
}
