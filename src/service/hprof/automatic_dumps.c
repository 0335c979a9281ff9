#include "service/hprof/automatic_dumps.h"

#include "base/options.h"
#include "os/file.h"
#include "os/shell.h"
#include "service/hprof/heap_dump.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

// The caller frees it.
static char *first_path(bool is_compressed) {
    const char *pattern = LOAD_RELAXED(&options.heap_dump_path);
    char given[PATH_MAX] = "";
    if (pattern && !os_expand_process_id(pattern, given, sizeof given)) return checked_strdup(pattern);
    if (*given && !os_is_directory(given)) return checked_strdup(given);
    return checked_format("%s%sjava_pid%d.hprof%s", given, *given ? "/" : "", getpid(), is_compressed ? ".gz" : "");
}

// `thread` is NULL in a pause.
static void dump_and_report(Thread *thread) {
    static uint32_t count;
    uint32_t number = __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
    int level = LOAD_RELAXED(&options.heap_dump_gzip_level);
    AUTO_FREE char *first = first_path(level > 0);
    AUTO_FREE char *path = number ? checked_format("%s.%u", first, number) : checked_strdup(first);
    dprintf(STDOUT_FILENO, "Dumping heap to %s ...\n", path);
    TEXT_SCOPE(outcome);
    bool is_written = heap_dump(thread, &(HeapDumpRequest){.path = path, .gzip_level = level}, &outcome, &outcome);
    dprintf(STDOUT_FILENO, "%s%s", text_string(&outcome), is_written ? "" : "\n");
}

// The heap has just been collected.
void dump_heap_for_error(Thread *thread, const char *message) {
    if (!LOAD_RELAXED(&options.heap_dump_on_out_of_memory_error)) return;
    dprintf(STDOUT_FILENO, "java.lang.OutOfMemoryError: %s\n", message);
    dump_and_report(thread);
}

void dump_heap_in_pause(void) { dump_and_report(NULL); }
