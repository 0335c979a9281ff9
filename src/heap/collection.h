// collection.h: stopping the world for a collection, which must wait for JNI's critical regions.
#pragma once

#include "thread/thread.h"

// Keeps other threads from starting a collection, and may first wait for theirs. Returns false, without the lock, if
// the thread is itself in a critical region, so that nothing may move. It is NULL for a thread of the VM's own.
bool collection_lock(Thread *thread);
void collection_unlock(void);

// With that lock: runs `collect` once no thread is in a critical region, with the world stopped and the buffers
// retired.
void collection_run(Thread *thread, void (*collect)(void *context), void *context);
