// annotations.c: finds the annotations that speak to the VM (JVMS 4.7.16).
//
// Malformed annotations are not a format error, since only reflection reports them; the search just ends there.
#include "classfile/parser.h"

static const struct {
    char descriptor[56];
    uint16_t flag;
} vm_annotations[] = {
    {"Ljdk/internal/vm/annotation/ForceInline;", ANNOTATED_FORCE_INLINE},
    {"Ljdk/internal/vm/annotation/Hidden;", ANNOTATED_HIDDEN},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", ANNOTATED_LAMBDA_FORM},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", ANNOTATED_SCOPED},
    {"Ljdk/internal/vm/annotation/Stable;", ANNOTATED_STABLE},
    {"Ljdk/internal/reflect/CallerSensitive;", ANNOTATED_CALLER_SENSITIVE},
    {"Ljdk/internal/vm/annotation/DontInline;", ANNOTATED_DONT_INLINE},
    {"Ljdk/internal/vm/annotation/Contended;", ANNOTATED_CONTENDED},
    {"Ljdk/internal/vm/annotation/ReservedStackAccess;", ANNOTATED_RESERVED_STACK_ACCESS},
};

enum { NESTING_LIMIT = 64 };

// The position may pass the length, and then every read yields zero.
typedef struct {
    const uint8_t *bytes;
    size_t length;
    size_t position;
} Cursor;

static bool has_more(const Cursor *cursor) { return cursor->position < cursor->length; }
static int next_u1(Cursor *cursor) { return has_more(cursor) ? cursor->bytes[cursor->position++] : 0; }

static int next_u2(Cursor *cursor) {
    int high = next_u1(cursor);
    return high << 8 | next_u1(cursor);
}

static void skip_elements(Cursor *cursor, bool are_named, int depth) {
    if (depth > NESTING_LIMIT) cursor->position = cursor->length;
    for (int remaining = next_u2(cursor); remaining > 0 && has_more(cursor); remaining--) {
        if (are_named) cursor->position += 2;
        int tag = next_u1(cursor);
        if (tag != '[') cursor->position += tag == 'e' ? 4 : 2;
        if (tag == '[' || tag == '@') skip_elements(cursor, tag == '@', depth + 1);
    }
}

static uint16_t annotation_flag(const ClassFile *file, int type_index) {
    if (constant_tag(file, type_index) != CONSTANT_UTF8) return 0;
    for (size_t row = 0; row < COUNT_OF(vm_annotations); row++)
        if (strcmp(constant_utf8(file, type_index), vm_annotations[row].descriptor) == 0)
            return vm_annotations[row].flag;
    return 0;
}

uint16_t find_vm_annotations(const ClassFile *file, const uint8_t *bytes, size_t length) {
    Cursor cursor = {bytes, length, 0};
    uint16_t flags = 0;
    for (int remaining = next_u2(&cursor); remaining > 0 && has_more(&cursor); remaining--) {
        flags |= annotation_flag(file, next_u2(&cursor));
        skip_elements(&cursor, true, 0);
    }
    return flags;
}

// The cursor is at the elements of an annotation that has at most one, a string.
static const char *string_element(const ClassFile *file, Cursor cursor) {
    if (next_u2(&cursor) != 1) return "";
    cursor.position += 2;
    int tag = next_u1(&cursor), index = next_u2(&cursor);
    return tag == 's' && constant_tag(file, index) == CONSTANT_UTF8 ? constant_utf8(file, index) : "";
}

const char *attribute_contention_group(const ClassFile *file, AttributeList list) {
    Attribute annotations = attribute_find(file, list, ATTRIBUTE_ANNOTATIONS);
    Cursor cursor = {annotations.data, annotations.length, 0};
    for (int remaining = next_u2(&cursor); remaining > 0 && has_more(&cursor); remaining--) {
        if (annotation_flag(file, next_u2(&cursor)) == ANNOTATED_CONTENDED) return string_element(file, cursor);
        skip_elements(&cursor, true, 0);
    }
    return NULL;
}
