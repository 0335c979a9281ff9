// work_stack.h: the pending work that lets a trace go depth first without recursion, and lets workers steal it.
//
// An entry is a slot or an object, as the trace chooses, or a run of slots: a power of two of slices of a large array.
// Depth first leaves an object next to those that it refers to.
//
// A stack is private, so pushing and popping need no fence; and it has address space for the worst case, so they need
// no test. Now and then its owner looks whether another worker is idle, and if so moves the oldest entries, which lead
// to the most work, to a shelf from which anyone may steal.
//
// Invariant: a worker that does not count as busy has an empty shelf. So the trace is over when none is busy.
#pragma once

#include "heap/beacon.h"
#include "os/mutex.h"

enum { WORK_SLICE_SIZE = 512, WORK_RUN_SHIFT = 56, WORK_SHELF_SIZE = 126 };

// How many entries a worker should take between calls of work_stack_share.
enum { WORK_BUDGET = 256 };

typedef uintptr_t Work;
typedef struct WorkPool WorkPool;

typedef struct CACHE_LINE_ALIGNED WorkShelf {
    Mutex lock;
    uint32_t count;
    Work entries[WORK_SHELF_SIZE];
} WorkShelf;

typedef struct WorkStack {
    Work *top, *base;
    WorkPool *pool;
    char *memory;
    size_t memory_size;
    WorkShelf shelf;
} WorkStack;

// A zeroed pool is ready to be opened, and may be opened again once it is closed.
struct WorkPool {
    WorkStack *stacks;
    int count, capacity;
    CACHE_LINE_ALIGNED int busy, idle;
    Beacon news;  // Of work on a shelf, or of the end.
};

// The pool of the traces that stop the world.
extern WorkPool pause_work;

// Gives each worker an empty stack, with room for a trace of `bytes` of objects.
void work_pool_open(WorkPool *pool, int workers, size_t bytes);
void work_pool_close(WorkPool *pool);

// A worker's part in a trace is
//
//     work_stack_join(stack);
//     push what it starts from;
//     do {
//         while (!work_stack_is_empty(stack)) { take up to WORK_BUDGET entries; work_stack_share(stack); }
//     } while (work_stack_steal(stack));
void work_stack_join(WorkStack *stack);
void work_stack_share(WorkStack *stack);

// Fills an empty stack from a shelf, waiting while any worker is busy. Returns false if the trace is over.
bool work_stack_steal(WorkStack *stack);

// Drops out of a trace that is not over. The worker's entries stay on its stack until it joins again.
void work_stack_leave(WorkStack *stack);

static ALWAYS_INLINE bool work_stack_is_empty(const WorkStack *stack) { return stack->top == stack->base; }
static ALWAYS_INLINE void work_stack_push(WorkStack *stack, const void *entry) { *stack->top++ = (Work)entry; }
// The hot loops keep a stack's top in a variable of their own, on which these work.

static ALWAYS_INLINE void work_push_if(Work **top, bool condition, const void *entry) {
    **top = (Work)entry;
    *top += condition;
}

// Pushes the whole slices that make up [start, end), and returns the new top.
Work *work_push_runs(Work *top, const char *start, const char *end);

// Pushes all of [start, end) but its first slice or less, and returns the end of that.
static ALWAYS_INLINE char *work_push_all_but_slice(Work **top, char *start, char *end) {
    if (LIKELY(end - start <= WORK_SLICE_SIZE)) return end;
    char *rest = end - align_down((size_t)(end - start) - 1, WORK_SLICE_SIZE);
    *top = work_push_runs(*top, rest, end);
    return rest;
}

// A run's slots are [work_run_start, work_run_end).
static ALWAYS_INLINE bool work_is_run(Work entry) { return entry >> WORK_RUN_SHIFT; }
static ALWAYS_INLINE char *work_run_start(Work run) { return (char *)(run & (((Work)1 << WORK_RUN_SHIFT) - 1)); }
static ALWAYS_INLINE char *work_run_end(Work run) {
    return work_run_start(run) + ((size_t)1 << (run >> WORK_RUN_SHIFT));
}
