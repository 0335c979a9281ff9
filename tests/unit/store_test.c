// Packs and the cache's directory. Each run of the store is a child process, since a process opens it once.
#include "os/file.h"
#include "store/directory.h"
#include "store/pack.h"
#include "store/store.h"
#include "unit/testing.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BUILD = 7, RECORD_SIZE = 1000, WRITERS = 8 };

static StoreSettings settings;
static char *pack_path;
static bool pauses;  // Now and then, so that the thread that reads ahead gets its turn.

static int use_new_directory(void **state) {
    if (create_directory(state)) return -1;
    pauses = false;
    settings = (StoreSettings){.build = BUILD,
                               .program = "Main",
                               .directory = checked_format("%s/not/yet", (char *)*state),
                               .max_size = 64 * MB};
    pack_path = cache_file_path(settings.directory, BUILD, "Main");
    return 0;
}

static void fill(uint8_t *bytes, int key) {
    for (int index = 0; index < RECORD_SIZE; index++) bytes[index] = (uint8_t)(key * 31 + index * (key >> 8 | 1));
}

// Reads the records from `first` on, and adds those that are missing. Returns how many were there.
static int use_records(int first, int count) {
    int found = 0;
    for (int key = first; key < first + count; key++) {
        uint8_t expected[RECORD_SIZE];
        if (pauses && key % 100 == 0) usleep(1000);
        fill(expected, key);
        size_t size;
        AUTO_FREE void *stored = store_load(STORE_CLASS, (uint64_t)key, &size);
        CHECK(!stored || (size == RECORD_SIZE && !memcmp(stored, expected, size)));
        CHECK(!store_load(STORE_CODE, (uint64_t)key, NULL));
        found += stored != NULL;
        store_add_for_library(STORE_CLASS, (uint64_t)key, expected, sizeof expected);
    }
    return found;
}

typedef enum { COMMITS, IS_KILLED, HAS_SMALL_DISK } Fate;

static pid_t start(int first, int count, Fate fate) {
    pid_t child = fork();
    if (child) return child;
    if (fate == HAS_SMALL_DISK) setrlimit(RLIMIT_FSIZE, &(struct rlimit){MB, MB});
    store_open(&settings);
    int found = use_records(first, count);
    if (fate == IS_KILLED) raise(SIGKILL);
    store_commit();
    _exit(found * 100 / count);
}

// Returns the percentage of records that the run found, or the negated signal that ended it.
static int finish(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static int run(int first, int count) { return finish(start(first, count, COMMITS)); }

static struct stat status_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status;
}

static void runs_add_up_and_stop_writing(void **state) {
    assert_int_equal(run(0, 500), 0);
    assert_int_equal(run(0, 1000), 50);
    assert_int_equal(run(0, 1000), 100);  // Notes the order in which it reads them all.
    struct stat before = status_of(pack_path);
    assert_int_equal(run(0, 1000), 100);
    assert_int_equal(status_of(pack_path).st_size, before.st_size);
    assert_int_equal(before.st_mode & 0777, 0600);
    assert_int_equal(status_of(settings.directory).st_mode & 0777, 0700);
}

// The child checks each record's bytes, whether or not the thread has read it.
static void reading_ahead_survives_another_order_and_damage(void **state) {
    for (int round = 0; round < 3; round++) assert_int_equal(run(0, 4000), round ? 100 : 0);
    pauses = true;
    settings.is_read_only = true;
    assert_int_equal(run(0, 4000), 100);
    assert_int_equal(run(3000, 2000), 50);
    int descriptor = open(pack_path, O_WRONLY);
    for (off_t offset = 500; offset < 2000000; offset += 2 * (RECORD_SIZE + 8))
        assert_int_equal(pwrite(descriptor, "bad", 3, offset), 3);
    close(descriptor);
    assert_int_equal(run(0, 4000), 75);
}

static void programs_and_builds_are_apart(void **state) {
    run(0, 10);
    settings.program = "Other";
    assert_int_equal(run(0, 10), 0);
    settings.build++;
    AUTO_FREE char *misnamed = cache_file_path(settings.directory, settings.build, "Other");
    assert_int_equal(rename(pack_path, misnamed), 0);
    assert_int_equal(run(0, 10), 0);
    assert_int_equal(run(0, 10), 100);
}

static void any_flipped_bit_is_a_miss_and_is_repaired(void **state) {
    run(0, 4);
    size_t size;
    AUTO_FREE char *bytes = os_read_file(pack_path, &size);
    for (size_t offset = 0; offset < size; offset += offset < 48 || offset > size - 128 ? 3 : 211) {
        bytes[offset] ^= 4;
        assert_true(os_replace_file(pack_path, bytes, size));
        bytes[offset] ^= 4;
        assert_in_range(run(0, 4), 0, 75);
        assert_int_equal(run(0, 4), 100);
    }
}

