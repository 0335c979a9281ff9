#include "base/memory.h"

#include "base/text.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4 * KB, LARGE_BLOCK = 128 * KB };

static void *checked(void *block, size_t size) {
    if (!block) FATAL("out of native memory: cannot allocate %zu bytes", size);
    return block;
}

// C lets a request for nothing return NULL, hence at least one byte.
void *checked_malloc(size_t size) { return checked(malloc(MAXIMUM(size, 1)), size); }
void *checked_realloc(void *block, size_t size) { return checked(realloc(block, MAXIMUM(size, 1)), size); }

void *checked_calloc(size_t count, size_t size) {
    return checked(calloc(MAXIMUM(count, 1), MAXIMUM(size, 1)), count * size);
}

void free_with_pages(void *block) {
    size_t size = malloc_usable_size(block);
    if (size >= LARGE_BLOCK) {
        uintptr_t first = align_up((uintptr_t)block, PAGE);
        madvise((void *)first, align_down((uintptr_t)block + size, PAGE) - first, MADV_DONTNEED);
    }
    free(block);
}

char *checked_strdup(const char *string) { return checked(strdup(string), strlen(string)); }
char *checked_strndup(const char *string, size_t length) { return checked(strndup(string, length), length); }

char *checked_format(const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_take(&text);
}
