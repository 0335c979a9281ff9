// memory_fault.h: turns SIGBUS in one of Unsafe's accesses into InternalError. It comes of touching a mapped file past
// its end, which any other process can bring about by truncating the file.
//
// A native method throws at once. Compiled code has no state to throw from at such an access, so it goes on as if the
// memory were zero, and throws at its next poll; the specification of MappedByteBuffer allows for that.
#pragma once

#include "jdk/natives.h"

#include <signal.h>

MAY_THROW bool throw_memory_fault(Thread *thread);

// Calls a native method that takes no locks and reaches no safepoint, and so may be abandoned anywhere.
MAY_THROW bool call_guarding_faults(VmNative access, Thread *thread, Value *locals, Value *result);

// For the handler of SIGBUS. Returns false if the fault is of another kind, and may not return at all.
bool memory_fault_recover(ucontext_t *context);
