// vm_stack.h: the memory of VM stacks. A few are kept for later threads, since mapping and unmapping one costs a third
// of a short thread's life.
//
// A stack's mapping is, from low addresses to high: a guard page, the stack for signal handlers, headroom for what no
// check covers, and the stack proper. A StackOverflowError is made without running Java, so it needs no reserve.
#pragma once

#include "base/common.h"

#define SIGNAL_STACK_SIZE (128 * KB)

// Returns the lowest address of the stack proper, whose contents are undefined, or NULL. The size is in whole pages.
char *vm_stack_allocate(size_t size);
void vm_stack_free(char *floor, size_t size);

char *signal_stack_beneath(char *floor);
