// The gang, and the stacks from which its workers steal.
#include "heap/work_stack.h"
#include "heap/workers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { MOST_WORKERS = 9, NODE_COUNT = 30000 };

static void count_part(int worker, void *counts) { ((int *)counts)[worker]++; }

static void each_part_of_a_job_runs_once(UNUSED void **state) {
    for (int job = 0; job < 300; job++) {
        int counts[MOST_WORKERS] = {0}, workers = job % MOST_WORKERS + 1;
        workers_run(workers, count_part, counts);
        for (int worker = 0; worker < MOST_WORKERS; worker++) assert_int_equal(counts[worker], worker < workers);
    }
}

// A random tree, in which a node's children lie together.
static struct Node { int first_child, child_count, visits; } nodes[NODE_COUNT];

static void grow_tree(unsigned seed, int most_children) {
    for (int parent = 0, next = 1; parent < NODE_COUNT; parent++) {
        int wanted = rand_r(&seed) % (most_children + 1) + (next == parent + 1);
        nodes[parent] = (struct Node){next, MINIMUM(wanted, NODE_COUNT - next), 0};
        next += nodes[parent].child_count;
    }
}

static void visit_nodes(int worker, UNUSED void *context) {
    WorkStack *stack = &pause_work.stacks[worker];
    work_stack_join(stack);
    if (worker == 0) work_stack_push(stack, nodes);
    do {
        while (!work_stack_is_empty(stack)) {
            struct Node *node = (struct Node *)*--stack->top;
            node->visits++;
            for (int child = 0; child < node->child_count; child++)
                work_stack_push(stack, &nodes[node->first_child + child]);
            work_stack_share(stack);
        }
    } while (work_stack_steal(stack));
}

static void a_shared_trace_takes_each_entry_once(UNUSED void **state) {
    for (unsigned seed = 0; seed < 45; seed++) {
        int workers = (int)seed % MOST_WORKERS + 1;
        grow_tree(seed, (int[]){0, 2, 3, 40, 5000}[seed % 5]);
        work_pool_open(&pause_work, workers, sizeof nodes);
        workers_run(workers, visit_nodes, NULL);
        work_pool_close(&pause_work);
        for (int index = 0; index < NODE_COUNT; index++)
            if (nodes[index].visits != 1) fail_msg("seed %u: node %d had %d visits", seed, index, nodes[index].visits);
    }
}

// As in a scan of many dirty cards with few young objects, while another worker is idle and keeps stealing.
static void a_stack_that_is_refilled_stays_within_its_memory(UNUSED void **state) {
    WorkPool pool = {0};
    work_pool_open(&pool, 2, 0);
    WorkStack *stack = pool.stacks;
    pool.idle = 1;
    for (int round = 0; round < 2000; round++) {
        assert_true((char *)(stack->top + WORK_BUDGET) <= stack->memory + stack->memory_size);
        for (int count = 0; count < WORK_BUDGET; count++) work_stack_push(stack, nodes);
        while (!work_stack_is_empty(stack)) {
            stack->top--;
            work_stack_share(stack);
        }
        assert_int_equal(stack->shelf.count, WORK_SHELF_SIZE);
        stack->shelf.count = 0;
    }
    free(pool.stacks);
}

// The worst case would take 27 TB. A sanitizer's own tables are beyond any such limit.
static void stacks_make_do_with_rationed_address_space(UNUSED void **state) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip();
#endif
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_AS, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){4 * GB, before.rlim_max}), 0);
    grow_tree(1, 40);
    work_pool_open(&pause_work, MOST_WORKERS, 1024 * GB);
    assert_in_range(pause_work.stacks->memory_size * MOST_WORKERS, 512 * MB, 2 * GB);
    workers_run(MOST_WORKERS, visit_nodes, NULL);
    work_pool_close(&pause_work);
    assert_int_equal(setrlimit(RLIMIT_AS, &before), 0);
    assert_int_equal(nodes[NODE_COUNT - 1].visits, 1);
}

static void runs_yield_an_array_in_order_and_in_slices(UNUSED void **state) {
    unsigned seed = 1;
    for (int round = 0; round < 200; round++) {
        Work entries[64], *top = entries;
        char *start = (char *)(2 * GB) + 12, *end = start + (size_t)(rand_r(&seed) % (1 << round % 20)) * 4;
        char *done = work_push_all_but_slice(&top, start, end);
        assert_true(done - start <= WORK_SLICE_SIZE);
        while (top != entries) {
            Work run = *--top;
            assert_true(work_is_run(run) && work_run_start(run) == done);
            done = work_push_all_but_slice(&top, done, work_run_end(run));
            assert_int_equal(done - work_run_start(run), WORK_SLICE_SIZE);
        }
        assert_ptr_equal(done, end);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_of_a_job_runs_once),
        cmocka_unit_test(a_shared_trace_takes_each_entry_once),
        cmocka_unit_test(a_stack_that_is_refilled_stays_within_its_memory),
        cmocka_unit_test(stacks_make_do_with_rationed_address_space),
        cmocka_unit_test(runs_yield_an_array_in_order_and_in_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
