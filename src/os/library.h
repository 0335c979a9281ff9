// library.h: shared libraries.
#pragma once

#include "base/common.h"

// A NULL path stands for the program itself. On failure returns NULL, and os_library_error has the cause.
void *os_library_open(const char *path);
const char *os_library_error(void);
void *os_library_symbol(void *library, const char *name);  // NULL if it is not there.
void os_library_close(void *library);

// The path that the library containing an address was loaded by, or NULL.
const char *os_library_path_of(const void *address);
