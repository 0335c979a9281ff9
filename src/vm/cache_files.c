#include "vm/cache_files.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/options.h"
#include "cache/classes/class_records.h"
#include "cache/code/saved_code.h"
#include "cache/objects/core.h"
#include "os/own_library.h"
#include "runtime/module_image.h"
#include "runtime/properties.h"
#include "store/directory.h"
#include "store/pack.h"
#include "store/store.h"

// Versions and temporary names differ in their numbers: "lib/app-1.20.jar" becomes "app-#.#.jar".
static char *name_of_jar(const char *path) {
    Text name = {0};
    const char *slash = strrchr(path, '/');
    for (const char *next = slash ? slash + 1 : path; *next;) {
        size_t digit_count = strspn(next, "0123456789");
        text_append_char(&name, digit_count ? '#' : *next);
        next += MAXIMUM(digit_count, 1);
    }
    return text_take(&name);
}

// The main class, module or jar: what stays the same when a program is moved or rebuilt.
static char *program_name(void) {
    const char *command = property_get("sun.java.command"), *class_path = property_get("java.class.path");
    if (!command || !*command) return checked_strdup("(no main class)");
    size_t length = strlen(class_path);
    if (!length || strncmp(command, class_path, length) != 0 || (command[length] && command[length] != ' '))
        return checked_strndup(command, strcspn(command, " "));
    return name_of_jar(class_path);
}

static char *cache_directory(void) {
    const char *given = options.cache_directory ? options.cache_directory : options.saved_code_directory;
    char *directory = !options.use_cache ? NULL : given && *given ? checked_strdup(given) : cache_default_directory();
    if (!directory)
        LOG(LOG_CACHE, "the user's cache is not used: %s",
            options.use_cache ? "neither XDG_CACHE_HOME nor HOME is set" : "an option turns it off");
    return directory;
}

void open_cache(void) {
    AUTO_FREE char *program = program_name();
    AUTO_FREE char *directory = cache_directory();
    AUTO_FREE char *installed_image = checked_format("%s/" BOOT_IMAGE_PATH, property_get("java.home"));
    const char *image = options.boot_image ? options.boot_image : installed_image;
    store_open(&(StoreSettings){.build = hash_combine(os_own_library_hash(), module_image_identity()),
                                .program = program,
                                .boot_image = options.use_boot_image || options.make_boot_image ? image : NULL,
                                .directory = directory,
                                .max_size = options.max_cache_size,
                                .is_read_only = options.cache_read_only,
                                .makes_boot_image = options.make_boot_image});
    if (options.cache_classes && (directory || options.use_boot_image)) class_cache = class_records_open();
}

void save_cache(void) {
    core_leave_plan();
    write_saved_code();
    class_records_finish();
    store_commit();
}
