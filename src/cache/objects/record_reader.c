#include "cache/objects/record_reader.h"

#include "os/file.h"
#include "os/virtual_memory.h"

bool record_open(const StoreRecord *record, RecordReader *reader) {
    reader->descriptor = store_locate(record, &reader->position);
    if (reader->descriptor < 0) return false;
    reader->end = reader->position + record->size;
    return true;
}

bool record_read(RecordReader *reader, void *destination, size_t size) {
    if (size > reader->end - reader->position) return false;
    reader->position += size;
    return os_read_at(reader->descriptor, destination, size, reader->position - size);
}

bool record_map(RecordReader *reader, void *destination, size_t size) {
    if (reader->position % OS_PAGE_SIZE || size > reader->end - reader->position ||
        !os_map_into(destination, size, reader->descriptor, reader->position))
        return record_read(reader, destination, size);
    reader->position += size;
    return true;
}

void *record_read_new(RecordReader *reader, Arena *arena, size_t size) {
    void *bytes = arena_allocate(arena, size);
    return record_read(reader, bytes, size) ? bytes : NULL;
}
