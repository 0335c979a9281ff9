// collection.h: stopping the world for a collection, which must wait for JNI's critical regions.
#pragma once

#include "thread/thread.h"

// Waits until no thread is in a critical region or collecting, and keeps it so. Returns false, without the lock, if the
// thread is itself in a critical region, so that nothing may move. It is NULL for a thread of the VM's own.
bool collection_lock(Thread *thread);
void collection_unlock(void);

// Runs `collect` with the world stopped and the buffers retired. It needs that lock if it moves objects.
void collection_run(Thread *thread, void (*collect)(void *context), void *context);

// For a collection that is not worth holding anybody up for. The answer may be out of date at once.
bool critical_region_is_open(void);
