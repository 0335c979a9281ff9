// Nothing waits for the errand. Whoever asks for the same thing finds it done or does it, and the C library's own locks
// settle any race.
#include "vm/preloading.h"

#include "base/memory.h"
#include "base/options.h"
#include "jdk/signals.h"
#include "os/library.h"
#include "os/machine.h"
#include "runtime/properties.h"

#include <locale.h>
#include <pwd.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char *libjava, *libnio, *libzip;  // Paths; NULL for one that may not be needed.

static void open_library(char *path) {
    if (path) os_library_open(path);
    free(path);
}

// In the order of need. The C library keeps what it learns of the locale, the users' database and the time zone.
static void preload(void) {
    open_library(libjava);
    (void)newlocale(LC_ALL_MASK, "", (locale_t)0);
    char strings[KB];
    getpwuid_r(getuid(), &(struct passwd){0}, strings, sizeof strings, &(struct passwd *){NULL});
    tzset();
    open_library(libnio);
    open_library(libzip);
}

// The launcher makes the jar both the class path and the start of the command.
static bool launches_jar(void) {
    const char *command = property_get("sun.java.command"), *class_path = property_get("java.class.path");
    return command && *class_path && !strncmp(command, class_path, strlen(class_path));
}

void start_preloading(void) {
    // The making of the boot image forks, and a child must not inherit a lock that is held.
    if (os_processor_count() < 2 || options.reduce_signal_usage || options.make_boot_image) return;
    libjava = jdk_library_path("libjava.so");
    if (launches_jar()) {
        libnio = jdk_library_path("libnio.so");
        libzip = jdk_library_path("libzip.so");
    }
    signals_start_dispatcher(preload);
}
