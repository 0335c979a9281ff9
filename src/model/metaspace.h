// metaspace.h: memory for metadata, below 2 GB, in arenas that are freed whole when their loader dies.
#pragma once

#include "base/common.h"
#include "os/mutex.h"

typedef struct MetaspaceChunk MetaspaceChunk;

// A zeroed Metaspace is empty and ready.
typedef struct Metaspace {
    Mutex lock;
    MetaspaceChunk *chunks;
    char *top, *end;
    size_t used, capacity;
} Metaspace;

bool metaspace_initialize(void);

// Zeroed and 8-aligned. Never fails and never reaches a safepoint: the limit is enforced when classes are defined.
void *metaspace_allocate(Metaspace *metaspace, size_t size);
void metaspace_release(Metaspace *metaspace);

// Zeroed blocks outside any arena, aligned to their size, which is a power of two of at least METASPACE_MIN_BLOCK.
enum { METASPACE_MIN_BLOCK = 256 };
void *metaspace_allocate_block(size_t size);
void metaspace_free_block(void *block, size_t size);

bool metaspace_contains(const void *address);

// An image is a copy of the first metaspace_extent() bytes, with one arena. Another process, which has allocated
// nothing yet, prepares for it, puts it at the same address and adopts it.
char *metaspace_start(void);
size_t metaspace_extent(void);
bool metaspace_prepare_image(size_t size);
void metaspace_adopt_image(size_t size, const Metaspace *arena);

// Over all arenas and blocks.
size_t metaspace_used(void);
size_t metaspace_committed(void);
size_t metaspace_reserved(void);
