// The rules of sizing, allocation and promotion: each test has its own options, and would fail if they were ignored.
#include "unit/heap_fixture.h"

#include "heap/ages.h"
#include "heap/concurrent/cycle.h"
#include "heap/layout.h"
#include "heap/pools.h"
#include "os/cgroup.h"
#include "os/virtual_memory.h"
#include "thread/safepoint.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>

// What a test expects under its options.
static size_t expected;

static Handle new_data(size_t size) {
    int32_t count = (int32_t)(size / (4 * KB));
    Handle pieces = handle_new(thread, heap_allocate_array(thread, array_class, count));
    for (int32_t index = 0; index < count; index++) {
        Object *piece = new_bytes(4 * KB);
        assert_non_null(piece);
        array_store_reference(handle_get(pieces), index, piece);
    }
    return pieces;
}

static size_t megabytes(size_t bytes) { return (bytes + MB / 2) / MB; }

static size_t resident_heap(void) {
    size_t pages = (size_t)(heap_layout.end - heap_layout.collected_start) / OS_PAGE_SIZE, resident = 0;
    unsigned char *flags = malloc(pages);
    assert_int_equal(mincore(heap_layout.collected_start, pages * OS_PAGE_SIZE, flags), 0);
    for (size_t page = 0; page < pages; page++) resident += flags[page] & 1;
    free(flags);
    return resident * OS_PAGE_SIZE;
}

#define TEST(name) static void name(UNUSED void **state)

// Sizes.

TEST(eden_is_so_many_megabytes) { assert_int_equal(megabytes(heap_usage().eden.capacity), expected); }
TEST(the_limit_is_so_many_megabytes) { assert_int_equal(megabytes(options.max_heap_size), expected); }
TEST(the_capacity_is_so_many_megabytes) { assert_int_equal(megabytes(heap_capacity()), expected); }
TEST(so_many_megabytes_are_resident) { assert_int_equal(megabytes(resident_heap()), expected); }

TEST(the_old_generation_follows_the_free_ratios) {
    Handle data = new_data(12 * MB);
    collect_full();
    assert_int_equal(megabytes(heap_usage().old.capacity), 24);
    handle_set(data, NULL);
    data = new_data(2 * MB);
    collect_full();
    assert_int_equal(megabytes(heap_usage().old.capacity), 10);
}

TEST(one_array_can_have_nearly_the_whole_heap) {
    for (int round = 0; round < 20; round++) handle_set(new_data(2 * MB), NULL);
    assert_non_null(new_bytes(31 * MB));
}

TEST(garbage_leaves_the_heap_small) {
    for (int round = 0; round < 40; round++) overflow_eden();
    assert_true(resident_heap() <= 8 * MB);
}

// No pause meets a ratio of a million.
TEST(eden_grows_towards_the_time_ratio) {
    size_t first = heap_usage().eden_limit;
    for (int round = 0; round < 2000 && heap_usage().eden_limit == first; round++) handle_set(new_data(MB), NULL);
    assert_true(heap_usage().eden_limit > first);
}

static void visit_slowly(UNUSED RootVisitor visit, UNUSED void *context) { usleep(3000); }

TEST(eden_shrinks_towards_the_pause_goal) {
    size_t first = heap_usage().eden_limit;
    heap_hooks.visit_monitors = visit_slowly;
    for (int round = 0; round < 3; round++) overflow_eden();
    assert_true(heap_usage().eden_limit < first);
}

static void sleep_blocked(useconds_t microseconds) {
    thread_leave_running(thread, THREAD_BLOCKED);
    usleep(microseconds);
    thread_enter_running(thread);
}

TEST(an_idle_heap_gives_its_pages_back) {
    handle_set(new_data(40 * MB), NULL);
    assert_true(resident_heap() >= 40 * MB);
    while (last_pauses[PAUSE_FULL].cause != CAUSE_IDLE || resident_heap() > 2 * MB) sleep_blocked(50000);
}

// Critical regions.

typedef struct Other {
    void (*work)(Thread *self);
    pthread_t identity;
    bool has_begun;
} Other;

static void *run_other(void *argument) {
    Other *other = argument;
    Thread *self = thread_create(0);
    thread_attach(self);
    STORE_RELEASE(&other->has_begun, true);
    other->work(self);
    thread_detach(self);
    thread_destroy(self);
    return NULL;
}

static void start_other(Other *other) {
    assert_int_equal(pthread_create(&other->identity, NULL, run_other, other), 0);
    while (!LOAD_ACQUIRE(&other->has_begun)) sleep_blocked(1000);
}

static void join_other(Other *other) {
    thread_leave_running(thread, THREAD_BLOCKED);
    pthread_join(other->identity, NULL);
    thread_enter_running(thread);
}

static void collect(Thread *self) { heap_collect(self, CAUSE_SYSTEM_GC); }
static void do_nothing(UNUSED void *context) {}
static void pause_briefly(Thread *self) { stop_the_world(self, do_nothing, NULL); }

