#include "thread/lock_stack.h"

enum { INITIAL_CAPACITY = 14 };

static void resize(LockStack *locks, size_t capacity) {
    size_t depth = lock_stack_depth(locks);
    Object **block =
        checked_realloc(locks->base ? locks->base - LOCK_REACH : NULL, (capacity + LOCK_REACH) * sizeof *block);
    Object **base = block + LOCK_REACH;
    memset(block, 0, LOCK_REACH * sizeof *block);
    *locks = (LockStack){.base = base, .top = base + depth, .end = base + capacity};
}

void lock_stack_initialize(LockStack *locks) { resize(locks, INITIAL_CAPACITY); }
void lock_stack_destroy(LockStack *locks) { free(locks->base - LOCK_REACH); }
void lock_stack_grow(LockStack *locks) { resize(locks, 2 * (size_t)(locks->end - locks->base)); }

void lock_stack_sink(LockStack *locks, size_t distance) {
    Object *object = lock_stack_top(locks);
    Object **entry = locks->top - 1 - distance;
    memmove(entry + 1, entry, distance * sizeof *entry);
    *entry = object;
}
