// monitor.h: locking and waiting (JVMS 2.11.10, JLS 17.1 and 17.2).
//
// A thread owns an object's lock while the object is on its lock stack, once for each time that it has entered.
// Compiled code inlines monitor_try_enter and monitor_try_exit, and calls the slow paths when they fail.
//
// Invariants:
//  - While an object is MARK_LOCKED, each of its entries on the owner's lock stack is within LOCK_REACH of the one
//    before. Contention, waiting, JNI and entering again from further away inflate it.
//  - Entering and waiting may reach a safepoint. Nothing else here does, but to throw.
#pragma once

#include "model/object.h"
#include "thread/lock_stack.h"

static ALWAYS_INLINE bool monitor_try_enter(Thread *thread, Object *object) {
    Object **top = thread->locks.top;
    if (UNLIKELY(top == thread->locks.end)) return false;
    if (!is_locked_just_below(top, object)) {
        uint32_t mark = LOAD_RELAXED(&object->mark);
        if (UNLIKELY(mark & MARK_LOCK_MASK || !COMPARE_AND_SET(&object->mark, &mark, mark + MARK_LOCKED))) return false;
    }
    *top = object;
    thread->locks.top = top + 1;
    return true;
}

// The object must be on top of the lock stack.
static ALWAYS_INLINE bool monitor_try_exit(Thread *thread, Object *object) {
    Object **top = thread->locks.top;
    if (!is_locked_just_below(top - 1, object)) {
        uint32_t mark = LOAD_RELAXED(&object->mark);
        if (UNLIKELY(mark & MARK_INFLATED || !COMPARE_AND_SET(&object->mark, &mark, mark - MARK_LOCKED))) return false;
    }
    thread->locks.top = top - 1;
    return true;
}

// Both slow paths are complete in themselves. Entering grows the lock stack if it must, and never throws.
void monitor_enter_slow(Thread *thread, Object *object);
// Removes an entry from the thread's lock stack, at any depth, and unlocks its object if that was the last one.
void monitor_exit_entry(Thread *thread, Object **entry);

static ALWAYS_INLINE void monitor_enter(Thread *thread, Object *object) {
    if (UNLIKELY(!monitor_try_enter(thread, object))) monitor_enter_slow(thread, object);
}

// Takes a lock as if it had been taken before the `younger` ones on top of the lock stack.
void monitor_enter_beneath(Thread *thread, Object *object, uint32_t younger);

// Releases the lock on top of the lock stack.
static ALWAYS_INLINE void monitor_exit_top(Thread *thread) {
    Object **entry = thread->locks.top - 1;
    if (UNLIKELY(!monitor_try_exit(thread, *entry))) monitor_exit_entry(thread, entry);
}

// Releases one lock on `object` from among the top `frame_locks` entries. Returns false if there is none, for the
// caller to throw IllegalMonitorStateException.
bool monitor_exit(Thread *thread, Object *object, uint32_t frame_locks);

// JNI's locks belong to no frame, so they are counted in the inflated monitor instead of on the lock stack.
void monitor_enter_jni(Thread *thread, Object *object);
MAY_THROW bool monitor_exit_jni(Thread *thread, Object *object);
// For a thread that is ending or detaching.
void monitor_release_jni_locks(Thread *thread);

// Object.wait, where 0 milliseconds is for ever; Object.notify and notifyAll.
MAY_THROW bool monitor_wait(Thread *thread, Object *object, int64_t milliseconds);
MAY_THROW bool monitor_notify(Thread *thread, Object *object, bool all);

bool monitor_is_held(Thread *thread, Object *object);
// NULL if nobody owns it. Every other thread must be stopped.
Thread *monitor_owner(Object *object);
