#include "runtime/monitor_table.h"

#include "base/memory.h"
#include "heap/heap.h"
#include "runtime/identity_hash.h"

enum { MIN_TABLE_SIZE = 64 };

MonitorTable *monitor_table;
static Mutex table_lock;

#define FOR_EACH_MONITOR(from, monitor)                         \
    for (uint32_t index_ = 0; index_ <= (from)->mask; index_++) \
        for (Monitor *monitor = (from)->entries[index_]; monitor; monitor = NULL)

static uint32_t hash_of(const Object *object) { return LOAD_RELAXED(&object->mark) >> MARK_HASH_SHIFT; }

Monitor *monitor_of(const Object *object) {
    const MonitorTable *current = LOAD_ACQUIRE(&monitor_table);
    for (uint32_t index = hash_of(object);; index++) {
        Monitor *monitor = LOAD_ACQUIRE(&current->entries[index & current->mask]);
        if (monitor->object == object) return monitor;
    }
}

static MonitorTable *table_new(uint32_t count) {
    uint32_t size = MIN_TABLE_SIZE;
    while (size < 4 * count) size *= 2;
    MonitorTable *made = checked_calloc(1, sizeof(MonitorTable) + size * sizeof(Monitor *));
    made->mask = size - 1;
    return made;
}

static void table_add(MonitorTable *into, Monitor *monitor) {
    uint32_t index = hash_of(monitor->object);
    while (into->entries[index & into->mask]) index++;
    STORE_RELEASE(&into->entries[index & into->mask], monitor);
    into->count++;
}

static bool is_idle(const Monitor *monitor) { return monitor->lock.state == MUTEX_FREE && !monitor->pins; }

static void reclaim_idle_monitors(void) {
    uint32_t busy = 0;
    FOR_EACH_MONITOR(monitor_table, monitor) busy += !is_idle(monitor);
    if (busy == monitor_table->count && !monitor_table->outgrown) return;

    MonitorTable *kept = table_new(busy);
    FOR_EACH_MONITOR(monitor_table, monitor) {
        if (is_idle(monitor)) {
            monitor->object->mark &= ~(uint32_t)MARK_LOCK_MASK;
            free(monitor);
        } else {
            table_add(kept, monitor);
        }
    }
    for (MonitorTable *outgrown; monitor_table; monitor_table = outgrown) {
        outgrown = monitor_table->outgrown;
        free(monitor_table);
    }
    monitor_table = kept;
}

static void visit_monitors(RootVisitor visit, void *context) {
    FOR_EACH_MONITOR(monitor_table, monitor) visit(&monitor->object, context);
}

static void make_room(void) {
    if (!monitor_table) {
        STORE_RELEASE(&monitor_table, table_new(0));
        heap_hooks.reclaim_monitors = reclaim_idle_monitors;
        heap_hooks.visit_monitors = visit_monitors;
    } else if (monitor_table->count > monitor_table->mask / 2) {
        MonitorTable *larger = table_new(monitor_table->count);
        FOR_EACH_MONITOR(monitor_table, monitor) table_add(larger, monitor);
        larger->outgrown = monitor_table;
        STORE_RELEASE(&monitor_table, larger);
    }
}

static NOINLINE void add_monitor(Object *object) {
    MUTEX_SCOPE(&table_lock);
    if (is_inflated(object)) return;

    incidental_identity_hash(object);
    Monitor *monitor = checked_calloc(1, sizeof(Monitor));
    monitor->object = object;
    make_room();
    table_add(monitor_table, monitor);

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
    if (!monitor_table) return NULL;
    FOR_EACH_MONITOR(monitor_table, monitor) {
        if (LOAD_RELAXED(&monitor->jni_owner) == thread) return monitor;
    }
    return NULL;
}
