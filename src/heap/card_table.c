#include "heap/card_table.h"

#include "os/virtual_memory.h"

#include <string.h>

_Static_assert(CARD_CLEAN == 0 && CARD_DIRTY == 1, "fresh pages are clean, and a card is one bit of its byte");
_Static_assert(1 << SUMMARY_SHIFT == 8 * sizeof(CardSet), "a group's cards fill a CardSet");

Barrier heap_barrier;
uint8_t *object_starts;

static size_t card_index(const void *address) { return (uintptr_t)address >> CARD_SHIFT; }
static size_t group_index(const void *address) { return (uintptr_t)address >> GROUP_SHIFT; }

static uint64_t eight_entries(const uint8_t *entries) {
    uint64_t word;
    memcpy(&word, entries, sizeof word);
    return word;
}

uintptr_t card_table_lowest_start(size_t heap_size) { return heap_size >> (SUMMARY_SHIFT - 1); }

static bool commit_entries(uint8_t *table, size_t first, size_t last) {
    first = align_down(first, OS_PAGE_SIZE);
    return os_commit(table + first, align_up(last + 1, OS_PAGE_SIZE) - first);
}

bool card_table_initialize(const char *heap_start, const char *heap_end) {
    CHECK(group_index(heap_end) <= card_index(heap_start));
    size_t size = align_up(card_index(heap_end) + 1, OS_PAGE_SIZE);
    uint8_t *table = references_are_narrow() ? os_reserve_low(size) : os_reserve(size);
    uint8_t *starts = os_allocate_pages(align_up(card_index(heap_end) - card_index(heap_start), OS_PAGE_SIZE));
    if (!table || !starts) return false;

    heap_barrier.card_table = table;
    object_starts = (uint8_t *)((uintptr_t)starts - card_index(heap_start));
    return commit_entries(table, group_index(heap_start), group_index(heap_end)) &&
           commit_entries(table, card_index(heap_start), card_index(heap_end));
}

void card_mark_range(const void *start, size_t size) {
    if (!size) return;
    uintptr_t end = (uintptr_t)start + size;
    for (uintptr_t card = align_down((uintptr_t)start, CARD_SIZE); card < end; card += CARD_SIZE)
        card_mark((void *)card);
}

bool card_is_dirty(const void *address) {
    return heap_barrier.card_table[card_index(address)] && heap_barrier.card_table[group_index(address)];
}

char *card_table_next_dirty_group(char *group, char *end) {
    if (group >= end) return end;
    const uint8_t *summary = heap_barrier.card_table;
    const uint8_t *dirty = memchr(summary + group_index(group), CARD_DIRTY, group_index(end) - group_index(group));
    return dirty ? (char *)((uintptr_t)(dirty - summary) << GROUP_SHIFT) : end;
}

CardSet card_table_take_group(const char *group) {
    uint8_t *cards = heap_barrier.card_table + card_index(group);
    CardSet dirty = 0;
    // The product gathers the low bits of eight bytes in its top byte.
    for (int first = 0; first < 1 << SUMMARY_SHIFT; first += 8)
        dirty |= (eight_entries(cards + first) * UINT64_C(0x0102040810204080) >> 56) << first;
    memset(cards, CARD_CLEAN, 1 << SUMMARY_SHIFT);
    heap_barrier.card_table[group_index(group)] = CARD_CLEAN;
    return dirty;
}

void card_table_clean(char *start, char *end) {
    end = (char *)align_up((uintptr_t)end, GROUP_SIZE);
    char *group = (char *)align_down((uintptr_t)start, GROUP_SIZE);
    while ((group = card_table_next_dirty_group(group, end)) < end) card_table_take_group(group);
}

void object_starts_forget(const char *start, const char *end) {
    if (start < end) memset(object_starts + card_index(start), 0, card_index(end - 1) - card_index(start) + 1);
}

Object *object_start_before(const char *card, Object *known) {
    size_t index = card_index(card), lowest = card_index(known);
    while (index >= lowest + 8 && !eight_entries(object_starts + index - 8)) index -= 8;
    while (index-- > lowest)
        if (object_starts[index])
            return (Object *)((index << CARD_SHIFT) + (size_t)(object_starts[index] - 1) * OBJECT_ALIGNMENT);
    return known;
}
