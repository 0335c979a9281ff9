// An object's rank is the number of live bytes below it. Each space receives one stretch of ranks; unless the heap is
// nearly full, the old generation receives them all. A space can hold at least its own objects, so none moves up.
#include "heap/compaction.h"

#include "heap/card_table.h"
#include "heap/generations.h"
#include "heap/live_map.h"
#include "heap/object_walk.h"
#include "heap/roots.h"

#include <string.h>

enum { SMALL_OBJECT_SIZE = 128 };

static struct {
    size_t first_rank[SPACE_COUNT + 1];  // Of what each space receives; the last is the total.
    char *dense_end;                     // Nothing below this is dead, so nothing below it moves.
} plan;

#define FOR_EACH_LIVE_OBJECT(space, object, size)                                                       \
    for (char *end_ = (space)->top, *object = (space)->start;                                           \
         (object = live_map_find(object, end_, true)) < end_ && (size = object_size((Object *)object)); \
         object += size)

// Finds the objects at which one space overflows into the next.
static void plan_overflow(void) {
    int receiver = SPACE_OLD;
    for (int source = SPACE_EDEN; source < SPACE_COUNT; source++) {
        size_t size;
        FOR_EACH_LIVE_OBJECT(&generations.spaces[source], object, size) {
            size_t rank = live_bytes_before(object);
            while (rank + size - plan.first_rank[receiver] > space_max_size(&generations.spaces[receiver]))
                plan.first_rank[++receiver] = rank;
        }
    }
}

static size_t make_plan(void) {
    Space *old = old_space();
    size_t old_live = live_map_count(old, 0), live = old_live;
    for (int index = SPACE_EDEN; index < SPACE_COUNT; index++) live = live_map_count(&generations.spaces[index], live);

    for (int index = SPACE_EDEN; index <= SPACE_COUNT; index++) plan.first_rank[index] = live;
    if (live > space_max_size(old)) plan_overflow();
    plan.dense_end = live_map_find(old->start, old->top, false);
    return live - old_live;
}

static ALWAYS_INLINE char *address_of_rank(size_t rank) {
    if (LIKELY(rank < plan.first_rank[SPACE_EDEN])) return generations.start + rank;
    int receiver = SPACE_EDEN;
    while (rank >= plan.first_rank[receiver + 1]) receiver++;
    return generations.spaces[receiver].start + (rank - plan.first_rank[receiver]);
}

static ALWAYS_INLINE Object *new_address(const Object *object) {
    return (Object *)address_of_rank(live_bytes_before(object));
}

static void adjust_root(Object **slot, UNUSED void *context) {
    if (*slot) *slot = new_address(*slot);
}

static ALWAYS_INLINE void adjust_slots(bool narrow, char *start, char *end, UNUSED void *context) {
    for (char *slot = start; slot != end; slot += slot_size(narrow)) {
        Object *target = slot_load(narrow, slot);
        if ((char *)target < plan.dense_end) continue;
        target = new_address(target);
        slot_store(narrow, slot, target);
        if (UNLIKELY(is_young(target))) card_mark(slot);
    }
}

static ALWAYS_INLINE void slide(char *destination, const char *object, size_t size) {
    if (size > SMALL_OBJECT_SIZE) {
        memmove(destination, object, size);
        return;
    }
    for (size_t done = 0; done < size; done += OBJECT_ALIGNMENT) {
        memmove(destination + done, object + done, OBJECT_ALIGNMENT);
        __asm__("" : "+r"(done));  // Or the compiler turns the loop back into a call.
    }
}

static ALWAYS_INLINE void move_and_adjust_as(bool narrow) {
    size_t rank = 0, size;
    FOR_EACH_SPACE(space) {
        FOR_EACH_LIVE_OBJECT(space, object, size) {
            Object *moved = (Object *)address_of_rank(rank);
            rank += size;
            if (object >= plan.dense_end) {
                slide((char *)moved, object, size);
                moved->mark &= ~(uint32_t)MARK_SELF_FORWARDED;
            }
            object_start_record(moved);
            object_visit_all(narrow, moved, class_of(moved), adjust_slots, NULL);
        }
    }
}

size_t compact_live_objects(void) {
    size_t young_live = make_plan();
    Space *old = old_space();
    card_table_clean(old->start, old->top);
    object_starts_forget(plan.dense_end, old->top);

    roots_visit_all(ROOTS_MARKED, adjust_root, NULL);
    references_are_narrow() ? move_and_adjust_as(true) : move_and_adjust_as(false);

    for (int index = 0; index < SPACE_COUNT; index++) {
        Space *space = &generations.spaces[index];
        space_set_top(space, space->start + (plan.first_rank[index + 1] - plan.first_rank[index]));
    }
    if (!space_is_empty(generations.to) && space_is_empty(generations.from)) generations_swap_survivors();
    return young_live;
}
