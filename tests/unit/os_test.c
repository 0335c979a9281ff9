#include "base/memory.h"
#include "os/cgroup.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/machine.h"
#include "os/mutex.h"
#include "os/virtual_memory.h"
#include "unit/testing.h"

#include <pthread.h>

#define THREAD_COUNT 4
#define TURNS 2000

static void reservations_lie_where_they_are_asked_for(void **state) {
    char *first = os_reserve_low(100 * MB), *second = os_reserve_low(100 * MB);
    assert_true(first && second >= first + 100 * MB && (uintptr_t)second + 100 * MB <= 2 * GB);
    assert_null(os_reserve_low(2 * GB));

    uintptr_t lowest = (uintptr_t)20 << 40, highest = lowest + 32 * GB;  // Above AddressSanitizer's shadow.
    char *taken = os_reserve_between(lowest, highest, GB, MB), *next = os_reserve_between(lowest, highest, GB, MB);
    assert_true((uintptr_t)taken >= lowest && next >= taken + GB);
    assert_null(os_reserve_between((uintptr_t)taken, (uintptr_t)taken + GB, MB, MB));
}

static void pages_that_were_given_back_read_as_zero(void **state) {
    char *pages = os_reserve(2 * OS_PAGE_SIZE);
    assert_true(os_commit(pages, 2 * OS_PAGE_SIZE));
    memset(pages, 1, 2 * OS_PAGE_SIZE);
    os_discard(pages, OS_PAGE_SIZE);
    assert_true(pages[0] == 0 && pages[OS_PAGE_SIZE] == 1);
    os_uncommit(pages, 2 * OS_PAGE_SIZE);
    assert_true(os_commit(pages, 2 * OS_PAGE_SIZE));
    assert_int_equal(pages[OS_PAGE_SIZE], 0);
    os_release(pages, 2 * OS_PAGE_SIZE);
}

static Mutex mutex;
static Condition turn_changed;
static uintptr_t turn;

static void *take_turns(void *number) {
    for (int round = 0; round < TURNS; round++) {
        MUTEX_SCOPE(&mutex);
        while (turn % THREAD_COUNT != (uintptr_t)number) condition_wait(&turn_changed, &mutex);
        turn++;
        condition_broadcast(&turn_changed);
    }
    return NULL;
}

static void no_wake_up_is_lost(void **state) {
    pthread_t threads[THREAD_COUNT];
    for (uintptr_t number = 0; number < THREAD_COUNT; number++)
        assert_int_equal(pthread_create(&threads[number], NULL, take_turns, (void *)number), 0);
    for (int number = 0; number < THREAD_COUNT; number++) pthread_join(threads[number], NULL);
    assert_int_equal(turn, THREAD_COUNT * TURNS);
}

static void a_timed_wait_ends_holding_the_mutex(void **state) {
    MUTEX_SCOPE(&mutex);
    int64_t start = os_monotonic_nanoseconds();
    assert_false(condition_wait_for(&turn_changed, &mutex, 5 * NANOSECONDS_PER_MILLISECOND));
    assert_true(os_monotonic_nanoseconds() - start >= 5 * NANOSECONDS_PER_MILLISECOND);
    assert_false(mutex_try_lock(&mutex));
}

static void put(const char *root, const char *directory, const char *name, const char *contents) {
    AUTO_FREE char *parent = checked_format("%s/%s", root, directory);
    AUTO_FREE char *path = checked_format("%s/%s", parent, name);
    assert_true(os_create_directories(parent) && os_replace_file(path, contents, strlen(contents)));
}

static void cgroup_v2_limits_come_from_any_ancestor(void **state) {
    put(*state, "slice", "memory.max", "1000000\n");
    put(*state, "slice", "cpu.max", "max 100000\n");
    put(*state, "slice/service", "memory.max", "max\n");
    put(*state, "slice/service", "cpu.max", "150000 100000\n");
    CgroupLimits limits = cgroup_limits("0::/slice/service\n", *state);
    assert_true(limits.memory == 1000000 && limits.processors == 2);
    limits = cgroup_limits("0::/\nmalformed\n", *state);
    assert_true(limits.memory == CGROUP_UNLIMITED && limits.processors == CGROUP_UNLIMITED);
}

static void cgroup_v1_limits_are_found_in_a_container(void **state) {
    put(*state, "memory", "memory.limit_in_bytes", "2000000\n");
    put(*state, "cpu", "cpu.cfs_quota_us", "300000\n");
    put(*state, "cpu", "cpu.cfs_period_us", "100000\n");
    CgroupLimits limits = cgroup_limits("5:cpuset:/\n4:cpu,cpuacct:/docker/1\n3:memory:/docker/1\n", *state);
    assert_true(limits.memory == 2000000 && limits.processors == 3);
    assert_true(os_processor_count() >= 1 && os_memory_size() >= MB);
}

static void files_without_a_size_are_read_whole(void **state) {
    size_t size;
    AUTO_FREE char *contents = os_read_file("/proc/self/status", &size);
    assert_true(size > 256 && size == strlen(contents) && contents[size - 1] == '\n');
    assert_null(os_read_file(*state, &size));
    assert_null(os_map_file(*state, &size));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reservations_lie_where_they_are_asked_for),
        cmocka_unit_test(pages_that_were_given_back_read_as_zero),
        cmocka_unit_test(no_wake_up_is_lost),
        cmocka_unit_test(a_timed_wait_ends_holding_the_mutex),
        TEST_WITH_DIRECTORY(cgroup_v2_limits_come_from_any_ancestor),
        TEST_WITH_DIRECTORY(cgroup_v1_limits_are_found_in_a_container),
        TEST_WITH_DIRECTORY(files_without_a_size_are_read_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
