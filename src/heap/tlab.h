// tlab.h: thread-local allocation buffers.
//
// A buffer is zeroed whole when it is taken, and by default is small enough to be still in the first-level cache when
// its objects are initialized. What a thread leaves unused stays zero, which a walk of the heap skips.
#pragma once

#include "thread/thread.h"

// The largest buffer by default. The next one mostly follows directly, so full code prefetches this far ahead, and
// zeroing finds its memory in the second-level cache.
enum { CACHED_TLAB_SIZE = 32 * KB };

void tlabs_initialize(void);

// Takes `size` zeroed bytes of eden, in a new buffer or outside any. Returns NULL if eden is full.
char *tlab_allocate(Thread *thread, size_t size);

void tlab_retire(Thread *thread);

// With the world stopped: retires every buffer, and sizes the next ones for the threads that had one.
void tlabs_retire_all(void);
