#include "service/class_histogram.h"

#include "base/pointer_map.h"
#include "base/printable.h"
#include "heap/heap.h"
#include "heap/inspection.h"
#include "model/library.h"
#include "model/module.h"

#include <inttypes.h>

typedef struct Tally {
    Class *class;
    uint64_t instances, bytes;
} Tally;

enum { RECENT_COUNT = 1024 };

typedef struct Histogram {
    bool is_live_only;
    Arena *arena;
    PointerMap by_class;
    Tally *recent[RECENT_COUNT];  // Spares nearly every object the call into the map.
} Histogram;

static NOINLINE Tally *find_tally(Histogram *histogram, Class *class) {
    Tally *tally = pointer_map_get(&histogram->by_class, class);
    if (tally) return tally;
    tally = arena_allocate(histogram->arena, sizeof *tally);
    *tally = (Tally){.class = class};
    pointer_map_put(&histogram->by_class, class, tally);
    return tally;
}

static void count_object(Object *object, void *context) {
    Histogram *histogram = context;
    Class *class = class_of(object);
    Tally **recent = &histogram->recent[class->name_hash % RECENT_COUNT];
    if (UNLIKELY(!*recent || (*recent)->class != class)) *recent = find_tally(histogram, class);
    (*recent)->instances++;
    (*recent)->bytes += object_size_as(object, class);
}

static void count_objects(void *context) {
    Histogram *histogram = context;
    if (histogram->is_live_only) collector->collect_full(CAUSE_HEAP_INSPECTION, false);
    heap_for_each_object(count_object, histogram);
}

static int compare_tallies(const void *left_item, const void *right_item) {
    const Tally *left = left_item, *right = right_item;
    if (left->bytes != right->bytes) return left->bytes > right->bytes ? -1 : 1;
    return strcmp(left->class->name, right->class->name);
}

static void print_tally(Text *text, uint32_t rank, const Tally *tally) {
    AUTO_FREE char *name = class_external_name(tally->class);
    text_printf(text, "%4u: %13" PRIu64 "  %13" PRIu64 "  ", rank, tally->instances, tally->bytes);
    text_append_printable(text, name);
    const Package *package = tally->class->package ? tally->class->package : library.object->package;
    const Module *module = package->module;
    if (module->name)
        text_printf(text, " (%s%s%s)", module->name, module->version ? "@" : "",
                    module->version ? module->version : "");
    text_append_char(text, '\n');
}

void class_histogram(Thread *thread, bool is_live_only, Text *text) {
    ARENA_SCOPE(arena);
    Histogram histogram = {.is_live_only = is_live_only, .arena = &arena};
    heap_inspect(thread, count_objects, &histogram);

    // No class can be unloaded before this thread's next safepoint.
    VECTOR(Tally) tallies = {.arena = &arena};
    POINTER_MAP_FOR_EACH(&histogram.by_class, entry) VECTOR_PUSH(&tallies, *(Tally *)entry->value);
    pointer_map_free(&histogram.by_class);
    if (tallies.count) qsort(tallies.items, tallies.count, sizeof(Tally), compare_tallies);

    text_append(text, " num     #instances         #bytes  class name (module)\n"
                      "-------------------------------------------------------\n");
    Tally total = {0};
    for (uint32_t index = 0; index < tallies.count; index++) {
        print_tally(text, index + 1, &tallies.items[index]);
        total.instances += tallies.items[index].instances;
        total.bytes += tallies.items[index].bytes;
    }
    text_printf(text, "Total %13" PRIu64 "  %13" PRIu64 "\n", total.instances, total.bytes);
}
