#include "heap/hprof_stream.h"

#include "base/memory.h"
#include "base/text.h"
#include "progress.h"

#include <inttypes.h>
#include <unistd.h>

#define BUFFER_SIZE (256 * KB)

void hprof_stream_open(HprofStream *stream, int descriptor) {
    *stream =
        (HprofStream){.buffer = checked_malloc(BUFFER_SIZE), .file_size = (uint64_t)lseek(descriptor, 0, SEEK_END)};
    lseek(descriptor, 0, SEEK_SET);
    CHECK(stream->file = gzdopen(descriptor, "rb"));
    gzbuffer(stream->file, BUFFER_SIZE / 4);
}

void hprof_stream_rewind(HprofStream *stream) {
    gzrewind(stream->file);
    stream->next = stream->end = stream->buffer;
    stream->end_position = 0;
}

char *hprof_stream_close(HprofStream *stream) {
    gzclose(stream->file);
    free(stream->buffer);
    return stream->fault;
}

void hprof_fail(HprofStream *stream, const char *format, ...) {
    if (stream->fault) return;
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    stream->fault = text_take(&text);
    stream->next = stream->end;
}

bool hprof_is_at_end(HprofStream *stream) {
    if (stream->next != stream->end) return false;
    if (stream->fault) return true;
    int size = gzread(stream->file, stream->buffer, BUFFER_SIZE), error;
    if (size <= 0) {
        const char *message = gzerror(stream->file, &error);
        if (error != Z_OK) hprof_fail(stream, "it cannot be read: %s", strrchr(message, ':') + 2);
        return true;
    }
    stream->next = stream->buffer;
    stream->end = stream->buffer + size;
    stream->end_position += (uint64_t)size;
    double fraction = (double)gzoffset(stream->file) / (double)stream->file_size;
    progress_show("reading the dump", stream->progress_start + stream->progress_span * fraction);
    return false;
}

static bool require_more(HprofStream *stream) {
    if (!hprof_is_at_end(stream)) return true;
    hprof_fail(stream, "it is cut short, in the middle of a record, after %" PRIu64 " bytes", stream->end_position);
    return false;
}

uint64_t hprof_read_slowly(HprofStream *stream, size_t size) {
    uint64_t value = 0;
    while (size--) {
        if (!require_more(stream)) return 0;
        value = value << 8 | *stream->next++;
    }
    return value;
}

void hprof_skip_slowly(HprofStream *stream, uint64_t size) {
    while (size && require_more(stream)) {
        size_t step = MINIMUM(size, (uint64_t)(stream->end - stream->next));
        stream->next += step;
        size -= step;
    }
}
