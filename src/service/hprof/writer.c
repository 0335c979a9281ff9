#include "service/hprof/writer.h"

#include "os/clock.h"

enum { RECORD_HEADER_SIZE = 9 };

static void take_block(Writer *writer) {
    writer->cursor = dump_file_block(writer->file);
    writer->end = writer->cursor + DUMP_BLOCK_SIZE;
}

void writer_next_block(Writer *writer) {
    ASSERT(!writer->segment);
    dump_file_submit(writer->file, (size_t)(writer->cursor - dump_file_block(writer->file)));
    take_block(writer);
}

Writer writer_begin(DumpFile *file) {
    Writer writer = {.file = file};
    take_block(&writer);
    put_values(&writer, HPROF_VERSION, 1, sizeof HPROF_VERSION);
    put_32(&writer, (uint32_t)identifier_size());
    put_64(&writer, (uint64_t)(os_wall_clock_nanoseconds() / NANOSECONDS_PER_MILLISECOND));
    return writer;
}

void begin_record(Writer *writer, uint8_t tag, size_t size) {
    put_8(writer, tag);
    put_32(writer, 0);  // Microseconds since the time in the header.
    put_32(writer, (uint32_t)size);
}

static void close_segment(Writer *writer) {
    if (!writer->segment) return;
    uint32_t length = htobe32((uint32_t)(writer->cursor - writer->segment));
    memcpy(writer->segment - sizeof length, &length, sizeof length);
    writer->segment = NULL;
}

void writer_open_segment(Writer *writer, size_t record_size) {
    close_segment(writer);
    if (RECORD_HEADER_SIZE + record_size > (size_t)(writer->end - writer->cursor)) writer_next_block(writer);
    begin_record(writer, HPROF_HEAP_DUMP_SEGMENT, record_size);
    if (record_size <= (size_t)(writer->end - writer->cursor)) writer->segment = writer->cursor;
}

void writer_end(Writer *writer) {
    close_segment(writer);
    begin_record(writer, HPROF_HEAP_DUMP_END, 0);
    writer_next_block(writer);
}

#define SWAP_ALL(type, swap, destination, source, count)                    \
    for (size_t index = 0; index < (count); index++) {                      \
        type value = swap(((const type *)(source))[index]);                 \
        memcpy((destination) + index * sizeof value, &value, sizeof value); \
    }

static void copy_big_endian(uint8_t *restrict destination, const uint8_t *restrict source, size_t size, size_t count) {
    switch (size) {
    case 2: SWAP_ALL(uint16_t, htobe16, destination, source, count) break;
    case 4: SWAP_ALL(uint32_t, htobe32, destination, source, count) break;
    case 8: SWAP_ALL(uint64_t, htobe64, destination, source, count) break;
    default: memcpy(destination, source, count); break;
    }
}

void put_values(Writer *writer, const void *values, size_t size, size_t count) {
    for (const uint8_t *next = values; count;) {
        size_t fitting = MINIMUM(count, (size_t)(writer->end - writer->cursor) >> __builtin_ctzl(size));
        copy_big_endian(writer->cursor, next, size, fitting);
        writer->cursor += fitting * size;
        next += fitting * size;
        if ((count -= fitting)) writer_next_block(writer);
    }
}
