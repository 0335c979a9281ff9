// safepoint.h: moves a thread between states, and stops threads where their roots are known.
//
// There is no VM thread: whoever needs others stopped stops them and does the work, holding the thread list's lock.
//
// Invariants:
//  - A thread with REQUEST_STOP cannot become RUNNING. It stores its state and then reads its requests, while the
//    stopper stores the request and then reads the state, each with a fence between, so one of them sees the other.
//  - A thread that waits for a Mutex while RUNNING holds up safepoints. So a Mutex that is ever held across a safepoint
//    is always taken with mutex_lock_blocked.
#pragma once

#include "os/mutex.h"
#include "thread/thread.h"

static inline ThreadState thread_state(const Thread *thread) { return (ThreadState)LOAD_ACQUIRE(&thread->state); }
static inline bool thread_must_stop(const Thread *thread) { return LOAD_RELAXED(&thread->requests) & REQUEST_STOP; }

// The slow paths of what follows.
void safepoint_block(Thread *thread);
void safepoint_wake_stopper(Thread *thread);

// From RUNNING to IN_NATIVE or BLOCKED. Every Object * held in C is stale from here on.
static inline void thread_leave_running(Thread *thread, ThreadState state) {
    ASSERT(thread->state == THREAD_RUNNING && state != THREAD_RUNNING);
    STORE_RELEASE(&thread->state, state);
    if (UNLIKELY(thread_must_stop(thread))) safepoint_wake_stopper(thread);
}

// Back to RUNNING, after any safepoint in progress.
static inline void thread_enter_running(Thread *thread) {
    ASSERT(thread->state != THREAD_RUNNING);
    __atomic_exchange_n(&thread->state, THREAD_RUNNING, __ATOMIC_SEQ_CST);
    if (UNLIKELY(__atomic_load_n(&thread->requests, __ATOMIC_SEQ_CST) & REQUEST_STOP)) safepoint_block(thread);
}

// For one who has just changed a futex word with a full fence. A thread leaves RUNNING before it waits on a word, so
// one that is still RUNNING will find the change, and needs no system call to wake it.
static inline bool thread_may_be_asleep(const Thread *target) {
    return __atomic_load_n(&target->state, __ATOMIC_SEQ_CST) != THREAD_RUNNING;
}

// Waits while the thread is suspended. It is RUNNING, and holds none of the VM's locks.
void safepoint_await_resumption(Thread *thread);

static inline bool thread_is_suspended(const Thread *thread) {
    return LOAD_RELAXED(&thread->requests) & REQUEST_SUSPEND;
}

static inline void thread_obey_suspension(Thread *thread) {
    if (UNLIKELY(thread_is_suspended(thread))) safepoint_await_resumption(thread);
}

// Back to RUNNING from native code, which a suspended thread does not leave.
static inline void thread_return_from_native(Thread *thread) {
    ASSERT(thread->state != THREAD_RUNNING);
    __atomic_exchange_n(&thread->state, THREAD_RUNNING, __ATOMIC_SEQ_CST);
    if (UNLIKELY(__atomic_load_n(&thread->requests, __ATOMIC_SEQ_CST) & (REQUEST_STOP | REQUEST_SUSPEND)))
        safepoint_await_resumption(thread);
}

// Stops if asked to. For long loops in C.
static inline void safepoint_poll(Thread *thread) {
    if (UNLIKELY(thread_must_stop(thread))) safepoint_block(thread);
}

// The poll of Java code, which also obeys suspension and throws an asynchronous exception.
MAY_THROW bool safepoint_poll_java(Thread *thread);

// Makes a stopped thread, or the calling one, throw `exception` at its next poll in Java code.
void thread_post_async_exception(Thread *target, Object *exception);

// The same for the calling thread, where it cannot make an exception: the poll calls `throw`. Safe in a signal handler.
void thread_defer_throw(Thread *thread, bool (*throw)(Thread *thread));

// A suspended thread waits where it next holds none of the VM's locks: in Java code, or as it leaves native code or
// stops blocking. The target is on the list, and may be the caller.
void thread_suspend(Thread *self, Thread *target);
void thread_resume(Thread *target);

// Runs `operation` on the calling thread with all others stopped. The caller is RUNNING, or NULL if not attached.
// Another thread's safepoint may come first. An operation must not run Java or wait for another thread; it may call
// these functions again.
void stop_the_world(Thread *self, void (*operation)(void *context), void *context);

// The same with only `target` stopped, which may be the caller. Returns false if it is no longer on the list.
bool stop_thread(Thread *self, Thread *target, void (*operation)(Thread *target, void *context), void *context);

// The same in two steps, for a caller that holds the thread list's lock throughout and knows the target to be alive.
typedef struct ThreadHold {
    Thread *target;
    bool has_stopped_it;
} ThreadHold;

ThreadHold thread_hold(Thread *self, Thread *target);
void thread_let_go(ThreadHold hold);

// Stops all other threads for good, as the VM exits.
void stop_the_world_forever(Thread *self);

typedef struct SafepointStatistics {
    uint64_t count, stopping_nanoseconds, total_nanoseconds;
} SafepointStatistics;
extern SafepointStatistics safepoint_statistics;

// These are called RUNNING, count as BLOCKED while they wait, and so may reach a safepoint.
void mutex_lock_blocked(Thread *thread, Mutex *mutex);
void condition_wait_blocked(Thread *thread, Condition *condition, Mutex *mutex);
