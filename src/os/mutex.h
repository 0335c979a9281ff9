// mutex.h: locks and condition variables, each one word on top of a futex.
//
// Invariants:
//  - A zeroed Mutex is unlocked and a zeroed Condition is ready. Neither needs destroying.
//  - A Mutex is not recursive.
//  - Nothing here knows of safepoints: a thread that waits keeps its state.
#pragma once

#include "base/common.h"

// Sleeps while *word is `expected`; may return early. A negative timeout is none. Returns false if it timed out.
bool os_futex_wait(uint32_t *word, uint32_t expected, int64_t timeout_nanoseconds);
void os_futex_wake_one(uint32_t *word);
void os_futex_wake_all(uint32_t *word);

enum { MUTEX_FREE, MUTEX_HELD, MUTEX_CONTENDED };

typedef struct {
    uint32_t state;
} Mutex;

void mutex_lock_contended(Mutex *mutex);

static inline bool mutex_try_lock(Mutex *mutex) {
    uint32_t expected = MUTEX_FREE;
    return COMPARE_AND_SET(&mutex->state, &expected, MUTEX_HELD);
}

static inline void mutex_lock(Mutex *mutex) {
    if (UNLIKELY(!mutex_try_lock(mutex))) mutex_lock_contended(mutex);
}

static inline void mutex_unlock(Mutex *mutex) {
    if (UNLIKELY(__atomic_exchange_n(&mutex->state, MUTEX_FREE, __ATOMIC_RELEASE) == MUTEX_CONTENDED))
        os_futex_wake_one(&mutex->state);
}

static inline Mutex *mutex_scope_open(Mutex *mutex) {
    mutex_lock(mutex);
    return mutex;
}

static inline void mutex_scope_close(Mutex **mutex) { mutex_unlock(*mutex); }

// Holds a mutex, given by its address, until the scope ends.
#define MUTEX_SCOPE(mutex) \
    __attribute__((cleanup(mutex_scope_close), unused)) Mutex *mutex_scope = mutex_scope_open(mutex)

typedef struct {
    uint32_t sequence;  // Changes with every signal.
    uint32_t waiters;
} Condition;

// Waiting may end without a signal, so callers test what they wait for in a loop.
void condition_wait(Condition *condition, Mutex *mutex);
// Returns false if the time ran out.
bool condition_wait_for(Condition *condition, Mutex *mutex, int64_t nanoseconds);
void condition_signal(Condition *condition);
void condition_broadcast(Condition *condition);
