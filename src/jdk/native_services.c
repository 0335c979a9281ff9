// native_services.c: what the JDK's C code takes from the VM instead of from the system: libraries, locks and printing.
//
// Callers are in native code, or are not attached at all.
#include <stdio.h>

#include "base/memory.h"
#include "jdk/entry.h"
#include "os/library.h"

EXPORT void *JVM_LoadLibrary(const char *path, jboolean throws_on_failure) {
    void *handle = os_library_open(path);
    if (handle || !throws_on_failure) return handle;
    AUTO_FREE char *cause = checked_strdup(os_library_error());
    ENTER_VM(env_of(current_thread()));
    return throw_new(thread, UNSATISFIED_LINK_ERROR, "%s: %s", path, cause);
}

EXPORT void JVM_UnloadLibrary(void *handle) { os_library_close(handle); }
EXPORT void *JVM_FindLibraryEntry(void *handle, const char *name) { return os_library_symbol(handle, name); }

EXPORT char *JVM_NativePath(char *path) { return path; }

EXPORT void *JVM_RawMonitorCreate(void) { return calloc(1, sizeof(Mutex)); }
EXPORT void JVM_RawMonitorDestroy(void *monitor) { free(monitor); }
EXPORT void JVM_RawMonitorExit(void *monitor) { mutex_unlock(monitor); }

EXPORT jint JVM_RawMonitorEnter(void *monitor) {
    mutex_lock(monitor);
    return JNI_OK;
}

// Unlike vsnprintf, it returns -1 if the text was cut.
EXPORT __attribute__((format(printf, 3, 0))) int jio_vsnprintf(char *buffer, size_t size, const char *format,
                                                               va_list arguments) {
    if ((intptr_t)size <= 0) return -1;
    int length = vsnprintf(buffer, size, format, arguments);
    return (size_t)length < size ? length : -1;
}

EXPORT PRINTF_LIKE(3) int jio_snprintf(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

EXPORT __attribute__((format(printf, 2, 0))) int jio_vfprintf(FILE *file, const char *format, va_list arguments) {
    return vfprintf(file, format, arguments);
}

EXPORT PRINTF_LIKE(2) int jio_fprintf(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}
