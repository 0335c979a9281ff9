#include "vm/command_line.h"

#include "base/log.h"
#include "base/text.h"
#include "base/words.h"
#include "os/file.h"
#include "runtime/input_arguments.h"
#include "runtime/properties.h"
#include "vm/named_options.h"
#include "vm/option_values.h"
#include "vm/standard_options.h"

#include <errno.h>
#include <stdio.h>
#include <sys/resource.h>

#define NAMED_PREFIX "-XX:"
#define OPTIONS_FILE_PREFIX "-XX:VMOptionsFile="
#define USUAL_FLAGS_FILE ".hotspotrc"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

HostHooks host_hooks;

// What follows the prefix, or NULL if the string does not start with it.
static const char *after(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0 ? string + strlen(prefix) : NULL;
}

// Gathering. Each argument is copied, and lasts as long as the VM.

// A flags file may have comments, and leaves out the prefix of its options.
static bool split(Arguments *all, const char *text, const char *source, bool is_flags_file) {
    Words words = {0};
    bool is_valid = split_words(&words, text, is_flags_file);
    if (!is_valid) log_error("Unmatched quote in %s", source);
    VECTOR_FOR_EACH(&words, word) VECTOR_PUSH(all, checked_format("%s%s", is_flags_file ? NAMED_PREFIX : "", *word));
    words_free(&words);
    return is_valid;
}

static bool gather_file(Arguments *all, const char *path, bool is_flags_file) {
    size_t size;
    AUTO_FREE char *contents = os_read_file(path, &size);
    if (!contents) {
        log_error("Could not open options file '%s': %s", path, strerror(errno));
        return false;
    }
    if (strlen(contents) != size) {
        log_error("The options file '%s' holds a zero byte. If it is in UTF-16, save it as UTF-8.", path);
        return false;
    }
    const char *after_mark = after(contents, BYTE_ORDER_MARK);
    uint32_t first = all->count;
    if (!split(all, after_mark ? after_mark : contents, path, is_flags_file)) return false;
    for (uint32_t index = first; index < all->count; index++) {
        if (!after(all->items[index], OPTIONS_FILE_PREFIX)) continue;
        log_error("A VM options file may not refer to a VM options file. Specification of '" OPTIONS_FILE_PREFIX
                  "<file-name>' in the options file '%s' is an error.",
                  path);
        return false;
    }
    return true;
}

typedef struct {
    const char *name;
    bool has_options_file;
} Source;

// Adds an argument or, if it names an options file, what is in that.
static bool gather(Arguments *all, Source *source, const char *argument) {
    const char *path = after(argument, OPTIONS_FILE_PREFIX);
    if (!path) {
        VECTOR_PUSH(all, checked_strdup(argument));
        return true;
    }
    if (source->has_options_file) {
        log_error("An options file is already specified in the %s, so '%s' is one too many", source->name, path);
        return false;
    }
    source->has_options_file = true;
    return gather_file(all, path, false);
}

static bool gather_environment(Arguments *all, const char *variable) {
    const char *text = secure_getenv(variable);
    if (!text) return true;
    log_error("Picked up %s: %s", variable, text);
    Arguments words = {0};
    Source source = {.name = "environment variable"};
    bool is_valid = split(&words, text, variable, false);
    VECTOR_FOR_EACH(&words, word) {
        is_valid = is_valid && gather(all, &source, *word);
        free((char *)*word);
    }
    VECTOR_FREE(&words);
    return is_valid;
}

static bool gather_host_options(Arguments *all, const JavaVMInitArgs *arguments) {
    Source source = {.name = "command line"};
    for (int index = 0; index < arguments->nOptions; index++) {
        const JavaVMOption *option = &arguments->options[index];
        const char *text = option->optionString;
        if (strcmp(text, "exit") == 0)
            host_hooks.exit = (void (*)(jint))option->extraInfo;
        else if (strcmp(text, "abort") == 0)
            host_hooks.abort = (void (*)(void))option->extraInfo;
        else if (strcmp(text, "vfprintf") != 0 &&
                 !gather(all, &source, text))  // The VM prints only to the standard streams.
            return false;
    }
    return true;
}

