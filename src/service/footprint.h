// footprint.h: where the process's resident memory is.
//
// The parts are the kernel's own count of each mapping, so they add up to what `ps` shows. What they hold is the VM's
// count.
#pragma once

#include "base/text.h"

// Appends the account as a table. The caller is RUNNING, and may reach a safepoint.
void footprint_describe(Text *text);
