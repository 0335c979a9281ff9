// record_reader.h: reads a large record of the store piece by piece, each straight to where it belongs.
#pragma once

#include "base/arena.h"
#include "store/store.h"

typedef struct RecordReader {
    int descriptor;
    size_t position, end;
} RecordReader;

// Each fails, with false or NULL, if the record is damaged or too short.
bool record_open(const StoreRecord *record, RecordReader *reader);
bool record_read(RecordReader *reader, void *destination, size_t size);
// For whole committed pages that will only be read. They are mapped if they lie on pages of the file too.
bool record_map(RecordReader *reader, void *destination, size_t size);
void *record_read_new(RecordReader *reader, Arena *arena, size_t size);
