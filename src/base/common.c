#include "base/common.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fatal_at(const char *file, int line, const char *format, ...) {
    char message[1024];  // Not a Text: the C heap may be what failed.
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "Cezve: internal error at %s:%d: %s\n", file, line, message);
    abort();
}
