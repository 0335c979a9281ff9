// own_library.h: the file that the VM itself was loaded from.
#pragma once

#include "base/common.h"

// Differs between any two builds whose code differs.
uint64_t os_own_library_hash(void);

// Where it lies in this process. An address within it is at the same distance from there in every process.
const char *os_own_library_start(void);
bool os_own_library_contains(const void *address);
