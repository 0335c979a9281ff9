#include "service/hprof/gzip.h"

#include "base/memory.h"
#include "os/library.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#define ZLIB_FUNCTIONS(FUNCTION) \
    FUNCTION(deflateInit2_) FUNCTION(deflateReset) FUNCTION(deflateSetHeader) FUNCTION(deflate) FUNCTION(deflateEnd)

enum { WINDOW_BITS_FOR_GZIP = 15 + 16, MEMORY_LEVEL = 8 };

static struct {
#define AS_MEMBER(name) __typeof__(name) *name;
    ZLIB_FUNCTIONS(AS_MEMBER)
    bool is_open;
} zlib;

struct Gzip {
    z_stream stream;
    gz_header header;
    char comment[40];
    size_t capacity;
    uint8_t member[];
};

static void open_zlib(void) {
    void *library = os_library_open("libz.so.1");
#define AS_BINDING(name) &&(zlib.name = os_library_symbol(library, #name))
    zlib.is_open = library ZLIB_FUNCTIONS(AS_BINDING);
}

Gzip *gzip_new(int level, size_t block_size) {
    static pthread_once_t opened = PTHREAD_ONCE_INIT;
    pthread_once(&opened, open_zlib);
    size_t capacity = block_size + block_size / 4;  // Far more than incompressible bytes grow by.
    Gzip *gzip = zlib.is_open ? calloc(1, sizeof *gzip + capacity) : NULL;
    if (!gzip || zlib.deflateInit2_(&gzip->stream, level, Z_DEFLATED, WINDOW_BITS_FOR_GZIP, MEMORY_LEVEL,
                                    Z_DEFAULT_STRATEGY, ZLIB_VERSION, sizeof(z_stream)) != Z_OK) {
        free(gzip);
        errno = zlib.is_open ? ENOMEM : ELIBACC;
        return NULL;
    }
    gzip->capacity = capacity;
    (void)snprintf(gzip->comment, sizeof gzip->comment, "HPROF BLOCKSIZE=%zu", block_size);
    return gzip;
}

void gzip_free(Gzip *gzip) {
    if (gzip) zlib.deflateEnd(&gzip->stream);
    free_with_pages(gzip);
}

const uint8_t *gzip_compress(Gzip *gzip, const uint8_t *block, size_t *size, bool is_first) {
    z_stream *stream = &gzip->stream;
    gzip->header.comment = is_first ? (Bytef *)gzip->comment : NULL;
    if (zlib.deflateReset(stream) != Z_OK || zlib.deflateSetHeader(stream, &gzip->header) != Z_OK) return NULL;
    stream->next_in = block;
    stream->avail_in = (uInt)*size;
    stream->next_out = gzip->member;
    stream->avail_out = (uInt)gzip->capacity;
    if (zlib.deflate(stream, Z_FINISH) != Z_STREAM_END) return NULL;
    *size = stream->total_out;
    return gzip->member;
}
