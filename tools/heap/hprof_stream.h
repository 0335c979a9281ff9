// hprof_stream.h: the bytes of a heap dump, gzipped or not, as big-endian numbers.
//
// A fault sticks: the first is kept, and from then on everything reads as zero. So a reader checks once for each
// record.
#pragma once

#include "base/common.h"

#include <string.h>
#include <zlib.h>

typedef struct {
    gzFile file;
    uint8_t *buffer, *next, *end;
    uint64_t end_position;  // That of `end`, among the uncompressed bytes.
    uint64_t file_size;
    size_t id_size;
    char *fault;

    // For the progress bar: the share of all the work that one reading of the file begins at and takes.
    double progress_start, progress_span;
} HprofStream;

// Takes over the descriptor, which is of a regular file.
void hprof_stream_open(HprofStream *stream, int descriptor);
void hprof_stream_rewind(HprofStream *stream);
// Returns the fault, which the caller frees, or NULL.
char *hprof_stream_close(HprofStream *stream);

PRINTF_LIKE(2) void hprof_fail(HprofStream *stream, const char *format, ...);

static inline uint64_t hprof_position(const HprofStream *stream) {
    return stream->end_position - (uint64_t)(stream->end - stream->next);
}

bool hprof_is_at_end(HprofStream *stream);

// Reads up to eight bytes.
uint64_t hprof_read_slowly(HprofStream *stream, size_t size);
static inline uint64_t hprof_read(HprofStream *stream, size_t size) {
    uint64_t word;
    if (UNLIKELY(stream->end - stream->next < (ptrdiff_t)sizeof word)) return hprof_read_slowly(stream, size);
    memcpy(&word, stream->next, sizeof word);
    stream->next += size;
    return __builtin_bswap64(word) >> (64 - 8 * size);
}

static inline uint32_t hprof_read_u4(HprofStream *stream) { return (uint32_t)hprof_read(stream, 4); }
static inline uint64_t hprof_read_id(HprofStream *stream) { return hprof_read(stream, stream->id_size); }

void hprof_skip_slowly(HprofStream *stream, uint64_t size);
static inline void hprof_skip(HprofStream *stream, uint64_t size) {
    if (LIKELY(size <= (uint64_t)(stream->end - stream->next)))
        stream->next += size;
    else
        hprof_skip_slowly(stream, size);
}
