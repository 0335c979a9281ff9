#include "service/trace/objects.h"

#include "base/json.h"
#include "base/pointer_map.h"
#include "base/utf8.h"
#include "classfile/disassembly.h"
#include "heap/access.h"
#include "model/loader.h"
#include "runtime/boxes.h"
#include "runtime/strings.h"
#include "service/trace/scene.h"
#include "service/views/object_view.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_OBJECTS_SHOWN = 64, MAX_ITEMS = 16, MAX_CHARACTERS = 60 };

typedef struct {
    Object **root;  // Weak. NULL once the object is known to be gone.
    const char *space;
    uint32_t last_step;
} Known;

static struct {
    RootSet roots;
    VECTOR(Known) known;  // By number, from 1.
    PointerMap numbers;   // By address.
    VECTOR(uint32_t) mentioned;
    uint32_t step;
} objects = {.step = 1};

static uint32_t mention(Object *object) {
    uint32_t number = low_address(pointer_map_get(&objects.numbers, object));
    if (!number) {
        if (!objects.known.count) heap_add_weak_roots(&objects.roots);
        VECTOR_PUSH(&objects.known, (Known){root_new(&objects.roots, object), object_space_name(object), 0});
        pointer_map_put(&objects.numbers, object, low_pointer(number = objects.known.count));
    }
    Known *known = &objects.known.items[number - 1];
    if (known->last_step != objects.step) VECTOR_PUSH(&objects.mentioned, number);
    known->last_step = objects.step;
    return number;
}

static void append_quoted(Text *text, const uint16_t *units, size_t count, char quote) {
    char bytes[3 * MAX_CHARACTERS + 1];
    utf8_from_utf16(units, count, bytes);
    text_printf(text, "%c%s%c", quote, bytes, quote);
}

// A string that is being constructed has no characters yet.
static bool append_if_string(Text *text, const Object *object) {
    if (class_of(object) != library.string || !string_value(object)) return false;
    uint16_t units[MAX_CHARACTERS];
    int32_t count = MINIMUM(string_length(object), MAX_CHARACTERS);
    string_get_utf16(object, 0, count, units);
    append_quoted(text, units, (size_t)count, '"');
    if (count < string_length(object)) text_append(text, "...");
    return true;
}

static void append_class_of(Text *text, const Object *object) {
    size_t start = text->length;
    append_short_class(text, class_of(object)->name);
    // A hidden class's name ends in its address.
    if (class_of(object)->is_hidden) text_truncate(text, start + strcspn(text_string(text) + start, "+"));
}

void append_value(Text *text, BasicType type, Value value) {
    switch (type) {
    case TYPE_NONE: break;
    case TYPE_BOOLEAN: text_append(text, value.i ? "true" : "false"); break;
    case TYPE_CHAR: append_quoted(text, &(uint16_t){(uint16_t)value.i}, 1, '\''); break;
    case TYPE_LONG: text_printf(text, "%" PRId64, value.j); break;
    case TYPE_FLOAT: append_floating(text, value.f, true); break;
    case TYPE_DOUBLE: append_floating(text, value.d, false); break;
    case TYPE_REFERENCE:
        if (!value.ref) text_append(text, "null");
        if (value.ref && !append_if_string(text, value.ref)) append_class_of(text, value.ref);
        if (value.ref) text_printf(text, "@%u", mention(value.ref));
        break;
    default: text_printf(text, "%" PRId32, value.i);
    }
}

void add_value(Text *json, const char *name, BasicType type, Value value) {
    TEXT_SCOPE(text);
    append_value(&text, type, value);
    json_begin(json, NULL, '{');
    if (name) json_add_string(json, "name", name);
    json_add_string(json, "type", basic_type_name(type));
    json_add_string(json, "text", text_string(&text));
    if (type == TYPE_REFERENCE && value.ref) json_add_integer(json, "object", mention(value.ref));
    json_end(json, '}');
}

static Value load_value(Object *holder, size_t offset, BasicType type) {
    return type == TYPE_REFERENCE ? (Value){.ref = load_reference(holder, offset)}
                                  : load_primitive((char *)holder + offset, type);
}

void add_field_value(Text *json, Object *holder, const Field *field) {
    add_value(json, field_name(field), field->type, load_value(holder, field->offset, field->type));
}