static void pass_through_critical_region(Thread *self) {
    heap_enter_critical(self);
    heap_leave_critical(self);
}

TEST(a_collection_that_awaits_a_critical_region_lets_threads_start_and_stop) {
    heap_enter_critical(thread);
    Other collecting = {.work = collect}, pausing = {.work = pause_briefly},
          entering = {.work = pass_through_critical_region};
    start_other(&collecting);
    sleep_blocked(20000);
    start_other(&pausing);
    join_other(&pausing);
    start_other(&entering);
    assert_int_equal(full_count(), 0);
    heap_leave_critical(thread);
    join_other(&collecting);
    join_other(&entering);
    assert_int_equal(full_count(), 1);
}

TEST(idling_in_a_critical_region_bars_nobody) {
    overflow_eden();
    heap_enter_critical(thread);
    uint64_t count = full_count();
    sleep_blocked(400000);
    Other entering = {.work = pass_through_critical_region};
    start_other(&entering);
    join_other(&entering);
    assert_int_equal(full_count(), count);
}

TEST(a_concurrent_cycle_ends_while_a_critical_region_is_open) {
    // The cycle's thread cannot get to its next pause before the list is unlocked.
    thread_list_lock(thread);
    heap_collect(thread, CAUSE_METADATA_THRESHOLD);
    assert_true(cycle_is_running());
    heap_enter_critical(thread);
    thread_list_unlock();
    for (int waits = 0; waits < 1000 && cycle_is_running(); waits++) sleep_blocked(10000);
    assert_false(cycle_is_running());
    assert_int_equal(pause_totals[PAUSE_CONCURRENT].count, expected);
}

// Allocation and promotion.

TEST(so_many_megabytes_start_old) {
    new_bytes(2 * MB);
    new_bytes(4 * MB);
    assert_int_equal(megabytes(heap_usage().old.used), expected);
}

TEST(a_buffer_has_so_many_bytes) {
    new_node(1);
    assert_int_equal(heap_usage().eden.used, expected);
}

TEST(so_many_collections_promote) {
    new_data(MB);
    while (!heap_usage().old.used) overflow_eden();
    assert_int_equal(minor_count(), expected);
}

TEST(three_ages_make_this_threshold) {
    for (int age = 0; age < 3; age++) {
        new_data(MB);
        overflow_eden();
    }
    assert_int_equal(tenuring.threshold, expected);
}

TEST(survivors_that_all_last_are_promoted_at_once) {
    new_data(24 * MB);
    assert_true(tenuring.threshold <= 1 && tenuring.survival[1] > 0.9);
}

// The old generation could not take all of eden, but nothing has been promoted so far.
TEST(a_crowded_old_generation_causes_so_many_full_collections) {
    handle_new(thread, new_bytes(14 * MB));
    overflow_eden();
    assert_int_equal(full_count(), expected);
    if (expected) assert_int_equal(last_pauses[PAUSE_FULL].cause, CAUSE_PROMOTION_GUARANTEE);
}

TEST(a_failed_promotion_is_the_cause_of_the_full_collection) {
    handle_set(handle_new(thread, new_bytes(14 * MB)), NULL);
    new_data(5 * MB);
    overflow_eden();
    assert_int_equal(last_pauses[PAUSE_FULL].cause, CAUSE_PROMOTION_FAILED);
    assert_int_equal(megabytes(heap_used()), 5);
}

// Containers.

TEST(the_limits_together_leave_room_for_the_vm) {
    size_t direct = options.max_direct_memory_size ? options.max_direct_memory_size : options.max_heap_size;
    assert_int_equal(megabytes(options.max_heap_size), expected);
    assert_true(options.max_heap_size + direct + options.max_invisible_heap_size + 36 * MB <= options.max_ram);
}

static bool run_one(const char *words, CMUnitTestFunction function, const char *name, size_t value) {
    expected = value;
    return run_with_options(words, &(struct CMUnitTest){.name = name, .test_func = function}, 1);
}

#define RUN(function, value, words) run_one(words, function, #function, value)

static bool run_in_container(const char *membership, const char *folder, const char *file, size_t limit, size_t heap) {
    char mount[] = "cgroup-XXXXXX", path[128], words[64];
    CHECK(mkdtemp(mount));
    snprintf(path, sizeof path, "%s/%s", mount, folder);
    mkdir(path, 0700);
    snprintf(path, sizeof path, "%s/%s/%s", mount, folder, file);
    FILE *stream = fopen(path, "w");
    CHECK(stream && fprintf(stream, "%zu\n", limit * MB) > 0 && !fclose(stream));
    snprintf(words, sizeof words, "MaxRAM=%zu", (size_t)cgroup_limits(membership, mount).memory);
    return RUN(the_limits_together_leave_room_for_the_vm, heap, words);
}

