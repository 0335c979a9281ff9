// `cezve heap`: says what fills a heap and what holds it there.
#include "base/printable.h"
#include "commands.h"
#include "heap/dump_graph.h"
#include "heap/dump_source.h"
#include "heap/report.h"
#include "page.h"
#include "progress.h"
#include "service/analysis/wording.h"

#include <getopt.h>
#include <stdio.h>

enum { DEFAULT_ROW_COUNT = 15 };

static const char help[] =
    "Usage: cezve heap [OPTION...] [EARLIER] PID|FILE\n"
    "\n"
    "Says what fills a heap, what holds it there, and whether that looks like a leak. It reads a running Cezve or\n"
    "HotSpot, or an HPROF dump of either, gzipped or not. Given an earlier dump too, it explains the growth.\n"
    "\n"
    "  --path CLASS   Also show how the nearest instance is held, as in --path 'java.util.HashMap$Node'\n"
    "  --top COUNT    Show this many classes in the histogram (15)\n"
    "  --json         Print everything as JSON\n"
    "  -o FILE.html   Write it as a page\n";

typedef struct {
    const char *wanted_type, *page;
    uint32_t row_count;
    bool is_json;
} Request;

static bool diagnose_source(const char *source, const Diagnosis *earlier, const char *wanted_type,
                            Diagnosis *diagnosis) {
    TEXT_SCOPE(fault);
    int descriptor = open_dump(source, &fault);
    if (descriptor < 0) {
        fprintf(stderr, "cezve heap: %s\n", text_string(&fault));
        return false;
    }
    ObjectGraph graph;
    AUTO_FREE char *flaw = read_dump_graph(descriptor, &graph);
    progress_show("finding dominators and paths", 0.7);
    if (!flaw) diagnose(&graph, earlier, wanted_type, diagnosis);
    object_graph_free(&graph);
    progress_clear();
    if (flaw) fprintf(stderr, "cezve heap: %s: %s\n", source, flaw);
    return !flaw;
}

// An argument that is not UTF-8 is shown as Latin-1.
static const char *printable(Arena *arena, const char *argument) {
    if (!argument) return NULL;
    TEXT_SCOPE(text);
    text_append_printable(&text, argument);
    return arena_strdup(arena, text_string(&text));
}

static bool show_report(const Request *request, const Report *report) {
    if (!request->is_json) {
        TEXT_SCOPE(text);
        if (request->page)
            word_verdict(&text, report->diagnosis);
        else
            report_as_text(report, &text);
        fputs(text_string(&text), stdout);
    }
    json_t *json = report_as_json(report);
    if (request->is_json && json_dumpf(json, stdout, JSON_INDENT(1)) == 0) putchar('\n');
    bool succeeded = !request->page || page_write(request->page, PAGE_heap, json);
    json_decref(json);
    return succeeded;
}

static int run(const Request *request, const char *earlier_source, const char *source) {
    Diagnosis earlier = {0}, diagnosis = {0};
    bool succeeded = (!earlier_source || diagnose_source(earlier_source, NULL, NULL, &earlier)) &&
                     diagnose_source(source, earlier_source ? &earlier : NULL, request->wanted_type, &diagnosis);
    Arena *arena = &diagnosis.arena;
    succeeded = succeeded &&
                show_report(request, &(Report){printable(arena, source), printable(arena, earlier_source),
                                               printable(arena, request->wanted_type), request->row_count, &diagnosis});
    arena_release(&earlier.arena);
    arena_release(&diagnosis.arena);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int heap_command(int count, char **arguments) {
    static const struct option known[] = {{"path", required_argument, NULL, 'p'},
                                          {"top", required_argument, NULL, 't'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    Request request = {.row_count = DEFAULT_ROW_COUNT};
    char *end;
    for (int option; (option = getopt_long(count, arguments, ":ho:", known, NULL)) != -1;) {
        switch (option) {
        case 'p': request.wanted_type = optarg; break;
        case 'o': request.page = optarg; break;
        case 'j': request.is_json = true; break;
        case 't':
            request.row_count = (uint32_t)strtoul(optarg, &end, 10);
            if (*end || end == optarg) return usage_error("heap", "--top needs a number, not `%s`", optarg);
            break;
        case 'h': fputs(help, stdout); return EXIT_SUCCESS;
        case ':': return usage_error("heap", "%s needs a value", arguments[optind - 1]);
        default: return usage_error("heap", "there is no option %s", arguments[optind - 1]);
        }
    }
    if (count - optind != 1 && count - optind != 2)
        return usage_error("heap", "name a process or a dump, or two to compare");
    if (request.page && !page_may_be_written(request.page)) return EXIT_FAILURE;
    return run(&request, count - optind == 2 ? arguments[optind] : NULL, arguments[count - 1]);
}
