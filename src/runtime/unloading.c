#include "runtime/unloading.h"

#include "base/log.h"
#include "base/options.h"
#include "heap/heap.h"
#include "model/agents.h"
#include "runtime/class_extras.h"
#include "runtime/dictionary.h"
#include "runtime/exceptions.h"
#include "runtime/hierarchy.h"
#include "runtime/hooks.h"
#include "runtime/modules.h"

static size_t high_water_mark;  // 0 stands for MetaspaceSize.
static uint64_t unloaded_count, unloaded_bytes;

uint64_t unloaded_class_count(void) { return LOAD_RELAXED(&unloaded_count); }
uint64_t unloaded_class_bytes(void) { return LOAD_RELAXED(&unloaded_bytes); }
size_t metaspace_high_water_mark(void) { return MAXIMUM(LOAD_RELAXED(&high_water_mark), options.metaspace_size); }

// The mark leaves MinMetaspaceFreeRatio of itself free after a collection, and at most MaxMetaspaceFreeRatio.
static void move_high_water_mark(size_t needed) {
    size_t least = needed * 100 / (size_t)MAXIMUM(100 - options.min_metaspace_free_ratio, 1);
    size_t most = needed * 100 / (size_t)MAXIMUM(100 - options.max_metaspace_free_ratio, 1);
    STORE_RELAXED(&high_water_mark, MAXIMUM(MINIMUM(LOAD_RELAXED(&high_water_mark), most), least));
}

static size_t metaspace_limit(void) {
    // Metadata other than classes is never refused, so some of the reservation is kept for it.
    size_t limit = metaspace_reserved() / 8 * 7;
    return options.max_metaspace_size ? MINIMUM(options.max_metaspace_size, limit) : limit;
}

bool make_room_in_metaspace(Thread *thread, size_t size) {
    size_t mark = metaspace_high_water_mark(), limit = metaspace_limit();
    if (metaspace_committed() + size <= MINIMUM(mark, limit)) return true;

    heap_collect(thread, CAUSE_METADATA_THRESHOLD);
    if (metaspace_committed() + size > limit) heap_collect(thread, CAUSE_METADATA_EXHAUSTED);
    move_high_water_mark(metaspace_committed() + size);
    return metaspace_committed() + size <= limit || throw_out_of_memory(thread, "Metaspace");
}

void unload_dead_loaders(void) {
    if (runtime_hooks.loaders_dying) runtime_hooks.loaders_dying();
    TELL_AGENTS(loaders_dying);
    hierarchy_forget_dead();
    constraints_forget_dead();
    modules_forget_dead();
    for (Loader *loader = first_loader(); loader; loader = loader->next) {
        if (loader_survives(loader)) continue;
        unloaded_bytes += loader->metaspace.used;
        for (Class *class = loader->classes; class; class = class->next_in_loader) {
            if (!class->file) continue;
            LOG(LOG_CLASS_UNLOAD, "unloading class %s %p", external_name(class).text, (void *)class);
            class_extras_free(class);
            for (Class *old = class_next_version(class); old && old != class; old = class_next_version(old))
                class_extras_free(old);
            unloaded_count++;
        }
    }
    free_dead_loaders();
    move_high_water_mark(metaspace_committed());
}
