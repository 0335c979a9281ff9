#include "heap/work_stack.h"

#include "heap/workers.h"
#include "os/virtual_memory.h"

#include <stdlib.h>
#include <string.h>

// All of a stack that stays resident between collections.
#define KEPT_SIZE (32 * KB)

// Holds the slots of a group of cards, which a trace pushes beyond those of its objects.
#define SPARE_SIZE (256 * KB)

WorkPool pause_work;

// Opening and closing.

static void rewind_stack(WorkStack *stack) { stack->base = stack->top = (Work *)stack->memory; }

static bool can_allocate(size_t size) {
    void *memory = os_allocate_pages(size);
    if (memory) os_release(memory, size);
    return memory;
}

// Where address space is rationed, the stacks take at most half of what is left. No ordinary graph comes near the worst
// case, and one that overflows them stops at a guard page.
static void replace_stacks(WorkPool *pool, size_t size) {
    WorkStack *end = pool->stacks + pool->count;
    for (WorkStack *stack = pool->stacks; stack < end; stack++)
        if (stack->memory) os_release(stack->memory, stack->memory_size + OS_PAGE_SIZE);
    while (size >= 2 * SPARE_SIZE && !can_allocate(2 * size * (size_t)pool->count)) size /= 2;
    size = align_up(size, OS_PAGE_SIZE);
    for (WorkStack *stack = pool->stacks; stack < end; stack++) {
        stack->memory_size = size;
        stack->memory = os_allocate_pages(size + OS_PAGE_SIZE);
        if (!stack->memory) FATAL("no address space for a work stack of %zu bytes", size);
        os_uncommit(stack->memory + size, OS_PAGE_SIZE);
        os_advise_huge_pages(stack->memory, size, false);
    }
}

void work_pool_open(WorkPool *pool, int workers, size_t bytes) {
    if (workers > pool->capacity) {
        WorkStack *stacks = workers_allocate(workers, sizeof *stacks);
        if (pool->stacks) memcpy(stacks, pool->stacks, (size_t)pool->capacity * sizeof *stacks);
        free(pool->stacks);
        pool->stacks = stacks;
        pool->capacity = workers;
    }
    pool->count = workers;
    // At worst every 32-bit slot is pending at once.
    size_t needed = bytes / sizeof(uint32_t) * sizeof(Work) + SPARE_SIZE, least = SIZE_MAX;
    for (int worker = 0; worker < workers; worker++) least = MINIMUM(least, pool->stacks[worker].memory_size);
    if (least < needed) replace_stacks(pool, needed + needed / 2);
    for (WorkStack *stack = pool->stacks; stack < pool->stacks + workers; stack++) {
        stack->pool = pool;
        rewind_stack(stack);
    }
}

void work_pool_close(WorkPool *pool) {
    for (WorkStack *stack = pool->stacks; stack < pool->stacks + pool->count; stack++) {
        char *beyond = stack->memory + KEPT_SIZE;
        if (*(Work *)beyond) os_discard(beyond, stack->memory_size - KEPT_SIZE);
    }
}

// Runs. The longest is pushed first, so that it is what a thief gets, and the slices are popped in order.

Work *work_push_runs(Work *top, const char *start, const char *end) {
    for (size_t size = (size_t)(end - start); size;) {
        int exponent = 63 - __builtin_clzll(size);
        size -= (size_t)1 << exponent;
        end -= (size_t)1 << exponent;
        *top++ = (Work)end | (Work)exponent << WORK_RUN_SHIFT;
    }
    return top;
}

// Stealing.

void work_stack_join(WorkStack *stack) { __atomic_add_fetch(&stack->pool->busy, 1, __ATOMIC_SEQ_CST); }

static bool shelf_is_empty(const WorkShelf *shelf) { return !__atomic_load_n(&shelf->count, __ATOMIC_SEQ_CST); }

// Sharing moves the base up. A worker that keeps refilling its stack from cards or roots has no bound on what it
// shares, so it takes that room back whenever the stack is empty.
void work_stack_share(WorkStack *stack) {
    if (work_stack_is_empty(stack)) rewind_stack(stack);
    WorkShelf *shelf = &stack->shelf;
    size_t count = MINIMUM((size_t)(stack->top - stack->base) / 2, WORK_SHELF_SIZE);
    if (!LOAD_RELAXED(&stack->pool->idle) || !count || !shelf_is_empty(shelf)) return;

    mutex_lock(&shelf->lock);
    memcpy(shelf->entries, stack->base, count * sizeof(Work));
    STORE_RELAXED(&shelf->count, (uint32_t)count);
    mutex_unlock(&shelf->lock);
    stack->base += count;
    beacon_flash(&stack->pool->news, 1);
}

static bool take_shelf(WorkStack *stack, WorkShelf *shelf) {
    if (shelf_is_empty(shelf)) return false;
    MUTEX_SCOPE(&shelf->lock);
    uint32_t count = shelf->count;
    memcpy(stack->top, shelf->entries, count * sizeof(Work));
    stack->top += count;
    STORE_RELAXED(&shelf->count, 0);
    return count;
}

static void cease_work(WorkPool *pool) {
    if (!__atomic_sub_fetch(&pool->busy, 1, __ATOMIC_SEQ_CST)) beacon_flash_all(&pool->news);
}

// The thief counts as busy before it takes anything, or the others could find the trace over while it holds work.
static bool steal_from_others(WorkStack *thief) {
    WorkPool *pool = thief->pool;
    for (int distance = 1; distance < pool->count; distance++) {
        WorkShelf *shelf = &pool->stacks[(thief - pool->stacks + distance) % pool->count].shelf;
        if (shelf_is_empty(shelf)) continue;
        work_stack_join(thief);
        if (take_shelf(thief, shelf)) return true;
        cease_work(pool);
    }
    return false;
}

bool work_stack_steal(WorkStack *stack) {
    WorkPool *pool = stack->pool;
    rewind_stack(stack);
    if (take_shelf(stack, &stack->shelf)) return true;

    cease_work(pool);
    __atomic_add_fetch(&pool->idle, 1, __ATOMIC_RELAXED);
    for (;;) {
        uint32_t seen = beacon_read(&pool->news);
        if (steal_from_others(stack) || !__atomic_load_n(&pool->busy, __ATOMIC_SEQ_CST)) break;
        beacon_await(&pool->news, seen);
    }
    __atomic_sub_fetch(&pool->idle, 1, __ATOMIC_RELAXED);
    return !work_stack_is_empty(stack);
}

void work_stack_leave(WorkStack *stack) {
    take_shelf(stack, &stack->shelf);
    cease_work(stack->pool);
}
