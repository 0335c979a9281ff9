// heap_log.h: the collector's log, in HotSpot's format so that its analysers can read it.
#pragma once

#include "heap/pause.h"

void heap_log_start(void);
void heap_log_pause_start(Pause *pause);
void heap_log_phase(const Pause *pause, const char *name, int64_t nanoseconds);
void heap_log_ages(const Pause *pause);
void heap_log_pause(const Pause *pause, const HeapUsage *after, int64_t nanoseconds);
void heap_log_exit(void);
