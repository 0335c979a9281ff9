#include "base/printable.h"
#include "heap/report.h"
#include "service/analysis/wording.h"

enum { MAX_DEPTH = 8, SMALLEST_PERCENT = 2 };

static void add_totals(Text *text, const char *title, const TypeTotals *totals, uint32_t row_count) {
    text_printf(text, "\n%s\n%12s %13s  Class\n", title, "Bytes", "Objects");
    for (uint32_t row = 0; row < MINIMUM(totals->count, row_count); row++) {
        const TypeTotal *total = &totals->items[row];
        text_printf(text, "%12s %13s  %s\n", size_figure(total->bytes).text, count_figure(total->count).text,
                    total->name);
    }
    if (totals->count > row_count)
        text_printf(text, "%26s  and %s more\n", "", count_figure(totals->count - row_count).text);
}

static void add_holders(Text *text, const Holder *parent, uint64_t least, int depth) {
    VECTOR_FOR_EACH(&parent->children, holder) {
        if (holder->retained < least) continue;
        text_printf(text, "%12s %13s  %*s%s\n", size_figure((int64_t)holder->retained).text,
                    count_figure(holder->count).text, 2 * depth, "", holder->name);
        if (depth < MAX_DEPTH) add_holders(text, holder, least, depth + 1);
    }
}

static void add_findings(const Report *report, Text *text) {
    const Diagnosis *diagnosis = report->diagnosis;
    word_verdict(text, diagnosis);
    if (diagnosis->loaders.name) {
        text_append(text, "\n");
        word_loaders(text, &diagnosis->loaders);
    }
    VECTOR_FOR_EACH(&diagnosis->suspects, suspect) {
        text_append(text, "\n");
        word_suspect(text, diagnosis, suspect);
    }
    if (diagnosis->wanted_path.root) {
        text_printf(text, "\nThe nearest %s is held by\n", report->wanted_type);
        word_path(text, &diagnosis->wanted_path);
    } else if (report->wanted_type) {
        text_printf(text, "\nNo %s is live.\n", report->wanted_type);
    }
}

void report_as_text(const Report *report, Text *text) {
    const Diagnosis *diagnosis = report->diagnosis;
    text_printf(text, "%s: %s live in %s objects", report->source, size_figure(diagnosis->live.bytes).text,
                count_figure(diagnosis->live.count).text);
    if (report->earlier_source)
        text_printf(text, ", a change of %s since %s", size_figure(diagnosis->holders.weight).text,
                    report->earlier_source);
    text_printf(text, "; %s more is garbage or only weakly held.\n\n", size_figure(diagnosis->dead.bytes).text);
    add_findings(report, text);

    text_printf(text, "\nDominators: what would be freed with each\n%12s %13s  Class\n", "Retained", "Objects");
    add_holders(text, &diagnosis->holders, diagnosis->holders.retained / 100 * SMALLEST_PERCENT, 0);
    if (diagnosis->is_comparison) add_totals(text, "Growth", &diagnosis->growth, report->row_count);
    add_totals(text, "Histogram of the live objects", &diagnosis->histogram, report->row_count);
}
