#include "service/trace/scene.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/pointer_map.h"
#include "heap/access.h"
#include "heap/pools.h"
#include "model/field.h"
#include "model/loader.h"
#include "runtime/java_thread.h"
#include "runtime/modules.h"
#include "runtime/strings.h"
#include "service/trace/frames.h"
#include "service/trace/objects.h"
#include "service/views/class_view.h"

#include <stdio.h>

static struct {
    Text *changes;
    PointerMap hashes;  // Of each entity's last value, by the hash of its key.
    PointerMap class_numbers, thread_numbers;
    VECTOR(Class *) classes;
    RootSet mirrors;  // Keep those classes loaded.
} scene;

bool is_program_class(const Class *class) {
    if (class->is_hidden || class->is_unchecked || !class->file || class->loader->trusted) return false;
    const char *module = class->package->module->name;
    return !module || strncmp(module, "jdk.", 4) != 0;
}

void scene_begin(Text *changes) {
    if (!scene.changes) heap_add_strong_roots(&scene.mirrors);
    scene.changes = changes;
}

void scene_set(const Text *value, const char *key) {
    void *hash = (void *)(uintptr_t)(hash_string(text_string(value)) | 1);
    if (pointer_map_put(&scene.hashes, (void *)(uintptr_t)(hash_string(key) | 1), hash) != hash)
        json_add_raw(scene.changes, key, text_string(value));
}

static void set_numbered(const Text *value, const char *kind, uint32_t number) {
    char key[32];
    snprintf(key, sizeof key, "%s%u", kind, number);
    scene_set(value, key);
}

uint32_t scene_show_class(Class *class) {
    uint32_t number = low_address(pointer_map_get(&scene.class_numbers, class));
    if (number) return number;
    VECTOR_PUSH(&scene.classes, class);
    root_new(&scene.mirrors, class_mirror(class));
    pointer_map_put(&scene.class_numbers, class, low_pointer(number = scene.classes.count));
    TEXT_SCOPE(value);
    add_class_view(&value, NULL, class);
    set_numbered(&value, "class", number);
    return number;
}

uint32_t scene_show_thread(Thread *thread) {
    const void *id = (void *)(uintptr_t)(PRIMITIVE_FIELD(int64_t, thread->java_thread, OFFSET_OF(thread, tid)) + 1);
    uint32_t number = low_address(pointer_map_get(&scene.thread_numbers, id));
    if (!number) pointer_map_put(&scene.thread_numbers, id, low_pointer(number = scene.thread_numbers.count + 1));
    AUTO_FREE char *name = java_thread_name(thread->java_thread);
    FrameRange shown = show_frames(thread, number);
    TEXT_SCOPE(value);
    json_begin(&value, NULL, '{');
    json_add_string(&value, "name", name);
    json_add_integer(&value, "first", shown.first);
    json_add_integer(&value, "depth", shown.depth);
    json_end(&value, '}');
    set_numbered(&value, "thread", number);
    return number;
}

static void show_class_state(const Class *class, uint32_t number) {
    TEXT_SCOPE(value);
    json_begin(&value, NULL, '{');
    add_class_progress(&value, class);
    json_begin(&value, "statics", '[');
    for (int index = 0; index < class->field_count; index++)
        if (field_is_static(&class->fields[index])) add_field_value(&value, class_mirror(class), &class->fields[index]);
    json_end(&value, ']');
    json_end(&value, '}');
    set_numbered(&value, "state", number);
}

static void show_spaces(void) {
    HeapUsage usage = heap_usage();
    TEXT_SCOPE(value);
    json_begin(&value, NULL, '{');
    json_add_integer(&value, "minor", (int64_t)pause_count(PAUSE_YOUNG));
    json_add_integer(&value, "full", (int64_t)pause_count(PAUSE_FULL));
    json_add_integer(&value, "eden", (int64_t)usage.eden.used);
    json_add_integer(&value, "survivor", (int64_t)usage.from.used);
    json_add_integer(&value, "old", (int64_t)usage.old.used);
    json_end(&value, '}');
    scene_set(&value, "heap");
}

void scene_end(void) {
    for (uint32_t index = 0; index < scene.classes.count; index++)
        show_class_state(scene.classes.items[index], index + 1);
    show_mentioned_objects();
    show_spaces();
}
