// lock_stack.h: the objects that a thread has locked by monitorenter or a synchronized method, oldest first.
//
// Every such lock has an entry, recursive and inflated ones too. A frame records only how many entries are its own, so
// nothing moves when frames are deoptimized or replaced. Nothing here reaches a safepoint.
#pragma once

#include "thread/thread.h"

// How many entries the fast paths of locking look back for an object that the thread already owns. Two serve code that
// locks a pair of objects and then calls their synchronized methods.
enum { LOCK_REACH = 2 };

// Whether one of the entries just below `entry` is the object.
static ALWAYS_INLINE bool is_locked_just_below(Object *const *entry, const Object *object) {
    for (int distance = 1; distance <= LOCK_REACH; distance++)
        if (entry[-distance] == object) return true;
    return false;
}

static inline size_t lock_stack_depth(const LockStack *locks) { return (size_t)(locks->top - locks->base); }
static inline bool lock_stack_is_full(const LockStack *locks) { return locks->top == locks->end; }

// NULL if the stack is empty.
static inline Object *lock_stack_top(const LockStack *locks) { return locks->top[-1]; }

void lock_stack_initialize(LockStack *locks);
void lock_stack_destroy(LockStack *locks);
void lock_stack_grow(LockStack *locks);

static inline void lock_stack_push(LockStack *locks, Object *object) {
    if (UNLIKELY(lock_stack_is_full(locks))) lock_stack_grow(locks);
    *locks->top++ = object;
}

// Moves the top entry down past `distance` others.
void lock_stack_sink(LockStack *locks, size_t distance);
