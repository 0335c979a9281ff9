// work_stack.h: the stack of pending work that lets a trace go depth first without recursion.
//
// An entry is a slot or an object, as the trace chooses; or, in two words, the rest of a long run of slots, so that a
// large array is taken a slice at a time. Depth first leaves an object next to those that it refers to.
//
// The stack is given address space for the worst case, so pushing needs no test. It pays only for what it touches.
#pragma once

#include "base/common.h"

typedef struct WorkStack {
    char **base, **top;
} WorkStack;

enum { WORK_SLICE_SIZE = 512, WORK_RUN_TAG = 1 };

// An empty stack with room for a trace of `bytes` of objects. Only one is open at a time.
WorkStack work_stack_open(size_t bytes);
void work_stack_close(void);

static ALWAYS_INLINE bool work_stack_is_empty(const WorkStack *stack) { return stack->top == stack->base; }
static ALWAYS_INLINE void work_stack_push(WorkStack *stack, void *entry) { *stack->top++ = entry; }
static ALWAYS_INLINE char *work_stack_pop(WorkStack *stack) { return *--stack->top; }

// Returns the end of the first slice of [start, end), and pushes the rest, if any.
static ALWAYS_INLINE char *work_stack_slice(WorkStack *stack, char *start, char *end) {
    if (LIKELY(end - start <= WORK_SLICE_SIZE)) return end;
    work_stack_push(stack, end);
    work_stack_push(stack, start + WORK_SLICE_SIZE + WORK_RUN_TAG);
    return start + WORK_SLICE_SIZE;
}

// Whether a popped entry is the start of such a rest. Its end is then on top of the stack.
static ALWAYS_INLINE bool work_is_run(const char *entry) { return (uintptr_t)entry & WORK_RUN_TAG; }
static ALWAYS_INLINE char *work_run_start(char *entry) { return entry - WORK_RUN_TAG; }