// What follows the prefix in the last argument that has it, or NULL.
static const char *find_last(const Arguments *all, const char *prefix) {
    const char *found = NULL;
    VECTOR_FOR_EACH(all, argument) {
        if (after(*argument, prefix)) found = after(*argument, prefix);
    }
    return found;
}

// Its options go before all others.
static bool gather_flags_file(Arguments *all) {
    const char *path = find_last(all, NAMED_PREFIX "Flags=");
    if (!path) {
        if (os_file_exists(USUAL_FLAGS_FILE))
            log_warning(USUAL_FLAGS_FILE " file is present but has been ignored.  Run with -XX:Flags=" USUAL_FLAGS_FILE
                                         " to load the file.");
        return true;
    }
    Arguments others = *all;
    *all = (Arguments){0};
    bool is_valid = gather_file(all, path, true);
    VECTOR_FOR_EACH(&others, argument) VECTOR_PUSH(all, *argument);
    VECTOR_FREE(&others);
    return is_valid;
}

// Applying

// The switches that say how to treat other options also cover those before them.
static void apply_early_switch(const Arguments *all, bool *field) {
    const char *name = option_of_field(field)->name;
    VECTOR_FOR_EACH(all, argument) {
        const char *sign = after(*argument, NAMED_PREFIX);
        if (sign && (*sign == '+' || *sign == '-') && strcmp(sign + 1, name) == 0) *field = *sign == '+';
    }
}

// Tools pass the input arguments on to new VMs, so what the launcher adds is left out.
static bool is_from_launcher(const char *argument) {
    return after(argument, "-Djava.class.path") || after(argument, "-Dsun.java.command") ||
           after(argument, "-Dsun.java.launcher");
}

static void print_options(bool with_help) {
    TEXT_SCOPE(text);
    options_print(&text, with_help);
    fputs(text_string(&text), stdout);
}

static bool apply_all(const Arguments *all, bool host_ignores_unrecognized) {
    apply_early_switch(all, &options.print_flags_initial);
    if (options.print_flags_initial) {
        print_options(false);
        exit(0);
    }
    apply_early_switch(all, &options.ignore_unrecognized_vm_options);
    apply_early_switch(all, &options.print_vm_options);
    apply_early_switch(all, &options.print_warnings);
    bool ignores_all = options.ignore_unrecognized_vm_options, prints_all = options.print_vm_options;

    VECTOR_FOR_EACH(all, each) {
        const char *argument = *each, *named = after(argument, NAMED_PREFIX);
        if (named && prints_all) printf("VM option '%s'\n", named);
        // JNI lets a host have only non-standard options ignored.
        bool ignore = ignores_all || (host_ignores_unrecognized && (after(argument, "-X") || after(argument, "_")));
        if (!(named ? named_option_apply(named, ignore) : standard_option_apply(argument, ignore))) return false;
        if (!is_from_launcher(argument)) VECTOR_PUSH(&input_arguments, argument);
    }
    if (find_last(all, "-Dcom.sun.management")) options.management_server = true;
    return !options.management_server || standard_option_apply("--add-modules=jdk.management.agent", false);
}

// Servers count on this: a shell's soft limit is often 1024.
static void raise_open_file_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur == limit.rlim_max) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

bool command_line_parse(const JavaVMInitArgs *arguments) {
    log_start_clock();
    Arguments all = {0};
    bool is_valid = gather_environment(&all, "JAVA_TOOL_OPTIONS") && gather_host_options(&all, arguments) &&
                    gather_environment(&all, "_JAVA_OPTIONS") && gather_flags_file(&all) &&
                    apply_all(&all, arguments->ignoreUnrecognized) && log_switches_apply() && options_check();
    VECTOR_FREE(&all);
    if (!is_valid) return false;

    if (options.max_fd_limit) raise_open_file_limit();
    return true;
}

void command_line_report(void) {
    if (options.print_command_line_flags) {
        TEXT_SCOPE(text);
        options_print_given(&text);
        fputs(text_string(&text), stdout);
    }
    if (options.print_flags_final || options.explain_flags) print_options(options.explain_flags);
    fflush(stdout);
}
