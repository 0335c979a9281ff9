#include "service/hprof/heap_dump.h"

#include "heap/heap.h"
#include "heap/inspection.h"
#include "os/clock.h"
#include "service/hprof/dump.h"
#include "thread/safepoint.h"

#include <errno.h>

void declare_name(Dump *dump, const char *text) {
    size_t length = strlen(text);
    if (string_map_get(&dump->names, text)) return;
    uintptr_t identifier = dump->names.count + 1;
    string_map_put(&dump->names, text, (void *)identifier);
    begin_record(&dump->writer, HPROF_STRING, identifier_size() + length);
    put_identifier(&dump->writer, identifier);
    put_values(&dump->writer, text, 1, length);
}

void put_name(Dump *dump, const char *text) {
    put_identifier(&dump->writer, (uintptr_t)string_map_get(&dump->names, text));
}

static void write_records(DumpFile *file) {
    ARENA_SCOPE(arena);
    Dump dump = {.writer = writer_begin(file), .arena = &arena};
    declare_class_names(&dump);
    declare_frame_names(&dump);
    write_class_list(&dump);
    write_stacks(&dump);
    write_classes(&dump);
    heap_for_each_object(write_object, &dump);
    write_roots(&dump);
    writer_end(&dump.writer);
    string_map_free(&dump.names);
    pointer_map_free(&dump.class_serials);
    pointer_map_free(&dump.shapes);
}

typedef struct Job {
    DumpFile *file;
    bool is_live_only;
    int64_t size;
    int error;
} Job;

static void finish(Job *job, bool is_complete) {
    job->size = dump_file_close(job->file, is_complete);
    job->error = errno;
}

// The file is complete before any other thread runs, since that may be about to end the VM.
static void run_job(void *context) {
    Job *job = context;
    if (job->is_live_only) collector->collect_full(CAUSE_HEAP_DUMP, false);
    write_records(job->file);
    finish(job, true);
}

bool heap_dump(Thread *thread, const HeapDumpRequest *request, Text *report, Text *fault) {
    int64_t start = os_monotonic_nanoseconds();
    if (thread) thread_leave_running(thread, THREAD_BLOCKED);  // Opening a pipe waits for its reader.
    Job job = {.file = dump_file_open(request->path, request->gzip_level, request->may_overwrite),
               .is_live_only = request->is_live_only};
    if (!job.file) text_printf(fault, "Unable to create %s: %m", request->path);
    if (thread) thread_enter_running(thread);
    if (!job.file) return false;

    if (!thread)
        run_job(&job);
    else if (!heap_inspect(thread, run_job, &job))
        finish(&job, false);
    if (job.size < 0)
        text_printf(fault, "Unable to write %s: %s", request->path, strerror(job.error));
    else
        text_printf(report, "Heap dump file created [%lld bytes in %.3f secs]\n", (long long)job.size,
                    (double)(os_monotonic_nanoseconds() - start) / NANOSECONDS_PER_SECOND);
    return job.size >= 0;
}
