// The `cezve` command. It is a program of its own, so that its libraries never load into a user's VM.
#include "base/memory.h"
#include "commands.h"

#include <stdio.h>
#include <string.h>

#define AS_ROW(name, summary) {#name, summary, name##_command},
static const struct {
    const char *name, *summary;
    int (*run)(int count, char **arguments);
} commands[] = {COMMANDS(AS_ROW)};

int usage_error(const char *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "cezve %s: ", command);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nSee `cezve %s --help`.\n", command);
    va_end(arguments);
    return USAGE_STATUS;
}

bool is_help(const char *argument) { return !strcmp(argument, "--help") || !strcmp(argument, "-h"); }

const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder == '/' ? folder : P_tmpdir;
}

char *jdk_path(const char *relative_path) {
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    CHECK(program);
    for (int level = 0; level < 2; level++) *strrchr(program, '/') = '\0';  // bin/cezve
    return checked_format("%s/%s", program, relative_path);
}

static void print_help(FILE *file) {
    fputs("Usage: cezve COMMAND [ARGUMENT...]\n\n"
          "Cezve is a Java virtual machine under OpenJDK 17, and this command holds its own tools. To run `java`, "
          "`javac`,\n"
          "Maven or Gradle on it:\n\n"
          "    export JAVA_HOME=\"$(cezve home)\" PATH=\"$(cezve home)/bin:$PATH\"\n\n"
          "Commands:\n",
          file);
    for (size_t index = 0; index < COUNT_OF(commands); index++)
        fprintf(file, "  %-8s %s\n", commands[index].name, commands[index].summary);
    fputs("\n`cezve COMMAND --help` says more, and `cezve --version` gives the version.\n", file);
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_help(stderr);
        return USAGE_STATUS;
    }
    if (count == 3 && !strcmp(arguments[1], "help")) {
        arguments[1] = arguments[2];
        arguments[2] = "--help";
    }
    if (is_help(arguments[1]) || !strcmp(arguments[1], "help")) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (!strcmp(arguments[1], "--version")) {
        puts("Cezve " CEZVE_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t index = 0; index < COUNT_OF(commands); index++)
        if (!strcmp(arguments[1], commands[index].name)) return commands[index].run(count - 1, arguments + 1);
    fprintf(stderr, "cezve: there is no command `%s`\nSee `cezve --help`.\n", arguments[1]);
    return USAGE_STATUS;
}
