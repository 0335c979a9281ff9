#include "program.h"

#include "classfile/class_file.h"
#include "os/file.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

enum { OPEN_FOLDERS = 16 };

static bool is_among(const char *word, const char *list) {
    AUTO_FREE char *spaced = checked_format(" %s ", word);
    return strstr(list, spaced);
}

static bool ends_with(const char *word, const char *ending) {
    return strlen(word) > strlen(ending) && !strcmp(word + strlen(word) - strlen(ending), ending);
}

char *read_source(const char *path) {
    static const char mark[] = "\xEF\xBB\xBF";
    size_t size;
    char *text = os_read_file(path, &size);
    if (text && !strncmp(text, mark, strlen(mark))) memmove(text, text + strlen(mark), size + 1 - strlen(mark));
    return text;
}

// Returns the class's name with dots, or NULL if the file is no class file or, where that matters, has no main method.
static char *class_in(Arena *arena, const char *path, bool needs_main) {
    size_t size;
    AUTO_FREE char *bytes = os_read_file(path, &size);
    AUTO_FREE ClassFile *file =
        bytes ? class_file_parse((uint8_t *)bytes, size, &(ParseOptions){.enable_preview = true}, &(ParseError){0})
              : NULL;
    bool has_main = false;
    for (int index = 0; file && index < file->method_count; index++)
        has_main |= class_file_methods(file)[index].hash == member_hash("main", "([Ljava/lang/String;)V");
    if (!file || (needs_main && !has_main)) return NULL;
    char *name = arena_strdup(arena, class_file_name(file));
    for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';
    return name;
}

static Program *searched;

// Of several main classes, the one that the source file is named after.
static int note_main_class(const char *path, UNUSED const struct stat *status, UNUSED int type,
                           UNUSED struct FTW *place) {
    const char *name = ends_with(path, ".class") ? class_in(&searched->arena, path, true) : NULL;
    if (name) searched->main = name;
    const char *source = basename(searched->source);
    return name && !strncmp(basename(path), source, strlen(source) - strlen("java"));
}

static bool compile(Program *program, const char *command, const char *class_path) {
    Arena *arena = &program->arena;
    AUTO_FREE char *text = read_source(program->source);
    char *folder = text ? mkdtemp(arena_strdup(arena, P_tmpdir "/cezve-XXXXXX")) : NULL;
    // javac takes no byte-order mark, so it is given a copy.
    const char *copy = folder ? arena_format(arena, "%s/%s", folder, basename(program->source)) : NULL;
    if (!(program->classes = folder) || !os_replace_file(copy, text, strlen(text))) {
        fprintf(stderr, "cezve %s: %s: %s\n", command, text ? P_tmpdir : program->source, strerror(errno));
        return false;
    }
    const char *neighbours =
        arena_format(arena, "%.*s.", (int)(basename(program->source) - program->source), program->source);
    const char *words[] = {"-g",   "-encoding", "UTF-8",       "-proc:none", "-Xdiags:verbose",
                           "-cp",  class_path,  "-sourcepath", neighbours,   "-d",
                           folder, copy};
    if (child_run("javac", &(Words){.items = words, .count = COUNT_OF(words)}) != 0) {
        fprintf(stderr, "cezve %s: %s does not compile\n", command, program->source);
        return false;
    }
    program->main = NULL;
    searched = program;
    nftw(folder, note_main_class, OPEN_FOLDERS, FTW_PHYS);
    return true;
}

// Returns the folder that its package starts in, or NULL.
static const char *take_class_file(Program *program, const char *command) {
    const char *path = program->main;
    if (!(program->main = class_in(&program->arena, path, false))) {
        fprintf(stderr, "cezve %s: %s: %s\n", command, path,
                os_file_exists(path) ? "it is not a class file of Java 17" : strerror(ENOENT));
        return NULL;
    }
    const char *root = arena_format(&program->arena, "%.*s.", (int)(basename(path) - path), path);
    for (const char *dot = program->main; (dot = strchr(dot, '.')); dot++)
        root = arena_format(&program->arena, "%s/..", root);
    return root;
}

bool program_prepare(Program *program, const char *command, char **words) {
    *program = (Program){.options.arena = &program->arena};
    const char *class_path = getenv("CLASSPATH") ? getenv("CLASSPATH") : ".", *root = NULL;
    for (; *words && **words == '-' && !program->main_option; words++) {
        if (is_among(*words, " -jar -m --module ")) {
            program->main_option = *words;
        } else if (words[1] && is_among(*words, " -cp -classpath --class-path ")) {
            class_path = *++words;
        } else {
            VECTOR_PUSH(&program->options, *words);
            if (words[1] &&
                is_among(*words,
                         " -p --module-path --add-modules --add-opens --add-exports --add-reads --patch-module "))
                VECTOR_PUSH(&program->options, *++words);
        }
    }
    program->main = *words;
    program->arguments = words + (*words != NULL);
    const char *file = *words && !program->main_option ? *words : "";
    if (ends_with(file, ".jar")) program->main_option = "-jar";
    if (ends_with(file, ".class") && !(root = take_class_file(program, command))) return false;
    if (ends_with(file, ".java")) {
        program->source = file;
        if (!compile(program, command, class_path)) return false;
        root = program->classes;
    }
    VECTOR_PUSH(&program->options, "-cp");
    VECTOR_PUSH(&program->options, root ? arena_format(&program->arena, "%s:%s", root, class_path) : class_path);
    return true;
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *place) {
    return remove(path);
}

void program_free(Program *program) {
    if (program->classes) nftw(program->classes, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    arena_release(&program->arena);
}
