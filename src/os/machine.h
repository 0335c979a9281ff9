// machine.h: how much of the machine this process may use.
//
// Both answers respect the limits of the control group (version 1 or 2) and the options that override them.
// They are found at the first call, which reads a few small files.
#pragma once

#include "base/common.h"

int os_processor_count(void);
size_t os_memory_size(void);
