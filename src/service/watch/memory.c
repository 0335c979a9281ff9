// memory.c: the VM's spaces. Nothing here stops the program, so the figures may disagree a little.
#include "base/options.h"
#include "heap/ages.h"
#include "heap/collector.h"
#include "heap/pools.h"
#include "runtime/definition.h"
#include "runtime/java_thread.h"
#include "runtime/properties.h"
#include "runtime/unloading.h"
#include "runtime/uptime.h"
#include "service/watch/places.h"
#include "service/watch/views.h"

#include <unistd.h>

// Only the first word of the command: the program's arguments may be secrets.
bool view_vm(Session *session, UNUSED const char *argument) {
    const char *command = property_get("sun.java.command");
    json_add_integer(session->output, "pid", getpid());
    json_add_format(session->output, "program", "%.*s", command ? (int)strcspn(command, " ") : 0,
                    command ? command : "");
    json_add_string(session->output, "collector", collector->name);
    return true;
}

static void add_usage(Text *json, const char *key, Usage usage) {
    json_begin(json, key, '{');
    json_add_integer(json, "used", (int64_t)usage.used);
    json_add_integer(json, "capacity", (int64_t)MAXIMUM(usage.used, usage.capacity));
    json_add_integer(json, "maximum", (int64_t)usage.maximum);
    json_end(json, '}');
}

static void add_pool(Text *json, const char *key, Pool pool) {
    PoolUsage usage = pool_usage(pool);
    add_usage(json, key, (Usage){(size_t)usage.used, (size_t)usage.committed, (size_t)MAXIMUM(usage.maximum, 0)});
}

static void add_spaces(Text *json) {
    HeapUsage usage = heap_usage();
    add_usage(json, "heap", usage.whole);
    add_usage(json, "eden", (Usage){usage.eden.used, usage.eden_limit, usage.eden.maximum});
    json_begin(json, "survivors", '[');
    add_usage(json, NULL, usage.from_index ? usage.to : usage.from);
    add_usage(json, NULL, usage.from_index ? usage.from : usage.to);
    json_end(json, ']');
    json_add_integer(json, "from", usage.from_index);
    add_usage(json, "old", usage.old);
    add_pool(json, "metaspace", POOL_METASPACE);
    add_pool(json, "codeCache", POOL_CODE);
    json_add_integer(json, "classes", (int64_t)(loaded_class_count() - unloaded_class_count()));
}

typedef struct {
    Text map;
    size_t size;
} Regions;

// There may be thousands, so each is two characters: the initial of its kind, and how many ninths of it are in use.
static void map_region(const char *kind, size_t used, size_t size, void *context) {
    Regions *regions = context;
    text_append_char(&regions->map, kind[0]);
    text_append_char(&regions->map, (char)('0' + (9 * MINIMUM(used, size) + size - 1) / size));
    regions->size = size;
}

static void add_regions(Text *json) {
    Regions regions = {0};
    collector->visit_regions(map_region, &regions);
    json_add_string(json, "regions", text_string(&regions.map));
    json_add_integer(json, "regionSize", (int64_t)regions.size);
    text_free(&regions.map);
}

static void add_ages(Text *json) {
    json_add_integer(json, "threshold", tenuring.threshold);
    json_begin(json, "ages", '[');
    for (int age = 1; age <= MAX_AGE; age++) json_add_integer(json, NULL, (int64_t)tenuring.ages.bytes[age]);
    json_end(json, ']');
}

static void add_buffer(Text *json, const Thread *thread) {
    const char *start = LOAD_RELAXED(&thread->tlab_start), *top = LOAD_RELAXED(&thread->tlab_top),
               *limit = LOAD_RELAXED(&thread->tlab_limit);
    // The thread may be between two buffers.
    bool is_whole = start && start <= top && top <= limit && start == LOAD_RELAXED(&thread->tlab_start);
    json_begin(json, NULL, '{');
    json_add_integer(json, "id", java_thread_id(thread->java_thread));
    add_thread_name(json, "thread", thread->java_thread);
    json_add_integer(json, "used", is_whole ? top - start : 0);
    json_add_integer(json, "size", is_whole ? limit - start : 0);
    json_add_integer(json, "allocated", (int64_t)thread_allocated_bytes(thread));
    json_end(json, '}');
}

static void add_buffers(Thread *self, Text *json) {
    json_begin(json, "buffers", '[');
    thread_list_lock(self);
    FOR_EACH_THREAD(thread) {
        if (java_thread_is_visible(thread) && thread_allocated_bytes(thread)) add_buffer(json, thread);
    }
    thread_list_unlock();
    json_end(json, ']');
}

// From the time on there is no safepoint, so the pauses that are listed are those before it.
bool view_memory(Session *session, const char *argument) {
    Text *json = session->output;
    add_buffers(session->thread, json);
    json_add_integer(json, "time", uptime_nanoseconds());
    add_spaces(json);
    if (collector->visit_regions) add_regions(json);
    add_ages(json);
    add_pauses(json, strtoull(argument, NULL, 10));
    return true;
}
