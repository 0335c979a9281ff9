// While threads are stopped, none of them runs, however they come and go and whoever else wants a safepoint.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <pthread.h>
#include <sched.h>

#include "thread/safepoint.h"

enum { WORKERS = 4, LIVES = 20, ROUNDS = 500 };

static uint32_t running;  // Threads in the part of their loop that a safepoint must exclude.
static uint32_t violations, operations;

static void expect_nobody_running(void *context) {
    for (int look = 0; look < 100; look++) violations += LOAD_ACQUIRE(&running) != 0;
    operations++;
}

static void expect_stopped(Thread *target, void *self) {
    violations += target != self && !thread_must_stop(target);
    stop_the_world(self, expect_nobody_running, NULL);
    violations += target != self && !thread_must_stop(target);
}

static void run_one_round(Thread *thread, int round) {
    __atomic_add_fetch(&running, 1, __ATOMIC_SEQ_CST);
    if (round % 16 == 0) sched_yield();
    __atomic_sub_fetch(&running, 1, __ATOMIC_SEQ_CST);
    safepoint_poll(thread);
    if (round % 2) {
        thread_leave_running(thread, THREAD_IN_NATIVE);
        thread_enter_running(thread);
    }
    if (round % 100 == 0) stop_the_world(thread, expect_nobody_running, NULL);
    if (round == ROUNDS / 2) {
        thread_list_lock(thread);
        stop_thread(thread, first_thread, expect_stopped, thread);
        thread_list_unlock();
    }
}

static void *work(void *unused) {
    for (int life = 0; life < LIVES; life++) {
        Thread *thread = thread_create(64 * KB);
        thread_attach(thread);
        for (int round = 0; round < ROUNDS; round++) run_one_round(thread, round);
        thread_detach(thread);
        thread_destroy(thread);
    }
    return NULL;
}

static void stopped_threads_do_not_run(void **state) {
    pthread_t workers[WORKERS];
    for (int index = 0; index < WORKERS; index++)
        assert_int_equal(pthread_create(&workers[index], NULL, work, NULL), 0);
    for (int index = 0; index < WORKERS; index++) pthread_join(workers[index], NULL);
    assert_int_equal(violations, 0);
    assert_int_equal(operations, WORKERS * LIVES * (ROUNDS / 100 + 1));
    assert_null(first_thread);
}

static void the_stack_limit_shows_any_request(void **state) {
    Thread *thread = thread_create(64 * KB);
    thread_add_request(thread, REQUEST_STOP);
    thread_add_request(thread, REQUEST_SUSPEND);
    thread_remove_request(thread, REQUEST_STOP);
    assert_true(thread->stack_limit == STACK_LIMIT_POLL);
    thread_remove_request(thread, REQUEST_SUSPEND);
    assert_int_equal(thread->stack_limit, (uintptr_t)thread->stack_base - 64 * KB);
    thread_destroy(thread);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stopped_threads_do_not_run),
        cmocka_unit_test(the_stack_limit_shows_any_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