static void a_truncated_pack_is_replaced(void **state) {
    for (off_t size = 0; size < 4000; size = size * 3 + 5) {
        run(0, 4);
        assert_int_equal(truncate(pack_path, size), 0);
        assert_int_equal(run(0, 4), 0);
        assert_int_equal(run(0, 4), 100);
    }
}

static void killed_writers_leave_only_dead_bytes_which_go(void **state) {
    run(0, 100);
    for (int round = 0; round < 3; round++) assert_int_equal(finish(start(100, 900, IS_KILLED)), -SIGKILL);
    assert_true(status_of(pack_path).st_size > 2 * (off_t)MB);
    assert_int_equal(run(0, 200), 50);
    assert_true(status_of(pack_path).st_size < 210 * (off_t)KB);
    assert_int_equal(run(0, 200), 100);
}

static void a_full_disk_costs_only_the_additions(void **state) {
    assert_int_equal(finish(start(0, 2000, HAS_SMALL_DISK)), 0);
    assert_int_equal(run(0, 2000), 0);
    assert_int_equal(run(0, 2000), 100);
}

static void writers_at_once_are_merged(void **state) {
    pid_t children[WRITERS];
    for (int index = 0; index < WRITERS; index++) children[index] = start(index * 200, 200, COMMITS);
    for (int index = 0; index < WRITERS; index++) assert_int_equal(finish(children[index]), 0);
    assert_in_range(run(0, WRITERS * 200), 25, 100);  // Commits in the same microsecond may lose one of the two.
    assert_int_equal(run(0, WRITERS * 200), 100);
}

static void what_others_could_write_is_ignored(void **state) {
    run(0, 10);
    chmod(pack_path, 0620);
    assert_int_equal(run(0, 10), 0);
    assert_int_equal(run(0, 10), 100);
    chmod(settings.directory, 0707);
    assert_int_equal(run(0, 20), 0);
    chmod(settings.directory, 0700);
    assert_int_equal(run(0, 20), 50);
    if (chown(pack_path, 1, (gid_t)-1) == 0) assert_int_equal(run(0, 20), 0);
}

static void a_read_only_cache_is_used_and_left_alone(void **state) {
    run(0, 10);
    settings.is_read_only = true;
    for (int round = 0; round < 2; round++) assert_int_equal(run(0, 20), 50);
}

static void unused_records_age_out(void **state) {
    run(0, 10);
    for (int round = 1; round <= PACK_MAX_AGE + 1; round++) run(5, 5 + round);
    assert_int_equal(run(0, 10), 50);
}

static void a_full_pack_keeps_what_was_used_last(void **state) {
    settings.max_size = 4 * MB;
    run(0, 800);
    run(1000, 800);
    settings.is_read_only = true;
    assert_int_equal(run(1000, 800), 100);
    assert_in_range(run(0, 800), 1, 40);
}

static void the_least_recently_used_files_go_first(void **state) {
    settings.max_size = 4 * MB;
    run(0, 900);
    AUTO_FREE char *stranger = checked_format("%s/notes.pack", settings.directory);
    assert_true(os_replace_file(stranger, "x", 1));
    utimensat(AT_FDCWD, pack_path, (struct timespec[]){{1, 0}, {1, 0}}, 0);
    for (int number = 0; number < 4; number++) {
        assert_true(os_file_exists(pack_path));
        settings.program = checked_format("Program%d", number);
        run(0, 900);
    }
    assert_false(os_file_exists(pack_path));
    assert_true(os_file_exists(stranger));
    assert_int_equal(run(0, 900), 100);
}

static void the_boot_image_serves_all_programs_and_is_remade(void **state) {
    settings.boot_image = checked_format("%s/image", (char *)*state);
    settings.makes_boot_image = true;
    run(0, 10);
    settings.makes_boot_image = false;
    assert_int_equal(run(0, 10), 100);
    assert_false(os_file_exists(settings.directory));
    settings.build++;
    assert_int_equal(run(0, 10), 0);
    settings.program = "Other";
    assert_int_equal(run(0, 10), 100);
}

#define STORE_TEST(name) cmocka_unit_test_setup_teardown(name, use_new_directory, remove_directory)

int main(void) {
    const struct CMUnitTest tests[] = {
        STORE_TEST(runs_add_up_and_stop_writing),
        STORE_TEST(reading_ahead_survives_another_order_and_damage),
        STORE_TEST(programs_and_builds_are_apart),
        STORE_TEST(any_flipped_bit_is_a_miss_and_is_repaired),
        STORE_TEST(a_truncated_pack_is_replaced),
        STORE_TEST(killed_writers_leave_only_dead_bytes_which_go),
        STORE_TEST(a_full_disk_costs_only_the_additions),
        STORE_TEST(writers_at_once_are_merged),
        STORE_TEST(what_others_could_write_is_ignored),
        STORE_TEST(a_read_only_cache_is_used_and_left_alone),
        STORE_TEST(unused_records_age_out),
        STORE_TEST(a_full_pack_keeps_what_was_used_last),
        STORE_TEST(the_least_recently_used_files_go_first),
        STORE_TEST(the_boot_image_serves_all_programs_and_is_remade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
