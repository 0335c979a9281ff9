// memory.h: the C heap. Running out of it is fatal, so these never return NULL. Release with free().
#pragma once

#include "base/common.h"

#include <stdlib.h>

#define ALLOCATOR __attribute__((malloc, returns_nonnull))

ALLOCATOR void *checked_malloc(size_t size);
ALLOCATOR void *checked_calloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *checked_realloc(void *block, size_t size);
ALLOCATOR char *checked_strdup(const char *string);
ALLOCATOR char *checked_strndup(const char *string, size_t length);
ALLOCATOR PRINTF_LIKE(1) char *checked_format(const char *format, ...);

// Like free(), for a block that may be large. malloc would keep megabytes of those in the arena of each thread that has
// used one, so their pages go back to the system.
void free_with_pages(void *block);

// Frees a local pointer when its scope ends: `AUTO_FREE char *path = checked_format(...);`
#define AUTO_FREE __attribute__((cleanup(free_variable)))
static inline void free_variable(const void *variable) { free_with_pages(*(void *const *)variable); }
