// unloading.h: when to look for classes that can be unloaded, and forgetting those that the collector finds.
#pragma once

#include "model/class.h"

// Called before metaspace grows by a class. Collects if it is past its high-water mark, and throws OutOfMemoryError if
// it would still pass its limit.
MAY_THROW bool make_room_in_metaspace(Thread *thread, size_t size);

// HeapHooks.unload_dead_loaders.
void unload_dead_loaders(void);

uint64_t unloaded_class_count(void);
uint64_t unloaded_class_bytes(void);

// The size of metaspace that starts the next collection.
size_t metaspace_high_water_mark(void);
