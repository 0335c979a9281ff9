// java_thread.h: the life of a java.lang.Thread, and the ways in which it blocks.
//
// Invariants:
//  - The object's `eetop` is the address of its Thread exactly while it is alive. It changes under the thread list's
//    lock, and the Thread is freed only after a later safepoint could have passed, so whoever reads it while RUNNING
//    may use it until their next safepoint.
//  - Unless they say otherwise, these functions are called RUNNING, and `thread` is the caller.
#pragma once

#include "model/library.h"
#include "thread/handle.h"

// Values of Thread.threadStatus: JVMTI's state bits.
typedef enum ThreadStatus {
    STATUS_NEW = 0,
    STATUS_TERMINATED = 0x002,
    STATUS_RUNNABLE = 0x005,
    STATUS_SLEEPING = 0x0e1,
    STATUS_WAITING = 0x191,
    STATUS_WAITING_TIMED = 0x1a1,
    STATUS_PARKED = 0x291,
    STATUS_PARKED_TIMED = 0x2a1,
    STATUS_BLOCKED = 0x401,
} ThreadStatus;

// The Thread of a java.lang.Thread; NULL unless it is alive.
static inline Thread *thread_for(const Object *java_thread) {
    return LOAD_ACQUIRE(&PRIMITIVE_FIELD(Thread *, java_thread, OFFSET_OF(thread, eetop)));
}

static inline ThreadStatus java_thread_status(const Object *java_thread) {
    return LOAD_RELAXED(&PRIMITIVE_FIELD(uint32_t, java_thread, OFFSET_OF(thread, status)));
}

// Also counts and times blocking and waiting, for ThreadMXBean. Does nothing for a thread that has no object.
void java_thread_set_status(Thread *thread, ThreadStatus status);

// Makes the calling OS thread a RUNNING Thread that can allocate and run Java, as yet without an object.
// Returns NULL if memory cannot be had.
Thread *java_thread_attach_bare(void);
// Undoes that, for a thread that has no object or has been through java_thread_exit. Frees the Thread.
void java_thread_detach_bare(Thread *thread);

// Initializes ThreadGroup and Thread, and makes the groups "system" and "main" and the first thread's object.
MAY_THROW bool java_thread_create_main(Thread *thread);

// Gives a bare thread its object. A NULL name is numbered; a null group is "main".
MAY_THROW bool java_thread_adopt(Thread *thread, const char *name, Handle group, bool is_daemon);
Object *system_thread_group(void);

// Thread.start0.
MAY_THROW bool java_thread_start(Thread *thread, Handle java_thread);

// Ends the thread as Java sees it: dispatches a pending exception, runs Thread.exit and wakes those who join it.
void java_thread_exit(Thread *thread);

// Waits until every other thread is a daemon.
void java_thread_await_last(Thread *thread);

// Wakes the target from sleep, park and Object.wait, by changing and waking each futex word. The library has already
// set `interrupted`. Never reaches a safepoint.
void java_thread_interrupt(Thread *target);
bool java_thread_is_interrupted(const Thread *thread);
// Clears the flag, and returns what it was.
bool java_thread_take_interrupt(Thread *thread);

MAY_THROW bool java_thread_sleep(Thread *thread, int64_t milliseconds);
// Unsafe.park: `time` is a deadline in milliseconds if absolute; else nanoseconds, with 0 for no limit.
void java_thread_park(Thread *thread, bool is_absolute, int64_t time);
void java_thread_unpark(Thread *target);  // Never reaches a safepoint.

// Of the threads that have an object. Guarded by the thread list's lock.
typedef struct ThreadCounts {
    uint32_t live, daemon, peak;
    uint64_t started;
} ThreadCounts;
extern ThreadCounts thread_counts;
