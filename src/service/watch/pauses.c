// pauses.c: the latest pauses. They change with the world stopped, so a RUNNING thread reads them whole.
#include "base/memory.h"
#include "heap/pools.h"
#include "runtime/uptime.h"
#include "service/watch/views.h"

enum { KEPT_PAUSES = 2048 };

typedef struct {
    size_t eden, survivor, old;
} Occupancy;

typedef struct {
    PauseKind kind;
    CollectionCause cause;
    char title[40];
    uint32_t collection;
    int64_t start, nanoseconds;
    Occupancy before, after;
} Entry;

static Entry *ring;
static uint64_t count;

static Occupancy occupancy_of(const HeapUsage *usage) {
    return (Occupancy){usage->eden.used, usage->from.used + usage->to.used, usage->old.used};
}

void pauses_note(const Pause *pause, const HeapUsage *after) {
    if (!ring) ring = checked_calloc(KEPT_PAUSES, sizeof *ring);
    Entry *entry = &ring[count++ % KEPT_PAUSES];
    *entry = (Entry){.kind = pause->kind,
                     .cause = pause->cause,
                     .collection = pause->number,
                     .start = pause->start - vm_start_time,
                     .nanoseconds = pause_totals[pause->kind].last_end - pause->start,
                     .before = occupancy_of(&pause->before),
                     .after = occupancy_of(after)};
    memcpy(entry->title, pause->title, strnlen(pause->title, sizeof entry->title - 1));
}

void pauses_forget(void) {
    free(ring);
    ring = NULL;
    count = 0;
}

static void add_occupancy(Text *json, const char *key, Occupancy occupancy) {
    json_begin(json, key, '{');
    json_add_integer(json, "eden", (int64_t)occupancy.eden);
    json_add_integer(json, "survivor", (int64_t)occupancy.survivor);
    json_add_integer(json, "old", (int64_t)occupancy.old);
    json_end(json, '}');
}

void add_pauses(Text *json, uint64_t first) {
    static const char kinds[][12] = {[PAUSE_YOUNG] = "young", [PAUSE_FULL] = "full", [PAUSE_CONCURRENT] = "concurrent"};
    json_begin(json, "totals", '{');
    for (PauseKind kind = 0; kind < PAUSE_KIND_COUNT; kind++) {
        json_begin(json, kinds[kind], '{');
        json_add_integer(json, "count", (int64_t)pause_count(kind));
        json_add_integer(json, "nanoseconds", pause_totals[kind].nanoseconds);
        json_end(json, '}');
    }
    json_end(json, '}');

    json_add_integer(json, "nextPause", (int64_t)count);
    json_begin(json, "pauses", '[');
    for (uint64_t number = MAXIMUM(first, count - MINIMUM(count, KEPT_PAUSES)); number < count; number++) {
        const Entry *entry = &ring[number % KEPT_PAUSES];
        json_begin(json, NULL, '{');
        json_add_integer(json, "collection", entry->collection);
        json_add_string(json, "kind", kinds[entry->kind]);
        json_add_string(json, "title", entry->title);
        json_add_string(json, "cause", cause_name(entry->cause));
        json_add_integer(json, "start", entry->start);
        json_add_integer(json, "nanoseconds", entry->nanoseconds);
        add_occupancy(json, "before", entry->before);
        add_occupancy(json, "after", entry->after);
        json_end(json, '}');
    }
    json_end(json, ']');
}
