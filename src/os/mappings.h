// mappings.h: the process's address space, as the kernel sees it.
#pragma once

#include "base/common.h"

typedef struct {
    const char *start, *end;
    size_t resident;   // In bytes.
    const char *name;  // A file's path, the kernel's own name such as "[heap]", or "".
} Mapping;

// Visits each mapping, in the order of addresses. False if /proc cannot be read.
bool os_visit_mappings(void (*visit)(const Mapping *mapping, void *context), void *context);

// Whether the mapping is one of malloc's arenas. Its largest blocks have mappings of their own, which cannot be told.
bool os_is_malloc_arena(const Mapping *mapping);

// The most that has been resident at once, in bytes.
size_t os_peak_resident_size(void);
