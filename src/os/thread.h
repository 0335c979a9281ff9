// thread.h: the system's threads.
#pragma once

#include "base/common.h"

// Starts a thread that nobody will join. Returns false if the system has no room for it.
bool os_start_thread(void *(*run)(void *argument), void *argument, size_t stack_size);

// Names the calling thread for tools such as top, which show the first 15 bytes.
void os_set_thread_name(const char *name);

// The processor time of one of this process's threads, by its kernel identifier; -1 if it has ended.
int64_t os_cpu_nanoseconds_of(int32_t thread_id, bool with_system_time);
