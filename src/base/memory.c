#include "base/memory.h"

#include "base/text.h"

#include <string.h>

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
