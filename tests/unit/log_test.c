#include "base/log.h"
#include "base/memory.h"
#include "os/file.h"
#include "unit/testing.h"

static void selections_follow_the_syntax_of_xlog(void **state) {
    assert_true(log_configure("gc"));
    assert_true(log_is_enabled(LOG_GC) && !log_is_enabled(LOG_GC_HEAP));
    assert_true(log_configure("gc*=debug,gc=off,load+class,no+such+tags"));
    assert_true(!log_is_enabled(LOG_GC) && log_is_enabled(LOG_GC_HEAP));
    assert_true(log_is_enabled(LOG_CLASS_LOAD) && !log_is_enabled(LOG_CLASS_INIT));
    assert_true(log_configure("all=warning:stderr"));
    assert_true(log_configure("disable"));
    assert_int_equal(log_enabled_topics, 0);
    assert_false(log_configure("gc=loud"));
}

static void a_file_gets_only_its_topics(void **state) {
    AUTO_FREE char *path = checked_format("%s/log", (char *)*state);
    AUTO_FREE char *specification = checked_format("safepoint:file=%s:none:filecount=3", path);
    assert_true(log_configure(specification));
    LOG(LOG_SAFEPOINT, "line %d", 1);
    log_line(LOG_GC, "other");
    AUTO_FREE char *contents = os_read_file(path, NULL);
    assert_string_equal(contents, "line 1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selections_follow_the_syntax_of_xlog),
        TEST_WITH_DIRECTORY(a_file_gets_only_its_topics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