// Of the library's objects only these are worth opening: the rest lead into the JDK's own workings.
static bool shows_fields(const Class *class) {
    if (class->kind != KIND_INSTANCE || class == library.string || class == library.thread ||
        class == library.throwable)
        return false;
    bool is_box = class->super && !strcmp(class->super->name, "java/lang/Number");
    bool is_collection = !strncmp(class->name, "java/util/", 10) && !strchr(class->name + 10, '/');
    return !class->loader->named->trusted || is_box || is_collection;
}

static void add_fields(Text *json, Object *object, const Class *class) {
    if (class->super) add_fields(json, object, class->super);
    for (int index = 0; shows_fields(class) && index < class->field_count; index++)
        if (!field_is_static(&class->fields[index])) add_field_value(json, object, &class->fields[index]);
}

static void add_elements(Text *json, Object *array) {
    const Class *class = class_of(array);
    for (int32_t index = 0; index < MINIMUM(array_length(array), MAX_ITEMS); index++) {
        char name[16];
        snprintf(name, sizeof name, "[%d]", index);
        size_t offset = class->array_base + ((size_t)index << class->element_shift);
        add_value(json, name, class->element_type, load_value(array, offset, class->element_type));
    }
}

static void add_object(Text *json, Object *object) {
    static const char *const locks[] = {
        [MARK_UNLOCKED] = "unlocked", [MARK_LOCKED] = "locked", [MARK_INFLATED] = "monitor"};
    TEXT_SCOPE(text);
    json_begin(json, NULL, '{');
    append_class_of(&text, object);
    json_add_string(json, "class", text_string(&text));
    text_truncate(&text, 0);
    if (append_if_string(&text, object)) json_add_string(json, "text", text_string(&text));
    json_add_format(json, "address", "%p", (void *)object);
    json_add_integer(json, "size", (int64_t)object_size(object));
    json_add_string(json, "space", object_space_name(object));
    uint32_t mark = LOAD_RELAXED(&object->mark);
    json_add_integer(json, "age", object_age(object));
    json_add_integer(json, "hash", mark >> MARK_HASH_SHIFT);
    json_add_string(json, "lock", locks[mark & MARK_LOCK_MASK]);
    if (class_is_array(class_of(object))) json_add_integer(json, "length", array_length(object));
    json_begin(json, "fields", '[');
    if (class_is_array(class_of(object)))
        add_elements(json, object);
    else
        add_fields(json, object, class_of(object));
    json_end(json, ']');
    json_end(json, '}');
}

// A freed object is null.
static void show_object(uint32_t number) {
    Object **root = objects.known.items[number - 1].root;
    TEXT_SCOPE(value);
    if (root)
        add_object(&value, *root);
    else
        json_add_string(&value, NULL, NULL);
    char key[32];
    snprintf(key, sizeof key, "object%u", number);
    scene_set(&value, key);
}

void show_mentioned_objects(void) {
    for (uint32_t index = 0; index < MINIMUM(objects.mentioned.count, MAX_OBJECTS_SHOWN); index++)
        show_object(objects.mentioned.items[index]);
    objects.mentioned.count = 0;
    objects.step++;
}

Fates follow_collected_objects(void) {
    Fates fates = {0};
    pointer_map_free(&objects.numbers);
    uint32_t count = objects.known.count;
    for (uint32_t number = 1; number <= count; number++) {
        Known *known = &objects.known.items[number - 1];
        if (known->root && *known->root) {
            const char *space = object_space_name(*known->root);
            fates.promoted += space != known->space && !strcmp(space, "old");
            fates.survived += !strcmp(space, "survivor");
            known->space = space;
            pointer_map_put(&objects.numbers, *known->root, low_pointer(number));
        } else if (known->root) {
            root_release(known->root);
            known->root = NULL;
            fates.freed++;
            show_object(number);
        }
    }
    for (uint32_t number = count, shown = 0; number && shown < 4 * MAX_OBJECTS_SHOWN; number--) {
        if (!objects.known.items[number - 1].root) continue;
        show_object(number);
        shown++;
    }
    objects.mentioned.count = 0;
    objects.step++;
    return fates;
}
