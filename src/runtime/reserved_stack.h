// reserved_stack.h: @ReservedStackAccess (JEP 270). The library's locks change their state in several steps, and a
// StackOverflowError between two of them would leave a lock held by nobody. So such a method may finish its work a
// little beyond the end of the stack.
//
// The stack's limit stays where it is: every call beyond it takes the interpreter's slow path, and asks here.
#pragma once

#include "thread/thread.h"

// Whether the calling thread may push an interpreted frame that ends at `address`, which is beyond its limit.
// Never reaches a safepoint.
bool may_use_reserved_stack(Thread *thread, uintptr_t address);
