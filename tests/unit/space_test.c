#include "heap/space.h"

#include "heap/workers.h"
#include "os/virtual_memory.h"

#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define SIZE (8 * MB)

static Space space;

static int make_space(UNUSED void **state) {
    char *memory = os_reserve_low(SIZE);
    if (!memory || !os_commit(memory, SIZE)) return 1;
    space_initialize(&space, memory, SIZE);
    return 0;
}

static char *claim(size_t size) { return space_claim(&space, size, &size); }

static void claims_stop_at_the_working_size(UNUSED void **state) {
    space_set_working_size(&space, KB);
    assert_ptr_equal(claim(1000), space.start);
    assert_null(claim(32));

    size_t size = 512;
    assert_ptr_equal(space_claim(&space, 16, &size), space.start + 1000);
    assert_int_equal(size, 24);
    assert_int_equal(space_used(&space), KB);
}

static void room_is_made_up_to_the_end(UNUSED void **state) {
    assert_false(space_make_room(&space, SIZE + 8));
    assert_true(space_make_room(&space, SIZE));
    assert_non_null(claim(SIZE));
    assert_false(space_make_room(&space, 8));
}

static void nothing_is_claimed_once_a_collector_has_passed_the_limit(UNUSED void **state) {
    space_set_working_size(&space, KB);
    space_set_top(&space, space.start + 2 * KB);
    assert_null(claim(8));
    assert_int_equal(space_capacity(&space), 2 * KB);
}

static void reused_memory_is_cleared(UNUSED void **state) {
    space_set_working_size(&space, SIZE);
    memset(claim(64), 1, 64);
    space_set_top(&space, space.start);

    char *memory = claim(128);
    space_clear(&space, memory, 128);
    assert_memory_equal(memory, (char[128]){0}, 128);
}

static void shrinking_gives_back_only_what_is_unused(UNUSED void **state) {
    space_set_working_size(&space, SIZE);
    memset(claim(SIZE), 1, SIZE);
    space_set_top(&space, space.start + 3 * MB);
    space_set_working_size(&space, MB);
    assert_int_equal(space.start[3 * MB - 1], 1);
    assert_ptr_equal(space.untouched, space.start + 4 * MB);
    assert_int_equal(space.start[4 * MB], 0);
    assert_int_equal(space.start[SIZE - 1], 0);
}

static void a_walk_skips_unused_buffers(UNUSED void **state) {
    space_set_working_size(&space, SIZE);
    Object *object = (Object *)(claim(KB) + 800);
    object->class_address = 8;
    assert_ptr_equal(space_next_object(&space, space.start), object);
    assert_null(space_next_object(&space, (char *)(object + 1)));
}

enum { CLAIMANTS = 4 };
static size_t kept_words[CLAIMANTS];

// Fills the first part of each claim with the worker's own words, and gives the rest back.
static void claim_until_full(int worker, UNUSED void *context) {
    unsigned seed = (unsigned)worker;
    for (;;) {
        size_t size = (size_t)(rand_r(&seed) % 200 + 2) * sizeof(Object);
        Object *start = (Object *)space_claim(&space, sizeof(Object), &size);
        if (!start) return;
        size_t kept = (size_t)rand_r(&seed) % (size / sizeof(Object)) + 1;
        for (size_t index = 0; index < kept; index++) start[index] = (Object){(uint32_t)worker, .class_address = 8};
        kept_words[worker] += kept;
        space_give_back(&space, (char *)(start + kept), (char *)start + size);
    }
}

static void racing_claims_never_overlap_and_leave_only_gaps(UNUSED void **state) {
    space_set_working_size(&space, SIZE);
    memset(space.start, 1, SIZE);
    workers_run(CLAIMANTS, claim_until_full, NULL);
    size_t found_words[CLAIMANTS] = {0};
    for (Object *word = (Object *)space.start; (word = space_next_object(&space, (char *)word)); word++) {
        if (word->mark >= CLAIMANTS) fail_msg("the walk has met unused memory");
        found_words[word->mark]++;
    }
    assert_memory_equal(found_words, kept_words, sizeof found_words);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(claims_stop_at_the_working_size, make_space),
        cmocka_unit_test_setup(room_is_made_up_to_the_end, make_space),
        cmocka_unit_test_setup(nothing_is_claimed_once_a_collector_has_passed_the_limit, make_space),
        cmocka_unit_test_setup(reused_memory_is_cleared, make_space),
        cmocka_unit_test_setup(shrinking_gives_back_only_what_is_unused, make_space),
        cmocka_unit_test_setup(a_walk_skips_unused_buffers, make_space),
        cmocka_unit_test_setup(racing_claims_never_overlap_and_leave_only_gaps, make_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
