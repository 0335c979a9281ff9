#include "runtime/monitor_table.h"

#include "base/memory.h"
#include "heap/heap.h"
#include "runtime/monitor.h"

enum { MIN_TABLE_SIZE = 64 };

// Open-addressed, and at most half full. While the world runs, entries are only added.
typedef struct Table {
    struct Table *outgrown;  // Readers may still be in it until the next safepoint.
    uint32_t mask, count;
    Monitor *entries[];
} Table;

static Table *table;
static Mutex table_lock;

#define FOR_EACH_MONITOR(from, monitor)                         \
    for (uint32_t index_ = 0; index_ <= (from)->mask; index_++) \
        for (Monitor *monitor = (from)->entries[index_]; monitor; monitor = NULL)

static uint32_t hash_of(const Object *object) { return LOAD_RELAXED(&object->mark) >> MARK_HASH_SHIFT; }

Monitor *monitor_of(const Object *object) {
    const Table *current = LOAD_ACQUIRE(&table);
    for (uint32_t index = hash_of(object);; index++) {
        Monitor *monitor = LOAD_ACQUIRE(&current->entries[index & current->mask]);
        if (monitor->object == object) return monitor;
    }
}

static Table *table_new(uint32_t count) {
    uint32_t size = MIN_TABLE_SIZE;
    while (size < 4 * count) size *= 2;
    Table *made = checked_calloc(1, sizeof(Table) + size * sizeof(Monitor *));
    made->mask = size - 1;
    return made;
}

static void table_add(Table *into, Monitor *monitor) {
    uint32_t index = hash_of(monitor->object);
    while (into->entries[index & into->mask]) index++;
    STORE_RELEASE(&into->entries[index & into->mask], monitor);
    into->count++;
}

static bool is_idle(const Monitor *monitor) { return monitor->lock.state == MUTEX_FREE && !monitor->pins; }

static void reclaim_idle_monitors(void) {
    uint32_t busy = 0;
    FOR_EACH_MONITOR(table, monitor) busy += !is_idle(monitor);
    if (busy == table->count && !table->outgrown) return;

    Table *kept = table_new(busy);
    FOR_EACH_MONITOR(table, monitor) {
        if (is_idle(monitor)) {
            monitor->object->mark &= ~(uint32_t)MARK_LOCK_MASK;
            free(monitor);
        } else {
            table_add(kept, monitor);
        }
    }
    for (Table *outgrown; table; table = outgrown) {
        outgrown = table->outgrown;
        free(table);
    }
    table = kept;
}

static void visit_monitors(RootVisitor visit, void *context) {
    FOR_EACH_MONITOR(table, monitor) visit(&monitor->object, context);
}

static void make_room(void) {
    if (!table) {
        STORE_RELEASE(&table, table_new(0));
        heap_hooks.reclaim_monitors = reclaim_idle_monitors;
        heap_hooks.visit_monitors = visit_monitors;
    } else if (table->count > table->mask / 2) {
        Table *larger = table_new(table->count);
        FOR_EACH_MONITOR(table, monitor) table_add(larger, monitor);
        larger->outgrown = table;
        STORE_RELEASE(&table, larger);
    }
}

static NOINLINE void add_monitor(Object *object) {
    MUTEX_SCOPE(&table_lock);
    if (is_inflated(object)) return;

    incidental_identity_hash(object);
    Monitor *monitor = checked_calloc(1, sizeof(Monitor));
    monitor->object = object;
    make_room();
    table_add(table, monitor);

    // Others lock and unlock the object until the mark changes, and look for the record only then.
    uint32_t mark = LOAD_RELAXED(&object->mark);
    do {
        monitor->lock.state = (mark & MARK_LOCK_MASK) == MARK_LOCKED ? MUTEX_HELD : MUTEX_FREE;
    } while (!COMPARE_AND_SET(&object->mark, &mark, (mark & ~(uint32_t)MARK_LOCK_MASK) | MARK_INFLATED));
}

Monitor *monitor_inflate(Object *object) {
    if (!is_inflated(object)) add_monitor(object);
    return monitor_of(object);
}

Monitor *monitor_find_jni_owned(const Thread *thread) {
    MUTEX_SCOPE(&table_lock);
    if (!table) return NULL;
    FOR_EACH_MONITOR(table, monitor) {
        if (LOAD_RELAXED(&monitor->jni_owner) == thread) return monitor;
    }
    return NULL;
}
