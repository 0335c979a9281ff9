// testing.h: cmocka with the headers that it needs first, and a scratch directory.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Runs a test whose *state is the path of an empty directory.
#define TEST_WITH_DIRECTORY(test) cmocka_unit_test_setup_teardown(test, create_directory, remove_directory)

static inline int create_directory(void **state) {
    *state = mkdtemp(strdup("/tmp/cezve-unit-XXXXXX"));
    return *state ? 0 : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position) {
    return remove(path);
}

static inline int remove_directory(void **state) {
    int status = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return status;
}
