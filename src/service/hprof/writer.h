// writer.h: the encoding of HPROF: big-endian values in tagged records.
//
// An object's identifier is its reference as the heap holds it. Analysers work out the sizes of objects from the size
// of an identifier, and with 4 bytes they arrive at this VM's 8-byte headers and 32-bit references.
//
// The heap's records lie in segments, whose length comes first. A segment ends with its block, so that the length can
// be filled in without seeking; a record that is larger than a block is a segment of its own.
#pragma once

#include "classfile/descriptor.h"
#include "heap/access.h"
#include "service/hprof/dump_file.h"
#include "service/hprof_format.h"

#include <endian.h>

// The serial number of the empty stack trace, which stands for the unknown place where an object was allocated.
enum { NO_TRACE = 1 };

#define LARGEST_HEAP_RECORD ((size_t)UINT32_MAX)

typedef struct Writer {
    uint8_t *cursor, *end;  // In the file's current block.
    uint8_t *segment;       // The start of the open segment's records, or NULL.
    DumpFile *file;
} Writer;

// Writes the file's header.
Writer writer_begin(DumpFile *file);
// Ends the heap's records and the file.
void writer_end(Writer *writer);

void writer_next_block(Writer *writer);
void writer_open_segment(Writer *writer, size_t record_size);

static ALWAYS_INLINE void put_small(Writer *writer, const void *bytes, size_t size) {
    if (UNLIKELY(size > (size_t)(writer->end - writer->cursor))) writer_next_block(writer);
    uint8_t *place = writer->cursor;
    writer->cursor = place + size;
    memcpy(place, bytes, size);
}

static ALWAYS_INLINE void put_8(Writer *writer, uint8_t value) { put_small(writer, &value, 1); }
static ALWAYS_INLINE void put_16(Writer *writer, uint16_t value) { put_small(writer, &(uint16_t){htobe16(value)}, 2); }
static ALWAYS_INLINE void put_32(Writer *writer, uint32_t value) { put_small(writer, &(uint32_t){htobe32(value)}, 4); }
static ALWAYS_INLINE void put_64(Writer *writer, uint64_t value) { put_small(writer, &(uint64_t){htobe64(value)}, 8); }

static ALWAYS_INLINE size_t identifier_size(void) { return reference_size; }

// Of a string or a frame, which are numbered.
static ALWAYS_INLINE void put_identifier(Writer *writer, uint64_t identifier) {
    if (references_are_narrow())
        put_32(writer, (uint32_t)identifier);
    else
        put_64(writer, identifier);
}

static ALWAYS_INLINE void put_object(Writer *writer, const Object *object) {
    put_identifier(writer, references_are_narrow() ? reference_encode(object) : (uintptr_t)object);
}

static inline size_t value_size(BasicType type) {
    return type == TYPE_REFERENCE ? identifier_size() : basic_type_size(type);
}

static inline void put_type(Writer *writer, BasicType type) {
    put_8(writer, type == TYPE_REFERENCE ? HPROF_TYPE_OBJECT : type);
}

// A field or an element of 1, 2, 4 or 8 bytes. A reference is its own identifier, and so needs no other treatment.
static ALWAYS_INLINE void put_value(Writer *writer, const void *value, size_t size) {
    if (size == 4)
        put_32(writer, *(const uint32_t *)value);
    else if (size == 8)
        put_64(writer, *(const uint64_t *)value);
    else if (size == 1)
        put_8(writer, *(const uint8_t *)value);
    else
        put_16(writer, *(const uint16_t *)value);
}

void put_values(Writer *writer, const void *values, size_t size, size_t count);

// `size` is of what follows the tag. Other records come before all of the heap's.
void begin_record(Writer *writer, uint8_t tag, size_t size);

static ALWAYS_INLINE void begin_heap_record(Writer *writer, uint8_t tag, size_t size) {
    if (UNLIKELY(!writer->segment || 1 + size > (size_t)(writer->end - writer->cursor)))
        writer_open_segment(writer, 1 + size);
    put_8(writer, tag);
}
