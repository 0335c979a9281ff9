#include "service/views/layout_view.h"

#include "base/log.h"
#include "base/printable.h"
#include "classfile/disassembly.h"
#include "model/field.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/loading.h"

#include <stdio.h>

enum { WORD = 8, SHOWN_ELEMENTS = 3, FIRST_LETTER = 'a', LETTER_COUNT = 26 };

typedef struct {
    uint32_t offset, size;
    char letter;
    const char *description;
} Part;

typedef VECTOR(Part) Parts;

// ---- Finding the class ----

// Dots become slashes, and from the right they are tried as the dollars of nested classes.
static Class *load_dotted(Thread *thread, Loader *loader, const char *package, const char *name, size_t length) {
    AUTO_FREE char *path = checked_format("%s%.*s", package, (int)length, name);
    for (char *dot = path; (dot = strchr(dot, '.'));) *dot = '/';
    for (char *slash;; *slash = '$') {
        Class *class = load_class_by_request(thread, loader, path);
        if (class || !exception_is(thread->pending_exception, CLASS_NOT_FOUND_EXCEPTION)) return class;
        thread->pending_exception = NULL;
        if (!(slash = strrchr(path + strlen(package), '/'))) return NULL;
    }
}

static Class *find_class(Thread *thread, const char *name) {
    static const char *const packages[] = {"", "java/lang/", "java/util/"};
    size_t length = strcspn(name, "[");
    Loader *loader = system_loader(thread);
    if (!loader) return NULL;

    Class *class = NULL;
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_LONG; type++)
        if (strlen(basic_type_name(type)) == length && !strncmp(name, basic_type_name(type), length))
            class = library.primitives[type];
    for (size_t index = 0; !class && !has_pending_exception(thread) && index < COUNT_OF(packages); index++)
        class = load_dotted(thread, loader, packages[index], name, length);
    for (name += length; class && *name; name += 2)
        class = strncmp(name, "[]", 2) ? NULL : array_class_of(thread, class);
    return class;
}

// ---- Drawing it ----

static uint32_t size_of(BasicType type) {
    return type == TYPE_REFERENCE ? reference_size : (uint32_t)basic_type_size(type);
}

static void add_fields(Parts *parts, const Class *class) {
    for (; class; class = class->super) {
        for (int index = 0; index < class->field_count; index++) {
            const Field *field = &class->fields[index];
            if (field_is_static(field)) continue;
            TEXT_SCOPE(text);
            append_short_type(&text, field_descriptor(field));
            text_append_char(&text, ' ');
            append_short_class(&text, class->name);
            text_printf(&text, ".%s", field_name(field));
            VECTOR_PUSH(parts,
                        (Part){field->offset, size_of(field->type), 0, arena_strdup(parts->arena, text_string(&text))});
        }
    }
}

static int compare_offsets(const void *left, const void *right) {
    return (int)((const Part *)left)->offset - (int)((const Part *)right)->offset;
}

static Parts parts_of(const Class *class, Arena *arena) {
    Parts parts = {.arena = arena};
    VECTOR_PUSH(&parts, (Part){offsetof(Object, mark), 4, 'M',
                               "mark: identity hash (25 bits), age (4), lock and forwarding (3)"});
    VECTOR_PUSH(&parts, (Part){offsetof(Object, class_address), 4, 'C', "class: its address in metaspace"});
    if (class_is_array(class)) VECTOR_PUSH(&parts, (Part){ARRAY_LENGTH_OFFSET, 4, 'L', "length"});
    for (uint32_t index = 0; class_is_array(class) && index < SHOWN_ELEMENTS; index++) {
        uint32_t size = size_of(class->element_type);
        VECTOR_PUSH(&parts,
                    (Part){class->array_base + index * size, size, 0, arena_format(arena, "element %u", index)});
    }
    add_fields(&parts, class);
    qsort(parts.items, parts.count, sizeof *parts.items, compare_offsets);
    int lettered = 0;
    VECTOR_FOR_EACH(&parts, part) {
        if (!part->letter) part->letter = (char)(FIRST_LETTER + lettered++ % LETTER_COUNT);
    }
    return parts;
}

// A row is one word, with the part's bytes lettered.
static void draw_part(Text *text, Part part) {
    char bytes[WORD + 1] = "        ";
    memset(bytes + part.offset % WORD, part.letter, MINIMUM(part.size, WORD - part.offset % WORD));
    text_printf(text, "%6u %5u  |%s|  ", part.offset, part.size, bytes);
    text_append_printable(text, part.description);
    text_append_char(text, '\n');
}

static void draw(Text *text, const Class *class) {
    ARENA_SCOPE(arena);
    Parts parts = parts_of(class, &arena);
    uint32_t size = class_is_array(class) ? (uint32_t)array_size(class, SHOWN_ELEMENTS) : class->instance_size;
    VECTOR_PUSH(&parts, (Part){.offset = size});
    text_append(text, "Offset  Size   01234567\n");
    uint32_t end = 0, padding = 0;
    VECTOR_FOR_EACH(&parts, part) {
        const char *gap =
            class->kind == KIND_INSTANCE || class_is_array(class) ? "(padding)" : "(padding, or the VM's own)";
        if (part->offset > end) draw_part(text, (Part){end, part->offset - end, '.', gap});
        if (part->size) draw_part(text, *part);
        padding += part->offset - end;
        end = part->offset + part->size;
    }
    text_printf(text, "%s takes %u bytes, %u of them padding. A reference takes %u.\n",
                class_is_array(class) ? "An array of three" : "An instance", size, padding, reference_size);
}

bool print_layout(Thread *thread, const char *name) {
    const Class *class = find_class(thread, name);
    if (!class && has_pending_exception(thread))
        log_error("cezve layout: %s cannot be loaded: %s", name,
                  external_name(class_of(take_pending_exception(thread))).text);
    else if (!class)
        log_error("cezve layout: there is no class %s. Name its jar or folder with -cp.", name);
    else if (class_is_interface(class) || class_is_primitive(class))
        log_error("cezve layout: %s is %s, and has no instances of its own", name,
                  class_is_primitive(class) ? "primitive" : "an interface");
    if (!class || class_is_interface(class) || class_is_primitive(class)) return false;

    TEXT_SCOPE(text);
    text_append_printable(&text, class_is_array(class) ? name : external_name(class).text);
    text_append_char(&text, '\n');
    draw(&text, class);
    fputs(text_string(&text), stdout);
    return true;
}
