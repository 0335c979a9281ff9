// java_thread.h: the life of a java.lang.Thread, and the ways in which it blocks.
//
// Invariants:
//  - The object's `eetop` is the address of its Thread exactly while it is alive. It changes under the thread list's
//    lock, so only a holder of that lock may use another thread's.
//  - A thread is alive from Thread.start on, but joins the list only once it runs.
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

// Whether the program can see the thread: it has an object, which is alive and fully made. The caller holds the thread
// list's lock.
static inline bool java_thread_is_visible(const Thread *thread) {
    const Object *java_thread = LOAD_ACQUIRE(&thread->java_thread);
    return java_thread && thread_for(java_thread) && java_thread_status(java_thread) != STATUS_NEW;
}

static inline int64_t java_thread_id(const Object *java_thread) {
    return PRIMITIVE_FIELD(int64_t, java_thread, OFFSET_OF(thread, tid));
}

// In modified UTF-8, which the caller frees. Empty while the object is being constructed. Never reaches a safepoint.
char *java_thread_name(const Object *java_thread);

// The visible thread that has this identifier, or NULL. The caller holds the thread list's lock.
Thread *java_thread_with_id(int64_t identifier);

// Does nothing for a thread that has no object. Counts blocking and waiting, and times them on request.
void java_thread_set_status(Thread *thread, ThreadStatus status);
extern bool time_thread_contention;

// Makes the calling OS thread a RUNNING Thread that can allocate and run Java, as yet without an object.
// Returns NULL if memory cannot be had.
Thread *java_thread_attach_bare(void);
// Undoes that, for a thread that has no object or has been through java_thread_exit. Frees the Thread.
void java_thread_detach_bare(Thread *thread);

// Initializes ThreadGroup and Thread, and makes the groups "system" and "main" and the first thread's object.
MAY_THROW bool java_thread_create_main(Thread *thread);

// Gives a bare thread its object. A NULL name is numbered; a null group is "main".
MAY_THROW bool java_thread_adopt(Thread *thread, const char *name, Handle group, bool is_daemon);
Handle system_thread_group(void);

// Thread.start0.
MAY_THROW bool java_thread_start(Thread *thread, Handle java_thread);

// The same, but the thread runs C code instead of its `run` method.
typedef struct ThreadBody {
    void (*run)(Thread *thread, void *context);
    void *context;
} ThreadBody;
MAY_THROW bool java_thread_start_with(Thread *thread, Handle java_thread, ThreadBody body);

// Waits until the threads that have been started are on the list.
void java_thread_await_starts(Thread *thread);

// The threads that are started while this is on are alive, but get no OS thread until somebody calls the second
// function, from any thread. The boot does this to those that wait for a collection, which a brief run never has.
void java_threads_postpone(bool postpones);
void java_threads_start_postponed(void);

// Ends the thread as Java sees it: dispatches a pending exception, runs Thread.exit and wakes those who join it.
void java_thread_exit(Thread *thread);

// Waits until every other thread is a daemon.
void java_thread_await_last(Thread *thread);

// Wakes the target from sleep, park and Object.wait, by changing and waking each futex word. The library has already
// set `interrupted`. Never reaches a safepoint.
void java_thread_interrupt(const Object *java_thread);
void java_thread_raise_interrupt(Object *java_thread);  // The same, but sets `interrupted` first.
bool java_thread_is_interrupted(const Thread *thread);
// Clears the flag, and returns what it was.
bool java_thread_take_interrupt(Thread *thread);

MAY_THROW bool java_thread_sleep(Thread *thread, int64_t milliseconds);
// Unsafe.park: `time` is a deadline in milliseconds if absolute; else nanoseconds, with 0 for no limit.
void java_thread_park(Thread *thread, bool is_absolute, int64_t time);
void java_thread_unpark(const Object *java_thread);  // Never reaches a safepoint.

// Sets `eetop`, so that no interrupt or unpark is still using the Thread that it held.
void java_thread_link(Object *java_thread, Thread *target);

// Of the threads that have an object. Guarded by the thread list's lock.
typedef struct ThreadCounts {
    uint32_t live, daemon, peak;
    uint64_t started;
    uint64_t bytes_of_ended;  // What the threads that have ended allocated.
} ThreadCounts;
extern ThreadCounts thread_counts;

// Approximate unless the target is the caller or is stopped.
uint64_t thread_allocated_bytes(const Thread *target);
