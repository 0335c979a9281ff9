#include "base/bitset.h"
#include "base/pointer_map.h"
#include "base/string_map.h"
#include "base/text.h"
#include "base/vector.h"
#include "unit/testing.h"

#include <malloc.h>
#include <sys/mman.h>

#define KEY_COUNT 500

static void arena_blocks_are_zeroed_aligned_and_apart(void **state) {
    ARENA_SCOPE(arena);
    assert_non_null(arena_allocate(&arena, 0));
    uint8_t *blocks[300];
    for (size_t index = 0; index < COUNT_OF(blocks); index++) {
        size_t size = index * index;
        blocks[index] = arena_allocate(&arena, size);
        assert_int_equal((uintptr_t)blocks[index] % 8, 0);
        for (size_t byte = 0; byte < size; byte++) assert_int_equal(blocks[index][byte], 0);
        memset(blocks[index], (int)index, size);
    }
    for (size_t index = 1; index < COUNT_OF(blocks); index++) {
        assert_int_equal(blocks[index][0], (uint8_t)index);
        assert_int_equal(blocks[index][index * index - 1], (uint8_t)index);
    }
    assert_string_equal(arena_strndup(&arena, "abc", 2), "ab");
    assert_string_equal(arena_format(&arena, "%d", 12), "12");
}

static void check_vector(Arena *arena) {
    VECTOR(int) numbers = {.arena = arena};
    VECTOR_FOR_EACH(&numbers, each) { fail(); }
    VECTOR_PUSH(&numbers, 0);
    for (int count = 1; count < 100; count++) VECTOR_PUSH(&numbers, VECTOR_LAST(&numbers) + 1);
    assert_int_equal(VECTOR_POP(&numbers), 99);
    VECTOR_RESIZE(&numbers, 4);
    VECTOR_INSERT(&numbers, 1, 9);
    VECTOR_REMOVE(&numbers, 2);
    VECTOR_SWAP_REMOVE(&numbers, 0);
    VECTOR_RESIZE(&numbers, 4);
    assert_memory_equal(numbers.items, ((int[]){3, 9, 2, 0}), 4 * sizeof(int));
    VECTOR_FREE(&numbers);
    assert_int_equal(numbers.count, 0);
}

static void vectors_work_on_the_heap_and_in_an_arena(void **state) {
    ARENA_SCOPE(arena);
    check_vector(NULL);
    check_vector(&arena);
}

static void bitsets_cross_word_boundaries(void **state) {
    ARENA_SCOPE(arena);
    Bitset some = bitset_new(&arena, 130);
    assert_int_equal(bitset_next(&some, 0), 130);
    assert_true(bitset_add(&some, 63) && bitset_add(&some, 64) && bitset_add(&some, 129) && !bitset_add(&some, 64));
    uint32_t sum = 0;
    BITSET_FOR_EACH(&some, bit) { sum += bit; }
    assert_int_equal(sum, 63 + 64 + 129);

    bitset_remove(&some, 64);
    assert_int_equal(bitset_next(&some, 64), 129);
    bitset_clear(&some);
    assert_false(bitset_contains(&some, 129));
}

static void maps_agree_with_an_array(void **state) {
    ARENA_SCOPE(arena);
    char *keys[KEY_COUNT], *values[KEY_COUNT] = {0};
    for (int index = 0; index < KEY_COUNT; index++) keys[index] = arena_format(&arena, "%d", index);
    StringMap strings = {0};
    PointerMap pointers = {0};
    srandom(1);
    for (int step = 0; step < 100000; step++) {
        long index = random() % KEY_COUNT;
        char *key = keys[index], *value = random() % 3 ? keys[random() % KEY_COUNT] : NULL;
        assert_ptr_equal(string_map_get(&strings, key), values[index]);
        assert_ptr_equal(pointer_map_get(&pointers, key), values[index]);
        assert_ptr_equal(string_map_put(&strings, key, value), values[index]);
        assert_ptr_equal(value ? pointer_map_put(&pointers, key, value) : pointer_map_remove(&pointers, key),
                         values[index]);
        values[index] = value;
    }
    assert_ptr_equal(string_map_get_n(&strings, "123/rest", 3), values[123]);
    uint32_t visited = 0;
    STRING_MAP_FOR_EACH(&strings, entry) { visited += pointer_map_get(&pointers, entry->key) == entry->value; }
    POINTER_MAP_FOR_EACH(&pointers, entry) { visited++; }
    assert_int_equal(visited, strings.count + pointers.count);
    string_map_free(&strings);
    pointer_map_free(&pointers);
}

static void text_grows_past_every_length(void **state) {
    for (int width = 1; width < 300; width++) {
        TEXT_SCOPE(text);
        assert_string_equal(text_string(&text), "");
        text_append_char(&text, '<');
        text_printf(&text, "%*d", width, 7);
        text_append(&text, ">");
        assert_int_equal(text.length, width + 2);
        assert_string_equal(text_string(&text) + width, "7>");
        text_truncate(&text, 1);
        AUTO_FREE char *taken = text_take(&text);
        assert_string_equal(taken, "<");
    }
}

static void large_containers_give_their_pages_back(void **state) {
    // As malloc itself does once a large block has been freed. A sanitizer's allocator declines.
    if (!mallopt(M_MMAP_THRESHOLD, 16 * MB) || !mallopt(M_TRIM_THRESHOLD, 32 * MB)) skip();
    VECTOR(char) bytes = {0};
    for (size_t count = 0; count < MB; count++) VECTOR_PUSH(&bytes, 1);
    void *middle = (void *)align_down((uintptr_t)bytes.items + MB / 2, 4 * KB);
    VECTOR_FREE(&bytes);
    unsigned char is_resident = 0;
    mincore(middle, 1, &is_resident);  // It fails if the page is no longer mapped at all.
    assert_false(is_resident & 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_blocks_are_zeroed_aligned_and_apart),
        cmocka_unit_test(vectors_work_on_the_heap_and_in_an_arena),
        cmocka_unit_test(bitsets_cross_word_boundaries),
        cmocka_unit_test(maps_agree_with_an_array),
        cmocka_unit_test(text_grows_past_every_length),
        cmocka_unit_test(large_containers_give_their_pages_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