int main(void) {
#define FIXED "UseSerialGC=1 InitialHeapSize=24m MaxHeapSize=24m "
#define ROOMY FIXED "NewRatio=1 SurvivorRatio=1 "
    int failures = RUN(eden_is_so_many_megabytes, 6, FIXED "SurvivorRatio=6");
    failures += RUN(eden_is_so_many_megabytes, 4, ROOMY);
    failures += RUN(eden_is_so_many_megabytes, 8, "MaxHeapSize=24m NewSize=10m MaxNewSize=10m");
    failures += RUN(the_limit_is_so_many_megabytes, 1024, "MaxRAM=4g");
    failures += RUN(the_limit_is_so_many_megabytes, 3072, "MaxRAM=4g MaxRAMPercentage=75");
    failures += RUN(the_limit_is_so_many_megabytes, 60, "MaxRAM=100m MinRAMPercentage=60");
    failures += RUN(the_limit_is_so_many_megabytes, 32, "MaxRAM=64m MaxRAMPercentage=75");
    failures += RUN(the_capacity_is_so_many_megabytes, 40, "InitialHeapSize=40m MaxHeapSize=200m");
    failures += RUN(so_many_megabytes_are_resident, 0, FIXED);
    failures += RUN(so_many_megabytes_are_resident, 24, FIXED "AlwaysPreTouch=1 UseTransparentHugePages=0");
    failures +=
        RUN(the_old_generation_follows_the_free_ratios, 0,
            "UseSerialGC=1 MinHeapSize=2m InitialHeapSize=8m MaxHeapSize=64m MinHeapFreeRatio=50 MaxHeapFreeRatio=80");
    failures += RUN(one_array_can_have_nearly_the_whole_heap, 0, "MaxHeapSize=32m GCTimeRatio=1000000");
    failures += RUN(garbage_leaves_the_heap_small, 0, "MaxHeapSize=256m GCTimeRatio=0");
    failures += RUN(eden_grows_towards_the_time_ratio, 0, "MaxHeapSize=256m GCTimeRatio=1000000");
    failures += RUN(eden_shrinks_towards_the_pause_goal, 0, "MaxHeapSize=256m MaxGCPauseMillis=1");
    failures += RUN(an_idle_heap_gives_its_pages_back, 0, "MaxHeapSize=256m IdleCollectionDelay=100");

    failures += RUN(a_collection_that_awaits_a_critical_region_lets_threads_start_and_stop, 0, FIXED);
    failures += RUN(idling_in_a_critical_region_bars_nobody, 0, "MaxHeapSize=256m IdleCollectionDelay=100");
    failures += RUN(a_concurrent_cycle_ends_while_a_critical_region_is_open, 1, "UseG1GC=1 MaxHeapSize=64m");
    failures += RUN(a_concurrent_cycle_ends_while_a_critical_region_is_open, 2, "UseConcMarkSweepGC=1 MaxHeapSize=64m");

    failures += RUN(so_many_megabytes_start_old, 0, FIXED);
    failures += RUN(so_many_megabytes_start_old, 4, FIXED "PretenureSizeThreshold=3m");
    failures += RUN(so_many_megabytes_start_old, 6, "UseParNewGC=1 InitialHeapSize=24m PretenureSizeThreshold=1m");
    failures += RUN(a_buffer_has_so_many_bytes, 32 * KB, FIXED);
    failures += RUN(a_buffer_has_so_many_bytes, 8 * KB, FIXED "TLABSize=8k");
    failures += RUN(a_buffer_has_so_many_bytes, 818 * KB, ROOMY "TLABWasteTargetPercent=10");
    failures += RUN(a_buffer_has_so_many_bytes, NODE_SIZE, FIXED "UseTLAB=0");
    failures += RUN(so_many_collections_promote, 16, ROOMY);
    failures += RUN(so_many_collections_promote, 4, ROOMY "MaxTenuringThreshold=3");
    failures += RUN(three_ages_make_this_threshold, 2, ROOMY);
    failures += RUN(three_ages_make_this_threshold, 15, ROOMY "TargetSurvivorRatio=90");
    failures += RUN(survivors_that_all_last_are_promoted_at_once, 0, "MaxHeapSize=256m");
    failures += RUN(a_crowded_old_generation_causes_so_many_full_collections, 0, FIXED);
    failures += RUN(a_crowded_old_generation_causes_so_many_full_collections, 1, FIXED "HandlePromotionFailure=0");
    failures += RUN(a_failed_promotion_is_the_cause_of_the_full_collection, 0, FIXED);

    failures += run_in_container("0::/job\n", "job", "memory.max", 64, 16);
    failures += run_in_container("0::/job\n", "job", "memory.max", 256, 126);
    failures += run_in_container("4:memory:/\n", "memory", "memory.limit_in_bytes", 128, 64);
    failures += run_in_container("4:memory:/\n", "memory", "memory.limit_in_bytes", 2048, 512);
    return failures;
}
