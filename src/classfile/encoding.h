// encoding.h: writes the variable parts of a ClassFile. Private to this folder; encoding.c reads them back too.
//
// An attribute list is a run of attributes, each aligned to 2, that ends with ATTRIBUTE_END. An attribute starts with
// 16 bits that hold its kind and length; a length too large for them follows in 32 bits.
#pragma once

#include "classfile/class_file.h"

// A ClassFile under construction, in memory from malloc. Its `size` is how much has been written.
typedef struct {
    ClassFile *file;
    size_t capacity;
} Writer;

// Makes room for `extra` more bytes. Nothing else moves the file.
bool writer_reserve(Writer *writer, size_t extra);

static inline void *writer_at(const Writer *writer, FileOffset offset) { return (char *)writer->file + offset; }

static inline FileOffset writer_align(Writer *writer, size_t alignment) {
    // Equal classes must give equal bytes, since the cache compares them.
    while (writer->file->size % alignment) *(char *)writer_at(writer, writer->file->size++) = 0;
    return writer->file->size;
}

static inline void *writer_append(Writer *writer, size_t size) {
    FileOffset offset = writer->file->size;
    CHECK(size <= writer->capacity - offset);
    writer->file->size += (uint32_t)size;
    return writer_at(writer, offset);
}

static inline void write_bytes(Writer *writer, const void *bytes, size_t size) {
    memcpy(writer_append(writer, size), bytes, size);
}

static inline void write_u2(Writer *writer, uint16_t value) { write_bytes(writer, &value, sizeof value); }

typedef struct {
    FileOffset header;
    FileOffset data;
} OpenAttribute;

// What is written between these two is the attribute's content, of at most `length_bound` bytes.
OpenAttribute attribute_open(Writer *writer, AttributeKind kind, size_t length_bound);
void attribute_close(Writer *writer, OpenAttribute attribute);

void write_attribute(Writer *writer, AttributeKind kind, const void *data, size_t length);

// Ends the list that began at `start`, an offset aligned to 2.
AttributeList attribute_list_close(Writer *writer, FileOffset start);

enum { ATTRIBUTE_OVERHEAD_BOUND = 8, LINE_NUMBER_LENGTH_BOUND = 1 + sizeof(LineNumber) };

// `previous` is zero for a table's first entry.
void write_line_number(Writer *writer, LineNumber previous, LineNumber entry);
