// names.c: which texts are well-formed names and descriptors.
#include "classfile/names.h"

// Whether eight bytes all lie between 1 and 127: only a zero borrows into its top bit.
static bool are_plain_ascii(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return ((word | (word - 0x0101010101010101)) & 0x8080808080808080) == 0;
}

bool is_modified_utf8(const uint8_t *bytes, size_t length, bool allow_overlong) {
    size_t index = 0;
    while (length - index >= 8 && are_plain_ascii(bytes + index)) index += 8;
    while (index < length) {
        unsigned first = bytes[index++];
        if (first >= 1 && first < 0x80) continue;
        if (first < 0xc0 || first >= 0xf0) return false;
        size_t continuations = first < 0xe0 ? 1 : 2;
        if (length - index < continuations) return false;
        unsigned character = first & (continuations == 1 ? 0x1f : 0x0f);
        for (size_t count = 0; count < continuations; count++) {
            if ((bytes[index] & 0xc0) != 0x80) return false;
            character = character << 6 | (bytes[index++] & 0x3f);
        }
        bool is_shortest = continuations == 1 ? character == 0 || character >= 0x80 : character >= 0x800;
        if (!is_shortest && !allow_overlong) return false;
    }
    return true;
}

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
