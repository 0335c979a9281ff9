// The interned strings: an open-addressed table of weak roots. An entry whose string has died stays until the table is
// next rebuilt, which happens when it fills.
#include "runtime/strings.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/utf8.h"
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

// A string's characters as it stores them.
typedef struct {
    const void *bytes;
    size_t size;
    bool is_latin1;
    uint32_t hash;
} Key;

static Key key_of_bytes(const void *bytes, size_t size, bool is_latin1) {
    return (Key){bytes, size, is_latin1, (uint32_t)hash_bytes(bytes, size)};
}

static Key key_of(const Object *string) {
    const Object *value = string_value(string);
    return key_of_bytes(ARRAY_ELEMENTS(uint8_t, value), (size_t)array_length(value), string_is_latin1(string));
}

static bool has_key(const Object *string, const Key *key) {
    const Object *value = string_value(string);
    return string_is_latin1(string) == key->is_latin1 && (size_t)array_length(value) == key->size &&
           !memcmp(ARRAY_ELEMENTS(uint8_t, value), key->bytes, key->size);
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
static Entry *find(const Key *key) {
    if (4 * table.count >= 3 * table.capacity) rebuild();
    for (size_t index = key->hash;; index++) {
        Entry *entry = &table.entries[index & (table.capacity - 1)];
        if (!entry->root) return entry;
        const Object *candidate = entry->hash == key->hash ? *root_of(entry) : NULL;
        if (candidate && has_key(candidate, key)) return entry;
    }
}

static Object *find_string(Key key) {
    MUTEX_SCOPE(&table.lock);
    const Entry *entry = find(&key);
    return entry->root ? *root_of(entry) : NULL;
}

static void fill(Entry *entry, const Key *key, Object **root) {
    *entry = (Entry){key->hash, low_address(root)};
    table.count++;
}

Object *intern_string(UNUSED Thread *thread, Object *string) {
    Key key = key_of(string);
    MUTEX_SCOPE(&table.lock);
    Entry *entry = find(&key);
    if (entry->root) return keep_alive(*root_of(entry));
    fill(entry, &key, root_new(&interned_strings, string));
    return string;
}

bool is_interned(const Object *string) { return find_string(key_of(string)) == string; }

void adopt_interned_string(Object **root) {
    Key key = key_of(*root);
    MUTEX_SCOPE(&table.lock);
    fill(find(&key), &key, root);
}

// ASCII is its own Latin-1, so it is looked up without making a string.
Object *intern_utf8(Thread *thread, const char *text) {
    size_t size = strlen(text);
    Object *string = utf8_is_ascii(text, size) ? find_string(key_of_bytes(text, size, true)) : NULL;
    if (string) return keep_alive(string);
    string = string_from_utf8(thread, text);
    return string ? intern_string(thread, string) : NULL;
}
