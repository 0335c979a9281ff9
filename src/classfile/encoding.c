// encoding.c: the packed forms of attribute lists and line numbers, in both directions.
#include "classfile/encoding.h"

#include <stdlib.h>

bool writer_reserve(Writer *writer, size_t extra) {
    // The slack lets writer_align go unchecked.
    size_t capacity = align_up((writer->file ? writer->file->size : 0) + extra, sizeof(uint64_t));
    if (capacity <= writer->capacity) return true;
    ClassFile *moved = capacity <= INT32_MAX ? realloc(writer->file, capacity) : NULL;
    if (!moved) return false;
    *writer = (Writer){moved, capacity};
    return true;
}

enum { KIND_BITS = 5, LENGTH_FOLLOWS = UINT16_MAX >> KIND_BITS };

OpenAttribute attribute_open(Writer *writer, AttributeKind kind, size_t length_bound) {
    FileOffset header = writer->file->size;
    write_u2(writer, kind);
    if (length_bound >= LENGTH_FOLLOWS) writer_append(writer, sizeof(uint32_t));
    return (OpenAttribute){header, writer->file->size};
}

void attribute_close(Writer *writer, OpenAttribute attribute) {
    uint16_t *header = writer_at(writer, attribute.header);
    uint32_t length = writer->file->size - attribute.data;
    bool is_long = attribute.data - attribute.header > sizeof *header;
    *header |= (is_long ? LENGTH_FOLLOWS : length) << KIND_BITS;
    if (is_long) memcpy(header + 1, &length, sizeof length);
    writer_align(writer, 2);
}

void write_attribute(Writer *writer, AttributeKind kind, const void *data, size_t length) {
    OpenAttribute attribute = attribute_open(writer, kind, length);
    write_bytes(writer, data, length);
    attribute_close(writer, attribute);
}

AttributeList attribute_list_close(Writer *writer, FileOffset start) {
    if (writer->file->size == start) return 0;
    write_u2(writer, ATTRIBUTE_END);
    return start;
}

Attribute attribute_find(const ClassFile *file, AttributeList list, AttributeKind kind) {
    if (!list) return (Attribute){0};
    for (const uint16_t *next = class_file_at(file, list); *next != ATTRIBUTE_END;) {
        uint16_t header = *next++;
        uint32_t length = header >> KIND_BITS;
        if (length == LENGTH_FOLLOWS) {
            memcpy(&length, next, sizeof length);
            next += 2;
        }
        if (header % (1 << KIND_BITS) == kind) return (Attribute){next, length};
        next += (length + 1) / 2;
    }
    return (Attribute){0};
}

// Most entries are a small step forward in both code and source, and take one byte. The rest follow an escape in full.
enum { LINE_STEP_BITS = 3, LINE_STEP_LIMIT = 1 << LINE_STEP_BITS, BCI_STEP_LIMIT = 256 >> LINE_STEP_BITS, ESCAPE = 0 };

void write_line_number(Writer *writer, LineNumber previous, LineNumber entry) {
    unsigned bci_step = entry.start_bci - previous.start_bci;
    unsigned line_step = entry.line - previous.line;
    uint8_t packed =
        bci_step < BCI_STEP_LIMIT && line_step < LINE_STEP_LIMIT ? bci_step << LINE_STEP_BITS | line_step : ESCAPE;
    write_bytes(writer, &packed, 1);
    if (packed == ESCAPE) write_bytes(writer, &entry, sizeof entry);
}

LineNumberIterator line_numbers_iterate(const ClassFile *file, const MethodInfo *method) {
    Attribute table = attribute_find(file, method->attributes, ATTRIBUTE_LINE_NUMBERS);
    const uint8_t *start = table.data;
    return (LineNumberIterator){.next = start, .end = start ? start + table.length : NULL};
}

bool line_numbers_next(LineNumberIterator *iterator) {
    if (iterator->next == iterator->end) return false;
    uint8_t packed = *iterator->next++;
    if (packed == ESCAPE) {
        memcpy(&iterator->entry, iterator->next, sizeof iterator->entry);
        iterator->next += sizeof iterator->entry;
    } else {
        iterator->entry.start_bci += packed / LINE_STEP_LIMIT;
        iterator->entry.line += packed % LINE_STEP_LIMIT;
    }
    return true;
}
