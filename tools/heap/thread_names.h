// thread_names.h: the last reading of a dump, for the only data that a report shows.
#pragma once

#include "heap/hprof_stream.h"
#include "service/analysis/object_graph.h"

// `coder_offset` is that of String.coder in an instance's record.
void read_thread_names(HprofStream *stream, ObjectGraph *graph, uint64_t coder_offset);
