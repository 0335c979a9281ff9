#include "cache/archive.h"
#include "cache/stream.h"
#include "unit/testing.h"

// Stands for one process. An archive lasts as long as its process, so nothing closes it.
static Archive *open_in(void **state) {
    static Archive archives[16];
    static size_t count;
    archive_open(&archives[count], *state, "program");
    return &archives[count++];
}

// Each letter is a version.
static void add_each(Archive *archive, uint64_t key, const char *letters) {
    for (; *letters; letters++) assert_true(archive_add(archive, key, letters, 1));
}

static void assert_offers(const Archive *archive, uint64_t key, const char *letters) {
    TEXT_SCOPE(offered);
    for (Version *version = archive_find(archive, key); version; version = archive_next(archive, version))
        text_append_bytes(&offered, version->bytes, version->size);
    assert_string_equal(text_string(&offered), letters);
}

static void versions_come_back_last_used_first(void **state) {
    Archive *first = open_in(state);
    add_each(first, UINT64_MAX, "z");
    add_each(first, 7, "abc");
    assert_offers(first, 7, "");
    assert_true(archive_write(first));

    Archive *second = open_in(state);
    assert_offers(second, 7, "cba");
    assert_offers(second, 8, "");
    add_each(second, 7, "d");
    Version *oldest = archive_find(second, 7) + 2;
    assert_true(archive_claim(second, oldest, "one"));
    assert_false(archive_claim(second, oldest, "another"));
    assert_true(archive_write(second));

    Archive *third = open_in(state);
    assert_offers(third, 7, "adcb");
    assert_offers(third, UINT64_MAX, "z");
}

static void a_key_keeps_only_its_latest_versions(void **state) {
    Archive *first = open_in(state);
    add_each(first, 1, "abcdefghi");
    add_each(first, 2, "jk");
    assert_true(archive_write(first));
    Archive *second = open_in(state);
    assert_offers(second, 1, "ihgfed");
    assert_offers(second, 2, "kj");
}

static void a_process_that_adds_nothing_writes_nothing(void **state) {
    Archive *idle = open_in(state), *busy = open_in(state);
    add_each(busy, 1, "a");
    assert_true(archive_write(busy) && archive_write(idle));
    assert_offers(open_in(state), 1, "a");
}

static void contents_that_are_cut_short_are_no_archive(void **state) {
    Archive *whole = open_in(state);
    add_each(whole, 1, "ab");
    assert_true(archive_write(whole));
    StoreRecord file = open_in(state)->file;
    assert_true(store_write(*state, "program", file.bytes, file.size - 1));
    assert_offers(open_in(state), 1, "");
}

static void a_stream_gives_back_what_was_put_and_then_zeros(void **state) {
    const uint64_t numbers[] = {0, 127, 128, UINT32_MAX, UINT64_MAX};
    TEXT_SCOPE(stream);
    for (size_t index = 0; index < COUNT_OF(numbers); index++) put_number(&stream, numbers[index]);
    text_append(&stream, "unterminated");
    StreamReader reader = {.next = (uint8_t *)stream.characters, .end = (uint8_t *)stream.characters + stream.length};
    for (size_t index = 0; index < COUNT_OF(numbers); index++) assert_int_equal(take_number(&reader), numbers[index]);
    assert_false(reader.has_overrun);
    assert_string_equal(take_string(&reader), "");
    assert_true(reader.has_overrun);
    reader.next = reader.end;
    assert_int_equal(take_number(&reader) | take_hash(&reader), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_WITH_DIRECTORY(versions_come_back_last_used_first),
        TEST_WITH_DIRECTORY(a_key_keeps_only_its_latest_versions),
        TEST_WITH_DIRECTORY(a_process_that_adds_nothing_writes_nothing),
        TEST_WITH_DIRECTORY(contents_that_are_cut_short_are_no_archive),
        cmocka_unit_test(a_stream_gives_back_what_was_put_and_then_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
