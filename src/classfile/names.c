// names.c: which texts are well-formed names and descriptors.
#include "classfile/names.h"

// Each skip_ function returns the character after what it recognises, or NULL.
static const char *skip_unqualified_name(const char *text) {
    static const bool ends_name[256] = {['\0'] = true, ['.'] = true, [';'] = true, ['['] = true, ['/'] = true};
    const char *next = text;
    while (!ends_name[(uint8_t)*next]) next++;
    return next == text ? NULL : next;
}

static const char *skip_binary_name(const char *text) {
    const char *next = skip_unqualified_name(text);
    while (next && *next == '/') next = skip_unqualified_name(next + 1);
    return next;
}

static const char *skip_field_descriptor(const char *text) {
    const char *next = text;
    while (*next == '[') next++;
    if (next - text > MAX_ARRAY_DIMENSIONS) return NULL;
    if (*next != 'L') return basic_type_is_primitive(basic_type_of(*next)) ? next + 1 : NULL;
    next = skip_binary_name(next + 1);
    return next && *next == ';' ? next + 1 : NULL;
}

static bool is_end(const char *next) { return next && *next == '\0'; }

bool is_field_name(const char *text) { return is_end(skip_unqualified_name(text)); }
bool is_field_descriptor(const char *text) { return is_end(skip_field_descriptor(text)); }
bool is_class_name(const char *text) {
    return *text == '[' ? is_field_descriptor(text) : is_end(skip_binary_name(text));
}

bool is_method_name(const char *text) {
    if (*text == '<') return strcmp(text, "<init>") == 0 || strcmp(text, "<clinit>") == 0;
    return is_field_name(text) && !strpbrk(text, "<>");
}

bool is_method_descriptor(const char *text, MethodShape *shape) {
    if (*text != '(') return false;
    shape->parameter_slots = 0;
    const char *next = text + 1;
    while (*next != ')') {
        shape->parameter_slots += basic_type_slots(basic_type_of(*next));
        next = skip_field_descriptor(next);
        if (!next) return false;
    }
    shape->result_type = basic_type_of(next[1]);
    return is_end(shape->result_type == TYPE_VOID ? next + 2 : skip_field_descriptor(next + 1));
}

bool has_bad_class_name(const char *descriptor) {
    for (const char *start = descriptor, *end; (start = strchr(start, 'L')) && (end = strchr(start, ';')); start = end)
        if (skip_binary_name(start + 1) != end) return true;
    return false;
}
