// `cezve cache`: reads the arguments, and clears the cache.
#include "commands.h"
#include "store/directory.h"

#include <stdio.h>
#include <unistd.h>

int cache_command(int count, char **arguments) {
    if (count != 2 || strcmp(arguments[1], "clear") != 0) return usage_error("cache", "expected `clear`");
    AUTO_FREE char *directory = cache_default_directory();
    if (directory) cache_directory_trim(directory, 0);
    return EXIT_SUCCESS;
}
