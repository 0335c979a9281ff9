// fault_guard.h: runs C code that reads or writes a mapped file, which raises SIGBUS if the file has been truncated.
#pragma once

#include "base/common.h"

// Returns false if `body` has faulted. It must take no locks and reach no safepoint, as it may be abandoned anywhere.
bool run_guarding_faults(void (*body)(void *context), void *context);

// For the handler of SIGBUS. Returns only if the thread is not in such a body.
void abandon_guarded_run(void);
