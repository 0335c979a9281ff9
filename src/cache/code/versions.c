#include "cache/code/versions.h"

#include "base/memory.h"
#include "base/pointer_map.h"
#include "cache/code/additions.h"
#include "cache/code/keys.h"
#include "os/mutex.h"
#include "store/store.h"

// The store does not show a run its own additions.
static struct {
    Mutex lock;
    PointerMap lists;  // From the key of a list to its Versions, cut to their count.
} changed;

bool has_versions(const Method *method) {
    StoreRecord record;
    return store_find_in(STORE_PROGRAM, STORE_CODE, key_for(method, KEY_VERSIONS), &record);
}

Versions read_versions(const Method *method) {
    Versions versions = {0};
    StoreRecord record;
    if (store_find(STORE_CODE, key_for(method, KEY_VERSIONS), &record) && record.size <= sizeof versions.items &&
        store_read(&record, versions.items))
        versions.count = (uint32_t)(record.size / sizeof(Version));
    return versions;
}

static Versions with_first(Version first, const Versions *others) {
    Versions versions = {1, {first}};
    uint32_t rival_count = 1;
    for (const Version *other = others->items; other != others->items + others->count; other++) {
        if (other->key == first.key || versions.count == MAX_VERSIONS) continue;
        if (other->osr_bci != first.osr_bci || rival_count++ < MAX_VERSIONS_PER_ENTRY)
            versions.items[versions.count++] = *other;
    }
    return versions;
}

void list_version(const Method *method, Version version, bool is_new) {
    uint64_t key = key_for(method, KEY_VERSIONS);
    const void *map_key = (const void *)(uintptr_t)(key | 1);
    MUTEX_SCOPE(&changed.lock);
    AUTO_FREE Versions *listed = pointer_map_remove(&changed.lists, map_key);
    if (!listed && !is_new) return;
    Versions versions = listed ? (Versions){0} : read_versions(method);
    versions = with_first(version, listed ? listed : &versions);

    size_t size = offsetof(Versions, items) + versions.count * sizeof(Version);
    pointer_map_put(&changed.lists, map_key, memcpy(checked_malloc(size), &versions, size));
    add_record(STORE_CODE, key, versions.items, versions.count * sizeof(Version), false);
}
