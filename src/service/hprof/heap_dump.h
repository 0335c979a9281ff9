// heap_dump.h: the heap as a file in HPROF format, which memory analysers read.
#pragma once

#include "base/text.h"
#include "thread/thread.h"

typedef struct HeapDumpRequest {
    const char *path;
    int gzip_level;     // 0 for none.
    bool is_live_only;  // Collect first.
    bool may_overwrite;
} HeapDumpRequest;

// Stops the world, but runs no Java code and allocates nothing in the heap. Adds a line to `report`, or the cause of
// its failure to `fault`. A NULL `thread` is one that has stopped the world already, for a pause.
bool heap_dump(Thread *thread, const HeapDumpRequest *request, Text *report, Text *fault);
