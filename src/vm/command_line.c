#include "vm/command_line.h"

#include "base/log.h"
#include "base/text.h"
#include "os/file.h"
#include "runtime/input_arguments.h"
#include "runtime/properties.h"
#include "vm/named_options.h"
#include "vm/option_values.h"
#include "vm/standard_options.h"

#include <ctype.h>
#include <errno.h>

#define NAMED_PREFIX "-XX:"
#define OPTIONS_FILE_PREFIX "-XX:VMOptionsFile="

HostHooks host_hooks;

// What follows the prefix, or NULL if the string does not start with it.
static const char *after(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0 ? string + strlen(prefix) : NULL;
}

// Gathering. Each argument is copied, and lasts as long as the VM.

// Splits at white space that is not between single or double quotes.
static bool split(Arguments *words, const char *text, const char *source) {
    for (;;) {
        while (isspace((unsigned char)*text)) text++;
        if (!*text) return true;
        TEXT_SCOPE(word);
        char quote = '\0';
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '\'' || *text == '"'))
                quote = *text;
            else
                text_append_char(&word, *text);
        }
        if (quote) {
            log_error("Unmatched quote in %s", source);
            return false;
        }
        VECTOR_PUSH(words, text_take(&word));
    }
}

// Adds an argument or, if it names an options file, what is in that.
static bool gather(Arguments *all, const char *argument) {
    const char *path = after(argument, OPTIONS_FILE_PREFIX);
    if (!path) {
        VECTOR_PUSH(all, checked_strdup(argument));
        return true;
    }
    AUTO_FREE char *contents = os_read_file(path, NULL);
    if (!contents) {
        log_error("Could not open options file '%s': %s", path, strerror(errno));
        return false;
    }
    uint32_t first = all->count;
    if (!split(all, contents, path)) return false;
    for (uint32_t index = first; index < all->count; index++) {
        if (!after(all->items[index], OPTIONS_FILE_PREFIX)) continue;
        log_error("The options file '%s' may not refer to another options file", path);
        return false;
    }
    return true;
}

static bool gather_environment(Arguments *all, const char *variable) {
    const char *text = secure_getenv(variable);
    if (!text) return true;
    log_error("Picked up %s: %s", variable, text);
    Arguments words = {0};
    bool is_valid = split(&words, text, variable);
    VECTOR_FOR_EACH(&words, word) {
        is_valid = is_valid && gather(all, *word);
        free((char *)*word);
    }
    VECTOR_FREE(&words);
    return is_valid;
}

static bool gather_host_options(Arguments *all, const JavaVMInitArgs *arguments) {
    for (const JavaVMOption *option = arguments->options; option < arguments->options + arguments->nOptions; option++) {
        const char *text = option->optionString;
        if (strcmp(text, "exit") == 0)
            host_hooks.exit = (void (*)(jint))option->extraInfo;
        else if (strcmp(text, "abort") == 0)
            host_hooks.abort = (void (*)(void))option->extraInfo;
        else if (strcmp(text, "vfprintf") != 0 && !gather(all, text))  // The VM prints only to the standard streams.
            return false;
    }
    return true;
}

// Applying

// This option also covers those before it.
static bool asks_to_ignore_unrecognized(const Arguments *all) {
    bool ignore = false;
    VECTOR_FOR_EACH(all, argument) {
        if (strcmp(*argument, "-XX:+IgnoreUnrecognizedVMOptions") == 0) ignore = true;
        if (strcmp(*argument, "-XX:-IgnoreUnrecognizedVMOptions") == 0) ignore = false;
    }
    return ignore;
}

// Tools pass the input arguments on to new VMs, so what the launcher adds is left out.
static bool is_from_launcher(const char *argument) {
    return after(argument, "-Djava.class.path") || after(argument, "-Dsun.java.command") ||
           after(argument, "-Dsun.java.launcher");
}

static bool apply_all(const Arguments *all, bool host_ignores_unrecognized) {
    bool ignores_all = asks_to_ignore_unrecognized(all);
    VECTOR_FOR_EACH(all, each) {
        const char *argument = *each, *named = after(argument, NAMED_PREFIX);
        // JNI lets a host have only non-standard options ignored.
        bool ignore = ignores_all || (host_ignores_unrecognized && (after(argument, "-X") || after(argument, "_")));
        if (!(named ? named_option_apply(named, ignore) : standard_option_apply(argument, ignore))) return false;
        if (!is_from_launcher(argument)) VECTOR_PUSH(&input_arguments, argument);
    }
    return true;
}

bool command_line_parse(const JavaVMInitArgs *arguments) {
    log_start_clock();
    Arguments all = {0};
    bool is_valid = gather_environment(&all, "JAVA_TOOL_OPTIONS") && gather_host_options(&all, arguments) &&
                    gather_environment(&all, "_JAVA_OPTIONS") && apply_all(&all, arguments->ignoreUnrecognized) &&
                    options_check();
    VECTOR_FREE(&all);
    if (!is_valid) return false;

    if (OPTION_IS_GIVEN(max_direct_memory_size)) {
        AUTO_FREE char *size = checked_format("%zu", options.max_direct_memory_size);
        property_set("sun.nio.MaxDirectMemorySize", size);
    }
    return true;
}

void command_line_report(void) {
    if (options.print_flags_final) options_print();
}
