#include "program.h"

#include "classfile/class_file.h"
#include "commands.h"
#include "os/file.h"

#include <errno.h>
#include <ftw.h>
#include <regex.h>
#include <stdio.h>

enum { OPEN_FOLDERS = 16 };

// The options of `java` whose value may be the next word. The first are javac's too.
#define MODULE_OPTIONS \
    " -p --module-path --upgrade-module-path --add-modules --limit-modules --add-exports --add-reads --patch-module "
#define OTHER_OPTIONS " -cp -classpath --class-path --source --add-opens --enable-native-access "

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
    if (text && strlen(text) < size) {
        free(text);
        errno = EILSEQ;
        return NULL;
    }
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

// The folder of the file, or the one so far above it as the name has dots.
static const char *folder_above(Arena *arena, const char *path, const char *dotted_name) {
    const char *folder = arena_format(arena, "%.*s.", (int)(basename(path) - path), path);
    for (const char *dot = dotted_name; (dot = strchr(dot, '.')); dot++) folder = arena_format(arena, "%s/..", folder);
    return folder;
}

// Where the file's package starts, if the file lies in that package's folder. Otherwise the file's own folder.
static const char *find_source_root(Arena *arena, const char *path, const char *text) {
    // The package's declaration comes first, after any comments.
    static const char pattern[] =
        "^([[:space:]]|//[^\n]*\n|/[*]([^*]|[*]+[^*/])*[*]+/)*package[[:space:]]+([^;[:space:]]+)";
    enum { NAME_GROUP = 3 };
    regex_t declaration;
    regmatch_t groups[NAME_GROUP + 1];
    CHECK(regcomp(&declaration, pattern, REG_EXTENDED) == 0);
    bool has_package = regexec(&declaration, text, COUNT_OF(groups), groups, 0) == 0;
    regfree(&declaration);
    if (!has_package) return folder_above(arena, path, "");

    regmatch_t name = groups[NAME_GROUP];
    char *package = arena_format(arena, "%.*s.", name.rm_eo - name.rm_so, text + name.rm_so);
    const char *root = folder_above(arena, path, package);
    for (char *dot = package; (dot = strchr(dot, '.'));) *dot = '/';
    return os_file_exists(arena_format(arena, "%s/%s%s", root, package, basename(path)))
               ? root
               : folder_above(arena, path, "");
}

// `words` has the user's options for javac.
static bool compile(Program *program, const char *command, const char *class_path, Words *words) {
    Arena *arena = &program->arena;
    AUTO_FREE char *text = read_source(program->source);
    char *folder = text ? mkdtemp(arena_format(arena, "%s/cezve-XXXXXX", temporary_folder())) : NULL;
    // javac takes no byte-order mark, so it is given a copy of a file that has one. Its errors then name the copy.
    struct stat status;
    bool is_copied = folder && stat(program->source, &status) == 0 && (size_t)status.st_size != strlen(text);
    const char *file = is_copied ? arena_format(arena, "%s/%s", folder, basename(program->source)) : program->source;
    if (!(program->classes = folder) || (is_copied && !os_replace_file(file, text, strlen(text)))) {
        fprintf(stderr, "cezve %s: %s: %s\n", command, text ? temporary_folder() : program->source,
                errno == EILSEQ ? "it has zero bytes. If it is in UTF-16, save it as UTF-8" : strerror(errno));
        return false;
    }

    program->source_root = find_source_root(arena, program->source, text);
    // clang-format off
    const char *own[] = {"-g", "-encoding", "UTF-8", "-proc:none", "-Xdiags:verbose", "-cp", class_path,
                         "-sourcepath", program->source_root, "-d", folder, file};
    // clang-format on
    for (size_t index = 0; index < COUNT_OF(own); index++) VECTOR_PUSH(words, own[index]);
    if (child_run("javac", words) != 0) {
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
    return folder_above(&program->arena, path, program->main);
}

// Sorts the option at `words`, and returns its last word. A source file is compiled here, so `java` gets no --source.
static char **take_option(Program *program, char **words, const char **class_path, Words *for_javac) {
    Arena *arena = &program->arena;
    const char *name = arena_strndup(arena, *words, strcspn(*words, "="));
    const char *value = strchr(*words, '=') ? strchr(*words, '=') + 1 : NULL;
    char **last = !value && words[1] && is_among(name, MODULE_OPTIONS OTHER_OPTIONS) ? words + 1 : words;
    if (last != words) value = *last;

    if (value && is_among(name, " -cp -classpath --class-path ")) {
        *class_path = value;
    } else if (strcmp(name, "--source") != 0) {
        for (char **word = words; word <= last; word++) {
            VECTOR_PUSH(&program->options, *word);
            if (is_among(name, MODULE_OPTIONS " --enable-preview ")) VECTOR_PUSH(for_javac, *word);
        }
    }
    if (!strcmp(name, "--enable-preview")) VECTOR_PUSH(for_javac, "--source=17");
    return last;
}

bool program_prepare(Program *program, const char *command, char **words) {
    *program = (Program){.options.arena = &program->arena};
    Words for_javac = {.arena = &program->arena};
    const char *class_path = getenv("CLASSPATH") ? getenv("CLASSPATH") : ".", *root = NULL;
    for (; *words && **words == '-' && !program->main_option; words++) {
        if (is_among(*words, " -jar -m --module "))
            program->main_option = *words;
        else
            words = take_option(program, words, &class_path, &for_javac);
    }
    program->main = *words;
    program->arguments = words + (*words != NULL);
    const char *file = *words && !program->main_option ? *words : "";
    if (ends_with(file, ".jar")) program->main_option = "-jar";
    if (ends_with(file, ".class") && !(root = take_class_file(program, command))) return false;
    if (ends_with(file, ".java")) {
        program->source = file;
        if (!compile(program, command, class_path, &for_javac)) return false;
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
