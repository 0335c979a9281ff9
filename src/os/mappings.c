#include "os/mappings.h"

#include "base/memory.h"
#include "os/file.h"

#include <stdio.h>
#include <string.h>

// glibc aligns each thread's arena to its greatest size.
#define MALLOC_ARENA_ALIGNMENT (64 * MB)

bool os_visit_mappings(void (*visit)(const Mapping *mapping, void *context), void *context) {
    AUTO_FREE char *text = os_read_file("/proc/self/smaps", NULL);
    if (!text) return false;
    Mapping mapping = {0};
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        void *start, *end;
        int name_offset = 0;
        if (sscanf(line, "%p-%p %*s %*s %*s %*s %n", &start, &end, &name_offset) == 2) {
            mapping = (Mapping){.start = start, .end = end, .name = line + name_offset};
        } else if (!strncmp(line, "Rss:", 4)) {
            mapping.resident = strtoull(line + 4, NULL, 10) * KB;
            visit(&mapping, context);
        }
    }
    return true;
}

bool os_is_malloc_arena(const Mapping *mapping) {
    return *mapping->name ? !strcmp(mapping->name, "[heap]") : (uintptr_t)mapping->start % MALLOC_ARENA_ALIGNMENT == 0;
}

// getrusage would count what the process was before it became this program.
size_t os_peak_resident_size(void) {
    AUTO_FREE char *status = os_read_file("/proc/self/status", NULL);
    const char *line = status ? strstr(status, "VmHWM:") : NULL;
    return line ? strtoull(line + strlen("VmHWM:"), NULL, 10) * KB : 0;
}
