// Handles keep their slots, end with their scopes, and do not pile up when they are deleted.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "thread/handle.h"

static Object objects[1000];

static void count_root(Object **slot, void *count) { ++*(size_t *)count; }

static size_t root_count(Thread *thread) {
    size_t count = 0;
    handles_visit(thread, count_root, &count);
    return count;
}

static int make_thread(void **state) { return !(*state = thread_create(0)); }

static int destroy_thread(void **state) {
    thread_destroy(*state);
    return 0;
}

static void handles_last_as_long_as_their_scope(void **state) {
    Thread *thread = *state;
    HANDLE_SCOPE(thread);
    Handle outer = handle_new(thread, &objects[0]);
    {
        HANDLE_SCOPE(thread);
        Handle handles[COUNT_OF(objects)];
        for (size_t index = 0; index < COUNT_OF(objects); index++) handles[index] = handle_new(thread, &objects[index]);
        for (size_t index = 0; index < COUNT_OF(objects); index++)
            assert_ptr_equal(handle_get(handles[index]), &objects[index]);
        assert_int_equal(root_count(thread), COUNT_OF(objects) + 1);
    }
    assert_int_equal(root_count(thread), 1);
    assert_true(handle_belongs_to(thread, outer.slot));
}

static void deleted_slots_are_used_again(void **state) {
    Thread *thread = *state;
    HANDLE_SCOPE(thread);
    Handle previous = handle_new(thread, &objects[0]);
    Object **end = thread->handles.end;
    for (size_t index = 1; index < COUNT_OF(objects); index++) {
        Handle next = handle_new(thread, &objects[index]);
        handle_delete(thread, previous);
        assert_false(handle_belongs_to(thread, previous.slot));
        previous = next;
    }
    assert_int_equal(root_count(thread), 1);
    assert_ptr_equal(thread->handles.end, end);
}

static void local_frames_nest(void **state) {
    Thread *thread = *state;
    for (size_t depth = 0; depth < 100; depth++) {
        local_frame_push(thread);
        handle_new(thread, &objects[depth]);
    }
    for (size_t depth = 100; depth > 0; depth--) {
        assert_int_equal(root_count(thread), depth);
        local_frame_pop(thread);
    }
    local_frame_pop(thread);
    assert_int_equal(root_count(thread), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_last_as_long_as_their_scope),
        cmocka_unit_test(deleted_slots_are_used_again),
        cmocka_unit_test(local_frames_nest),
    };
    return cmocka_run_group_tests(tests, make_thread, destroy_thread);
}
