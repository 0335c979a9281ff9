// The interned strings: an open-addressed table of weak roots. An entry whose string has died stays until the table is
// next rebuilt, which happens when it fills.
#include "runtime/strings.h"

#include "base/hash.h"
#include "base/memory.h"
#include "heap/access.h"

enum { SMALLEST_CAPACITY = 2048 };

typedef struct {
    uint32_t hash;
    LowAddress root;  // 0 in a free entry.
} Entry;

RootSet interned_strings;

static struct {
    Mutex lock;
    Entry *entries;
    size_t count, capacity;
} table;

static Object **root_of(const Entry *entry) { return low_pointer(entry->root); }

static uint32_t hash_of(const Object *string) {
    const Object *value = string_value(string);
    return (uint32_t)hash_bytes(ARRAY_ELEMENTS(uint8_t, value), (size_t)array_length(value));
}

static bool strings_are_equal(const Object *left, const Object *right) {
    const Object *left_value = string_value(left), *right_value = string_value(right);
    return string_is_latin1(left) == string_is_latin1(right) && array_length(left_value) == array_length(right_value) &&
           !memcmp(ARRAY_ELEMENTS(uint8_t, left_value), ARRAY_ELEMENTS(uint8_t, right_value),
                   (size_t)array_length(left_value));
}

static void rebuild(void) {
    AUTO_FREE Entry *old = table.entries;
    size_t old_capacity = table.capacity;
    for (Entry *entry = old; entry != old + old_capacity; entry++) {
        if (!entry->root || *root_of(entry)) continue;
        root_release(root_of(entry));
        entry->root = 0;
        table.count--;
    }
    for (table.capacity = SMALLEST_CAPACITY; table.capacity < 2 * table.count;) table.capacity *= 2;
    table.entries = checked_calloc(table.capacity, sizeof(Entry));
    for (Entry *entry = old; entry != old + old_capacity; entry++) {
        if (!entry->root) continue;
        size_t index = entry->hash;
        while (table.entries[index & (table.capacity - 1)].root) index++;
        table.entries[index & (table.capacity - 1)] = *entry;
    }
}

// The entry of an equal string, or the free one where it belongs. The lock is held.
static Entry *find(const Object *string, uint32_t hash) {
    if (4 * table.count >= 3 * table.capacity) rebuild();
    for (size_t index = hash;; index++) {
        Entry *entry = &table.entries[index & (table.capacity - 1)];
        if (!entry->root) return entry;
        const Object *candidate = entry->hash == hash ? *root_of(entry) : NULL;
        if (candidate && strings_are_equal(candidate, string)) return entry;
    }
}

static void fill(Entry *entry, uint32_t hash, Object **root) {
    *entry = (Entry){hash, low_address(root)};
    table.count++;
}

Object *intern_string(UNUSED Thread *thread, Object *string) {
    uint32_t hash = hash_of(string);
    MUTEX_SCOPE(&table.lock);
    Entry *entry = find(string, hash);
    if (entry->root) return keep_alive(*root_of(entry));
    fill(entry, hash, root_new(&interned_strings, string));
    return string;
}

bool is_interned(const Object *string) {
    MUTEX_SCOPE(&table.lock);
    const Entry *entry = find(string, hash_of(string));
    return entry->root && *root_of(entry) == string;
}

void adopt_interned_string(Object **root) {
    uint32_t hash = hash_of(*root);
    MUTEX_SCOPE(&table.lock);
    fill(find(*root, hash), hash, root);
}

Object *intern_utf8(Thread *thread, const char *text) {
    Object *string = string_from_utf8(thread, text);
    return string ? intern_string(thread, string) : NULL;
}
