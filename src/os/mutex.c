// The mutex is the three-state one of Drepper's "Futexes Are Tricky".
#include "os/mutex.h"

#include "os/clock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// Most critical sections end sooner than a sleep and a wake-up would take.
#define SPINS_BEFORE_SLEEPING 200

bool os_futex_wait(uint32_t *word, uint32_t expected, int64_t timeout_nanoseconds) {
    struct timespec timeout = {.tv_sec = timeout_nanoseconds / NANOSECONDS_PER_SECOND,
                               .tv_nsec = timeout_nanoseconds % NANOSECONDS_PER_SECOND};
    return syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, timeout_nanoseconds < 0 ? NULL : &timeout) == 0 ||
           errno != ETIMEDOUT;
}

void os_futex_wake_one(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1); }
void os_futex_wake_all(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX); }

void mutex_lock_contended(Mutex *mutex) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEPING; spin++)
        if (LOAD_RELAXED(&mutex->state) == MUTEX_FREE && mutex_try_lock(mutex)) return;
    while (__atomic_exchange_n(&mutex->state, MUTEX_CONTENDED, __ATOMIC_ACQUIRE) != MUTEX_FREE)
        os_futex_wait(&mutex->state, MUTEX_CONTENDED, -1);
}

static bool wait_for_signal(Condition *condition, Mutex *mutex, int64_t timeout_nanoseconds) {
    __atomic_add_fetch(&condition->waiters, 1, __ATOMIC_SEQ_CST);
    uint32_t sequence = LOAD_ACQUIRE(&condition->sequence);
    mutex_unlock(mutex);
    bool is_in_time = os_futex_wait(&condition->sequence, sequence, timeout_nanoseconds);
    __atomic_sub_fetch(&condition->waiters, 1, __ATOMIC_RELAXED);
    mutex_lock(mutex);
    return is_in_time;
}

void condition_wait(Condition *condition, Mutex *mutex) { wait_for_signal(condition, mutex, -1); }

bool condition_wait_for(Condition *condition, Mutex *mutex, int64_t nanoseconds) {
    return nanoseconds > 0 && wait_for_signal(condition, mutex, nanoseconds);
}

// Returns whether anyone may be asleep.
static bool advance(Condition *condition) {
    __atomic_add_fetch(&condition->sequence, 1, __ATOMIC_SEQ_CST);
    return __atomic_load_n(&condition->waiters, __ATOMIC_SEQ_CST);
}

void condition_signal(Condition *condition) {
    if (advance(condition)) os_futex_wake_one(&condition->sequence);
}

void condition_broadcast(Condition *condition) {
    if (advance(condition)) os_futex_wake_all(&condition->sequence);
}
