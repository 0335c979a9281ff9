#include "service/analysis/wording.h"

#include "base/printable.h"

void word_verdict(Text *text, const Diagnosis *diagnosis) {
    const Suspect *suspect = diagnosis->suspects.items;
    switch (diagnosis->verdict) {
    case VERDICT_LEAK:
        text_printf(text, "Probably a leak: %s %s, and stays reachable when no method uses it.\n",
                    suspect->holder->name, diagnosis->is_comparison ? "has grown" : "has gathered much of the heap");
        break;
    case VERDICT_LOADER_LEAK:
        text_printf(text, "Probably a leak of class loaders: %s of %s are still reachable.\n",
                    count_figure(diagnosis->loaders.count).text, diagnosis->loaders.name);
        break;
    case VERDICT_IN_USE:
        text_printf(
            text,
            "The memory is in use by %s: either it gathers without bound, or the heap is too small for its job.\n",
            suspect->path.method);
        break;
    case VERDICT_LARGE_OBJECT:
        text_append(text, "Probably no leak: a few large objects fill the heap, which may be too small for them.\n");
        break;
    case VERDICT_SPREAD:
        text_printf(
            text,
            "Probably no leak: no one structure holds much of the %s. If memory runs out, the heap is too small.\n",
            diagnosis->is_comparison ? "growth" : "heap");
        break;
    case VERDICT_STEADY:
        text_printf(text, "No leak shows: %s.\n",
                    diagnosis->is_comparison ? "the live objects have hardly grown" : "little is live");
        break;
    }
}

void word_path(Text *text, const RootPath *path) {
    text_printf(text, "    %s\n", path->root);
    VECTOR_FOR_EACH(&path->steps, step) {
        if (!step->type)
            text_printf(text, "      -> (%s %s)\n", count_figure(step->repeats).text, step->way);
        else if (step->repeats > 1)
            text_printf(text, "      -> %s, %s times: %s\n", step->way, count_figure(step->repeats).text, step->type);
        else
            text_printf(text, "      -> %s: %s\n", step->way, step->type);
    }
}

void word_suspect(Text *text, const Diagnosis *diagnosis, const Suspect *suspect) {
    const Holder *holder = suspect->holder;
    bool is_one = holder->count == 1;
    text_printf(text, "%s %s %s %s, %d%% of the live heap", is_one ? "One" : count_figure(holder->count).text,
                holder->name, is_one ? "retains" : "retain", size_figure((int64_t)holder->retained).text,
                (int)(100.0 * (double)holder->retained / (double)diagnosis->live.bytes));
    if (diagnosis->is_comparison) text_printf(text, ", %s more than before", size_figure(holder->weight).text);
    text_append(text, ".\n");
    VECTOR_FOR_EACH(&suspect->contents, total) {
        text_printf(text, "%s %s %s (%s)%s", total == suspect->contents.items ? "  Within:" : ",",
                    count_figure(total->count).text, total->name, size_figure(total->bytes).text,
                    total == &VECTOR_LAST(&suspect->contents) ? ".\n" : "");
    }
    text_printf(text, "  %s is held by\n", is_one ? "It" : "One of them");
    word_path(text, &suspect->path);
}

void word_loaders(Text *text, const LoaderSuspect *loaders) {
    text_printf(text, "%s loaders of %s are live", count_figure(loaders->count).text, loaders->name);
    if (loaders->repeat_count > 1)
        text_printf(text, ", and %s is loaded %s times", loaders->repeated_class,
                    count_figure(loaders->repeat_count).text);
    text_append(text, ".\n  One of them is held by\n");
    word_path(text, &loaders->path);
}
