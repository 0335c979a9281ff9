#include "runtime/properties.h"

#include "base/memory.h"
#include "base/string_map.h"
#include "base/vector.h"

static StringMap values;
static VECTOR(const char *) keys;  // In the order of their first setting.

void property_set(const char *key, const char *value) {
    if (!property_get(key)) VECTOR_PUSH(&keys, key = checked_strdup(key));
    // An earlier value stays allocated, since someone may hold it.
    string_map_put(&values, key, checked_strdup(value));
}

void property_append_path(const char *key, const char *path) {
    const char *earlier = property_get(key);
    AUTO_FREE char *joined = earlier && *earlier ? checked_format("%s:%s", earlier, path) : checked_strdup(path);
    property_set(key, joined);
}

const char *property_get(const char *key) { return string_map_get(&values, key); }
size_t property_count(void) { return keys.count; }
const char *property_key_at(size_t index) { return keys.items[index]; }
const char *property_value_at(size_t index) { return property_get(keys.items[index]); }

// The command line can only append to the property, so the JDK's directory comes first.
char *jdk_library_path(const char *file_name) {
    const char *directories = property_get("sun.boot.library.path");
    return checked_format("%.*s/%s", (int)strcspn(directories, ":"), directories, file_name);
}
