// `cezve layout`: only the VM knows how it lays a class out, so this asks it.
#include "commands.h"
#include "program.h"

#include <stdio.h>

static const char help[] =
    "Usage: cezve layout [JAVA_OPTION...] CLASS\n"
    "       cezve layout [JAVA_OPTION...] FILE.java|FILE.class|FILE.jar [CLASS]\n"
    "\n"
    "Draws an object's header, fields and padding. The class is loaded, and none of its code runs.\n"
    "\n"
    "Examples: cezve layout String\n"
    "          cezve layout -XX:-UseCompressedOops 'Object[]'\n"
    "          cezve layout Shapes.java Shapes.Circle\n";

static int draw(Program *program) {
    const char *name = *program->arguments ? *program->arguments : program->main_option ? NULL : program->main;
    if (!name && program->source) {
        const char *file = basename(program->source);
        name = arena_strndup(&program->arena, file, strlen(file) - strlen(".java"));
    }
    if (!name) return usage_error("layout", "name a class");
    if (program->main_option)
        VECTOR_LAST(&program->options) =
            arena_format(&program->arena, "%s:%s", program->main, VECTOR_LAST(&program->options));
    VECTOR_PUSH(&program->options, arena_format(&program->arena, "-XX:PrintLayoutOf=%s", name));
    VECTOR_PUSH(&program->options, "-version");
    return child_run("java", &program->options);
}

int layout_command(int count, char **arguments) {
    if (count > 1 && is_help(arguments[1])) return fputs(help, stdout) < 0;
    Program program;
    int status = program_prepare(&program, "layout", arguments + 1) ? draw(&program) : EXIT_FAILURE;
    program_free(&program);
    return status;
}
