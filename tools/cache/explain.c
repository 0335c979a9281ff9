// `cezve cache why`: runs a program, and sums up what it found in the cache and why it missed the rest.
#include "base/printable.h"
#include "base/string_map.h"
#include "cache.h"

#include <stdio.h>

enum { MOST_EXAMPLES = 3 };

typedef struct {
    char *reason;
    int64_t count;
    const char *examples[MOST_EXAMPLES];
} Miss;

typedef VECTOR(Miss *) Misses;

// A line about one class or method is "VERB SUBJECT: REASON", and perhaps ": DETAIL". A NULL title marks a hit.
static const struct {
    const char *verb, *title;
    const char *reason;  // In place of the line's, if that is only a figure.
} verbs[] = {
    {.verb = "parsed ", .title = "Classes parsed"},
    {.verb = "verified ", .title = "Classes verified"},
    {.verb = "refused ", .title = "Saved code refused"},
    {.verb = "not saved ", .title = "Code not saved"},
    {.verb = "saved ", .title = "Methods compiled", .reason = "no earlier run left code that holds"},
    {.verb = "waiting "},
    {.verb = "restored "},
};

static void count_miss(Misses *misses, StringMap *by_reason, size_t verb, char *subject) {
    char *colon = strstr(subject, ": ");
    if (!colon) return;
    *colon = '\0';
    const char *cause = verbs[verb].reason ? verbs[verb].reason : colon + 2;
    AUTO_FREE char *reason = checked_format("%s: %.*s", verbs[verb].title, (int)strcspn(cause, ":"), cause);
    Miss *miss = string_map_get(by_reason, reason);
    if (!miss) {
        miss = checked_calloc(1, sizeof *miss);
        miss->reason = checked_strdup(reason);
        string_map_put(by_reason, miss->reason, miss);
        VECTOR_PUSH(misses, miss);
    }
    if (miss->count < MOST_EXAMPLES) miss->examples[miss->count] = subject;
    miss->count++;
}

static int compare_counts(const void *left, const void *right) {
    int64_t left_count = (*(Miss *const *)left)->count, right_count = (*(Miss *const *)right)->count;
    return (left_count < right_count) - (left_count > right_count);
}

static void print_line(const char *indentation, const char *text) {
    fputs(indentation, stdout);
    print_safely(text);
    putchar('\n');
}

static void print_misses(Misses *misses) {
    puts(misses->count ? "\nMisses" : "\nNothing missed.");
    if (misses->count) qsort(misses->items, misses->count, sizeof *misses->items, compare_counts);
    VECTOR_FOR_EACH(misses, each) {
        Miss *miss = *each;
        printf("%8s", count_figure(miss->count).text);
        print_line("  ", miss->reason);
        for (int index = 0; index < MINIMUM(miss->count, MOST_EXAMPLES); index++)
            print_line("            ", miss->examples[index]);
        free(miss->reason);
        free(miss);
    }
}

int explain_run(const CacheRequest *request) {
    RunLog log;
    if (!run_java(request, "cache*", false, &log)) return EXIT_FAILURE;
    Misses misses = {0};
    StringMap by_reason = {0};
    puts("\nThe cache in this run");
    VECTOR_FOR_EACH(&log.lines, line) {
        size_t verb = 0;
        while (verb < COUNT_OF(verbs) && strncmp(*line, verbs[verb].verb, strlen(verbs[verb].verb)) != 0) verb++;
        if (verb == COUNT_OF(verbs))
            print_line("  ", *line);
        else if (verbs[verb].title)
            count_miss(&misses, &by_reason, verb, *line + strlen(verbs[verb].verb));
    }
    string_map_free(&by_reason);
    print_misses(&misses);
    VECTOR_FREE(&misses);
    run_log_free(&log);
    return log.status;
}
