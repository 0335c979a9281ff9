#include "thread/lock_stack.h"

enum { INITIAL_CAPACITY = 15 };

static void resize(LockStack *locks, size_t capacity) {
    size_t depth = lock_stack_depth(locks);
    Object **block = checked_realloc(locks->base ? locks->base - 1 : NULL, (capacity + 1) * sizeof *block);
    block[0] = NULL;
    *locks = (LockStack){.base = block + 1, .top = block + 1 + depth, .end = block + 1 + capacity};
}

void lock_stack_initialize(LockStack *locks) { resize(locks, INITIAL_CAPACITY); }
void lock_stack_destroy(LockStack *locks) { free(locks->base - 1); }
void lock_stack_grow(LockStack *locks) { resize(locks, 2 * (size_t)(locks->end - locks->base)); }

void lock_stack_sink(LockStack *locks, size_t distance) {
    Object *object = lock_stack_top(locks);
    Object **entry = locks->top - 1 - distance;
    memmove(entry + 1, entry, distance * sizeof *entry);
    *entry = object;
}
