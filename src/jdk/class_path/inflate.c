#include "jdk/class_path/inflate.h"

#include "os/library.h"

#include <libdeflate.h>
#include <pthread.h>

static __typeof__(libdeflate_alloc_decompressor) *new_decompressor;
static __typeof__(libdeflate_free_decompressor) *free_decompressor;
static __typeof__(libdeflate_deflate_decompress) *decompress;

static void open_library(void) {
    void *library = os_library_open("libdeflate.so.0");
    if (!library) return;
    new_decompressor = os_library_symbol(library, "libdeflate_alloc_decompressor");
    free_decompressor = os_library_symbol(library, "libdeflate_free_decompressor");
    decompress = os_library_symbol(library, "libdeflate_deflate_decompress");
}

bool inflate_exactly(const void *input, size_t input_size, void *output, size_t output_size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_library);
    struct libdeflate_decompressor *decompressor = new_decompressor ? new_decompressor() : NULL;
    if (!decompressor) return false;
    bool succeeded = decompress(decompressor, input, input_size, output, output_size, NULL) == LIBDEFLATE_SUCCESS;
    free_decompressor(decompressor);
    return succeeded;
}
