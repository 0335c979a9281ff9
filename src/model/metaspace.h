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
// The same for what is never written again once it is filled in.
void *metaspace_allocate_constant(Metaspace *metaspace, size_t size);
void metaspace_release(Metaspace *metaspace);

// Zeroed blocks outside any arena, aligned to their size, which is a power of two of at least METASPACE_MIN_BLOCK.
enum { METASPACE_MIN_BLOCK = 256 };
void *metaspace_allocate_block(size_t size);
void metaspace_free_block(void *block, size_t size);

bool metaspace_contains(const void *address);

// An image is a copy of a metaspace that has one arena. Another process, which has allocated nothing yet, prepares for
// it, puts its two parts at the same addresses and adopts it. Their sizes are whole pages.
typedef struct MetaspaceImage {
    char *variable, *constant;
    size_t variable_size, constant_size;
} MetaspaceImage;

// Whether constants go to the part of their own, which can be mapped from a file. They stay there for ever.
void metaspace_set_constants_apart(bool are_apart);
MetaspaceImage metaspace_image(void);
bool metaspace_prepare_image(const MetaspaceImage *image);
void metaspace_adopt_image(const MetaspaceImage *image, const Metaspace *arena);
// Undoes the preparing.
void metaspace_abandon_image(const MetaspaceImage *image);

// Over all arenas and blocks.
size_t metaspace_used(void);
size_t metaspace_committed(void);
size_t metaspace_reserved(void);
