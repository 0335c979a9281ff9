// The tables are indexed by address, so these tests need no memory behind the heap.
#include "heap/card_table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define START ((char *)(4 * GB))
#define END (START + 64 * MB)

static int make_table(UNUSED void **state) {
    reference_size = 4;
    return !card_table_initialize(START, END);
}

static void a_mark_is_found_through_the_summary(UNUSED void **state) {
    char *group = START + 100 * GROUP_SIZE;
    card_mark(group + 4);
    card_mark(group + 9 * CARD_SIZE);
    card_mark(group + GROUP_SIZE - 4);

    assert_ptr_equal(card_table_next_dirty_group(START, END), group);
    assert_ptr_equal(card_table_next_dirty_group(group + GROUP_SIZE, END), END);
    assert_int_equal(card_table_take_group(group), 1 | 1 << 9 | UINT64_C(1) << 63);
    assert_ptr_equal(card_table_next_dirty_group(START, END), END);
    assert_false(card_is_dirty(group));
}

static void a_range_marks_each_card_that_it_touches(UNUSED void **state) {
    card_mark_range(START + GROUP_SIZE - 4, CARD_SIZE + 8);
    card_mark_range(START + 100, 0);
    assert_int_equal(card_table_take_group(START), UINT64_C(1) << 63);
    assert_int_equal(card_table_take_group(START + GROUP_SIZE), 3);
}

static void cleaning_leaves_other_groups_alone(UNUSED void **state) {
    card_mark_range(START, 3 * GROUP_SIZE);
    card_table_clean(START, START + GROUP_SIZE + 8);
    assert_ptr_equal(card_table_next_dirty_group(START, END), START + 2 * GROUP_SIZE);
    card_table_clean(START, END);
}

static void a_card_leads_to_the_object_that_covers_it(UNUSED void **state) {
    Object *first = (Object *)START, *small = (Object *)(START + 496), *large = (Object *)(START + 528);
    Object *last = (Object *)(START + MB);
    object_start_record(first);
    object_start_record(small);
    object_start_record(large);
    object_start_record(last);

    assert_ptr_equal(object_start_before(START, first), first);
    assert_ptr_equal(object_start_before(START + CARD_SIZE, first), small);
    for (char *card = START + 2 * CARD_SIZE; card <= (char *)last; card += CARD_SIZE)
        assert_ptr_equal(object_start_before(card, first), large);
    assert_ptr_equal(object_start_before(START + 2 * MB, large), last);

    object_starts_forget((char *)last, END);
    assert_ptr_equal(object_start_before(START + 2 * MB, first), large);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mark_is_found_through_the_summary),
        cmocka_unit_test(a_range_marks_each_card_that_it_touches),
        cmocka_unit_test(cleaning_leaves_other_groups_alone),
        cmocka_unit_test(a_card_leads_to_the_object_that_covers_it),
    };
    return cmocka_run_group_tests(tests, make_table, NULL);
}
