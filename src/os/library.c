#include "os/library.h"

#include <dlfcn.h>

void *os_library_open(const char *path) { return dlopen(path, RTLD_LAZY); }
void *os_library_symbol(void *library, const char *name) { return dlsym(library, name); }
void os_library_close(void *library) { dlclose(library); }

const char *os_library_error(void) {
    const char *message = dlerror();
    return message ? message : "unknown error";
}

const char *os_library_path_of(const void *address) {
    Dl_info information;
    return dladdr(address, &information) ? information.dli_fname : NULL;
}
