// `cezve trace`: shows each step of a program, as text or as a page.
#include "commands.h"
#include "page.h"
#include "trace/listing.h"
#include "trace/session.h"

#include <stdio.h>

static const char help[] =
    "Usage: cezve trace [OPTION...] [JAVA_OPTION...] FILE.java|FILE.jar|CLASS [ARGUMENT...]\n"
    "\n"
    "Runs the program, and shows each bytecode of its own classes with the local variables and the operand stack as\n"
    "they are before it. Calls, returns, exceptions, class initialization and collections are steps too.\n"
    "\n"
    "  -o FILE.html          Write a page that steps forward and back, and shows the heap and the method area\n"
    "  --from CLASS.METHOD   Begin at the first call of this method\n"
    "  --limit STEPS         Stop recording after so many steps (10000); the program runs on\n"
    "  --source-path PATH    Where the sources of a jar or class are (.:src:src/main/java)\n"
    "  --                    Give all that follows to the program\n"
    "\n"
    "Example: cezve trace -o trace.html Example.java\n";

typedef struct {
    const char *page, *from, *limit;
    Sources sources;
    Listing listing;
    json_t *steps;
    bool has_steps;
} Trace;

static void receive(void *context, json_t *step, const char *output) {
    Trace *trace = context;
    trace->has_steps |= step != NULL;
    if (!trace->page) {
        if (step) listing_print(&trace->listing, step);
        return;
    }
    json_t *kept = step ? json_incref(step) : json_pack("{s:s, s:{}}", "kind", "end", "set");
    if (*output) json_object_set_new(kept, "output", printable_lines(output));
    json_array_append_new(trace->steps, kept);
    const char *key;
    json_t *entity;
    json_object_foreach(json_object_get(kept, "set"), key, entity)
        source_lines(&trace->sources, json_string_value(json_object_get(entity, "source")));
}

static int run(Trace *trace, Program *program) {
    if (!program->main && program->source)
        return usage_error("trace", "%s has no `public static void main(String[])`", program->source);
    if (!program->main) return usage_error("trace", "name a source file, a jar or a class");
    if (trace->from) VECTOR_PUSH(&program->options, arena_format(&program->arena, "-XX:TraceFrom=%s", trace->from));
    if (trace->limit) VECTOR_PUSH(&program->options, arena_format(&program->arena, "-XX:TraceLimit=%s", trace->limit));
    int status = run_traced(program, (Receiver){receive, trace, trace->page != NULL});
    if (!trace->has_steps) {
        if (trace->from)
            fprintf(stderr, "cezve trace: nothing was recorded: the program never called %s\n", trace->from);
        return status ? status : EXIT_FAILURE;
    }
    if (!trace->page) return status;

    json_t *data = json_pack("{s:o, s:i, s:O, s:O}", "title",
                             printable_lines(basename(program->source ? program->source : program->main)), "status",
                             status, "sources", trace->sources.lines, "steps", trace->steps);
    bool is_written = page_write(trace->page, PAGE_trace, data);
    json_decref(data);
    if (is_written) fprintf(stderr, "Wrote %zu steps to %s\n", json_array_size(trace->steps), trace->page);
    return is_written ? status : EXIT_FAILURE;
}

// Returns where the option's value goes, or NULL if it is not one of this command's.
static const char **place_for(Trace *trace, const char *word) {
    static const char *const names[] = {"-o", "--from", "--limit", "--source-path"};
    const char **places[] = {&trace->page, &trace->from, &trace->limit, &trace->sources.search_path};
    for (size_t index = 0; index < COUNT_OF(names); index++)
        if (strcspn(word, "=") == strlen(names[index]) && !strncmp(word, names[index], strlen(names[index])))
            return places[index];
    return NULL;
}

int trace_command(int count, char **arguments) {
    Program program;
    Trace trace = {.sources = {&program, ".:src:src/main/java", NULL}};
    // This command's options may also follow the program, as far as a `--`.
    char **kept = arguments;
    for (bool is_ours = true; *++arguments;) {
        const char **place = is_ours ? place_for(&trace, *arguments) : NULL;
        if (is_ours && is_help(*arguments)) return fputs(help, stdout) < 0;
        if (place && !strchr(*arguments, '=') && !arguments[1])
            return usage_error("trace", "%s needs a value", *arguments);
        if (place)
            *place = strchr(*arguments, '=') ? strchr(*arguments, '=') + 1 : *++arguments;
        else if (is_ours && !strcmp(*arguments, "--"))
            is_ours = false;
        else
            *kept++ = *arguments;
    }
    *kept = NULL;
    if (trace.limit && (!*trace.limit || strspn(trace.limit, "0123456789") != strlen(trace.limit)))
        return usage_error("trace", "--limit needs a number, not `%s`", trace.limit);

    if (trace.page && !page_may_be_written(trace.page)) return EXIT_FAILURE;
    trace.sources.lines = json_object();
    trace.steps = json_array();
    trace.listing = (Listing){.sources = &trace.sources, .entities = json_object()};
    int status = program_prepare(&program, "trace", arguments - count) ? run(&trace, &program) : EXIT_FAILURE;
    program_free(&program);
    json_decref(trace.sources.lines);
    json_decref(trace.steps);
    json_decref(trace.listing.entities);
    return status;
}
