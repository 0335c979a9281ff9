// `cezve home`: the JDK home that runs on Cezve.
#include "base/memory.h"
#include "commands.h"
#include "os/file.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: cezve home [--refresh [JDK] | --uninstall]\n"
    "\n"
    "Prints the JDK home that runs on Cezve. Give it to JAVA_HOME, an IDE, or a Maven or Gradle toolchain.\n"
    "\n"
    "  --refresh [JDK]   Catch up with the OpenJDK beneath, or change to another. Without this an updated one works,\n"
    "                    unless it has moved, but first runs are slower\n"
    "  --uninstall       Remove what `make install` put there\n"
    "\n"
    "Example: JAVA_HOME=$(cezve home) mvn package\n";

int home_command(int count, char **arguments) {
    if (count == 1) {
        AUTO_FREE char *home = jdk_path("");
        printf("%.*s\n", (int)strlen(home) - 1, home);
        AUTO_FREE char *modules = jdk_path("lib/modules");
        if (os_file_exists(modules)) return EXIT_SUCCESS;
        fputs("cezve home: the OpenJDK beneath it has moved or gone. Run `cezve home --refresh`.\n", stderr);
        return EXIT_FAILURE;
    }
    if (is_help(arguments[1])) return fputs(help, stdout) < 0;
    int understood = !strcmp(arguments[1], "--refresh") ? 3 : !strcmp(arguments[1], "--uninstall") ? 2 : 1;
    if (count > understood) return usage_error("home", "it does not take `%s`", arguments[understood]);
    AUTO_FREE char *relative_path = checked_format("lib/cezve/%s", arguments[1] + strlen("--"));
    AUTO_FREE char *script = jdk_path(relative_path);
    execl(script, script, arguments[2], NULL);
    fprintf(stderr, "cezve home: %s is for what `make install` put there. Use `make`, or the package manager.\n",
            arguments[1]);
    return EXIT_FAILURE;
}
