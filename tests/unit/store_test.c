#include "base/memory.h"
#include "os/file.h"
#include "store/store.h"
#include "unit/testing.h"

#include <glob.h>
#include <sys/stat.h>

static bool holds(const char *directory, const char *key, const char *expected) {
    StoreRecord record;
    if (!store_read(directory, key, &record)) return false;
    assert_int_equal((uintptr_t)record.bytes % 8, 0);
    assert_int_equal(record.size, strlen(expected));
    assert_memory_equal(record.bytes, expected, record.size);
    store_release(&record);
    return true;
}

static char *only_file_of(const char *directory) {
    AUTO_FREE char *pattern = checked_format("%s/*", directory);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    char *path = checked_strdup(found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void a_record_outlives_its_replacement(void **state) {
    AUTO_FREE char *directory = checked_format("%s/not/yet", (char *)*state);
    assert_false(holds(directory, "../key", ""));
    assert_true(store_write(directory, "../key", "old", 3) && store_write(directory, "", NULL, 0));
    StoreRecord old;
    assert_true(store_read(directory, "../key", &old) && store_write(directory, "../key", "newer", 5));
    assert_memory_equal(old.bytes, "old", 3);
    store_release(&old);
    assert_true(holds(directory, "../key", "newer") && holds(directory, "", ""));
}

static void any_damage_reads_as_absence(void **state) {
    assert_true(store_write(*state, "key", "contents", 8));
    AUTO_FREE char *path = only_file_of(*state);
    size_t size;
    AUTO_FREE char *bytes = os_read_file(path, &size);
    for (size_t index = 0; index < size; index++) {
        assert_true(os_replace_file(path, bytes, index) && !holds(*state, "key", "contents"));
        bytes[index] ^= 1;
        assert_true(os_replace_file(path, bytes, size) && !holds(*state, "key", "contents"));
        bytes[index] ^= 1;
    }
    assert_true(os_replace_file(path, bytes, size) && holds(*state, "key", "contents"));
}

static void a_record_under_another_name_is_absent(void **state) {
    assert_true(store_write(*state, "one", "1", 1));
    AUTO_FREE char *first = only_file_of(*state);
    size_t size;
    AUTO_FREE char *bytes = os_read_file(first, &size);
    assert_true(remove(first) == 0 && store_write(*state, "two", "2", 1));
    AUTO_FREE char *second = only_file_of(*state);
    assert_true(os_replace_file(second, bytes, size) && !holds(*state, "two", "1"));
}

static void a_directory_that_others_can_write_is_not_used(void **state) {
    assert_true(store_write(*state, "key", "contents", 8) && chmod(*state, S_IRWXU | S_IWGRP) == 0);
    assert_false(holds(*state, "key", "contents") || store_write(*state, "key", "", 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_WITH_DIRECTORY(a_record_outlives_its_replacement),
        TEST_WITH_DIRECTORY(any_damage_reads_as_absence),
        TEST_WITH_DIRECTORY(a_record_under_another_name_is_absent),
        TEST_WITH_DIRECTORY(a_directory_that_others_can_write_is_not_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
