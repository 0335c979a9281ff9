#include "heap/collectors/g1/description.h"

#include "base/log.h"
#include "heap/card_table.h"
#include "heap/collectors/g1/candidates.h"
#include "heap/collectors/g1/policy.h"
#include "heap/concurrent/cycle.h"
#include "heap/verify.h"

#include <string.h>

static size_t counts_before[ROLE_COUNT];

// A humongous object counts with all of its regions.
static size_t used_as(Role role, const Region *region) {
    return role >= ROLE_HUMONGOUS ? regions.size : MINIMUM(space_used(&region->space), regions.size);
}

void g1_visit_regions(RegionVisitor visit, void *context) {
    static const char *const kinds[ROLE_COUNT] = {"free", "eden", "survivor", "old", "humongous", "humongous"};
    for (const Region *region = regions.table, *end = LOAD_ACQUIRE(&regions.used_end); region < end; region++) {
        Role role = LOAD_RELAXED(&region->role);
        visit(kinds[role], used_as(role, region), regions.size, context);
    }
}

HeapUsage g1_usage(void) {
    size_t used[ROLE_COUNT] = {0};
    for (const Region *region = regions.table, *end = LOAD_ACQUIRE(&regions.used_end); region < end; region++) {
        Role role = LOAD_RELAXED(&region->role);
        used[role] += used_as(role, region);
    }
    size_t maximum = regions.count * regions.size, capacity = LOAD_RELAXED(&regions.capacity) * regions.size;
    size_t old = MINIMUM(old_region_count() * regions.size, capacity);
    size_t survivor = MINIMUM(LOAD_RELAXED(&regions.counts[ROLE_SURVIVOR]) * regions.size, capacity - old);
    size_t eden = MINIMUM(policy_eden_limit() * regions.size, capacity - old - survivor);
    HeapUsage usage = {
        .eden = {.used = used[ROLE_EDEN], .capacity = eden},
        .from = {.used = used[ROLE_SURVIVOR], .capacity = survivor},
        .old = {used[ROLE_OLD] + used[ROLE_HUMONGOUS] + used[ROLE_CONTINUED], capacity - eden - survivor, maximum},
        .eden_limit = policy_eden_limit() * regions.size,
        .from_index = 1,
        .available = LOAD_RELAXED(&regions.counts[ROLE_FREE]) * regions.size,
    };
    usage.whole = (Usage){usage.eden.used + usage.from.used + usage.old.used, capacity, maximum};
    return usage;
}

void g1_for_each_object(ObjectVisitor visit, void *context) {
    FOR_EACH_REGION(region) { SPACE_FOR_EACH_OBJECT(&region->space, object) visit(object, context); }
}

const char *g1_check_object(Object *object) {
    const Region *region = region_at(object);
    if (is_humongous(object_size(object)) != (region->role == ROLE_HUMONGOUS))
        return "lies in the wrong kind of region";
    return region->role == ROLE_OLD ? verify_start_table(&region->space, object) : NULL;
}

const char *g1_check_slot(const void *slot, const Object *target) {
    if (*traits_of(region_at(slot)->head) & (TRAIT_YOUNG | TRAIT_FRESH) || card_is_dirty(slot)) return NULL;
    if (*traits_at(target) & (TRAIT_YOUNG | TRAIT_WATCHED)) return "is young or watched, on a clean card";
    bool needs_entry =
        *traits_at(target) & TRAIT_TRACKED && region_at(slot) != region_at(target) && !cycle_is_running();
    return needs_entry && !slot_is_remembered(slot, target) ? "is in a candidate that does not remember the slot"
                                                            : NULL;
}

void g1_note_regions_before(void) { memcpy(counts_before, regions.counts, sizeof counts_before); }

void g1_log_spaces(const Pause *pause, UNUSED const HeapUsage *after) {
    if (pause->kind == PAUSE_CONCURRENT) return;
    const size_t *before = counts_before, *now = regions.counts;
    log_line(LOG_GC_HEAP, "GC(%u) Eden regions: %zu->%zu(%zu)", pause->number, before[ROLE_EDEN], now[ROLE_EDEN],
             policy_eden_limit());
    log_line(LOG_GC_HEAP, "GC(%u) Survivor regions: %zu->%zu(%zu)", pause->number, before[ROLE_SURVIVOR],
             now[ROLE_SURVIVOR], now[ROLE_SURVIVOR]);
    log_line(LOG_GC_HEAP, "GC(%u) Old regions: %zu->%zu", pause->number, before[ROLE_OLD], now[ROLE_OLD]);
    log_line(LOG_GC_HEAP, "GC(%u) Humongous regions: %zu->%zu", pause->number,
             before[ROLE_HUMONGOUS] + before[ROLE_CONTINUED], now[ROLE_HUMONGOUS] + now[ROLE_CONTINUED]);
}

void g1_describe(Text *text) {
    HeapUsage usage = g1_usage();
    size_t survivors = regions.counts[ROLE_SURVIVOR], young = regions.counts[ROLE_EDEN] + survivors;
    text_printf(text, " %-20s total %zuK, used %zuK [%#018zx, %#018zx)\n", "garbage-first heap",
                usage.whole.capacity / KB, usage.whole.used / KB, (uintptr_t)heap_layout.collected_start,
                (uintptr_t)heap_layout.end);
    text_printf(text, "  region size %zuK, %zu young (%zuK), %zu survivors (%zuK)\n", regions.size / KB, young,
                young * regions.size / KB, survivors, survivors * regions.size / KB);
}
