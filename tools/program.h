// program.h: the program that a user names: a source file, a class file, a jar, or a class.
#pragma once

#include "child.h"

typedef struct {
    Arena arena;
    Words options;            // For `java`, with the class path.
    const char *main;         // The class, jar or module; NULL if none was named, or a source file has no main method.
    const char *main_option;  // "-jar", "-m", or NULL.
    char **arguments;         // What follows it.
    const char *source;       // The source file, or NULL.
    const char *source_root;  // The folder that its package starts in.
    char *classes;            // The temporary folder that it has been compiled into.
} Program;

// Reads `[JAVA_OPTION...] PROGRAM [ARGUMENT...]`, and compiles a source file, with the names of its local variables.
// Returns false having said what is wrong. The program is to be freed either way.
bool program_prepare(Program *program, const char *command, char **words);
void program_free(Program *program);

// The text without any byte-order mark, which the caller frees; or NULL, with EILSEQ in errno if it has a
// zero byte, as UTF-16 does.
char *read_source(const char *path);
