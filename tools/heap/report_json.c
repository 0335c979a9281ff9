// docs/heap-analysis.md describes the format.
#include "heap/report.h"
#include "service/analysis/wording.h"

static json_t *total_as_json(const TypeTotal *total) {
    return json_pack("{s:s*, s:I, s:I}", "class", total->name, "count", (json_int_t)total->count, "bytes",
                     (json_int_t)total->bytes);
}

static json_t *totals_as_json(const TypeTotals *totals) {
    json_t *list = json_array();
    VECTOR_FOR_EACH(totals, total) json_array_append_new(list, total_as_json(total));
    return list;
}

static json_t *path_as_json(const RootPath *path) {
    if (!path->root) return NULL;
    json_t *steps = json_array();
    VECTOR_FOR_EACH(&path->steps, step) {
        json_array_append_new(steps, json_pack("{s:s, s:s?, s:I}", "way", step->way, "class", step->type, "repeats",
                                               (json_int_t)step->repeats));
    }
    return json_pack("{s:s, s:o}", "root", path->root, "steps", steps);
}

static json_t *holder_as_json(const Holder *holder) {
    return json_pack("{s:s, s:I, s:I, s:I, s:I}", "class", holder->name, "count", (json_int_t)holder->count, "bytes",
                     (json_int_t)holder->shallow, "retained", (json_int_t)holder->retained, "growth",
                     (json_int_t)holder->weight);
}

static json_t *children_as_json(const Holder *parent) {
    json_t *list = json_array();
    VECTOR_FOR_EACH(&parent->children, holder) {
        json_t *item = holder_as_json(holder);
        json_object_set_new(item, "children", children_as_json(holder));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *suspects_as_json(const Diagnosis *diagnosis) {
    json_t *list = json_array();
    VECTOR_FOR_EACH(&diagnosis->suspects, suspect) {
        json_t *item = holder_as_json(suspect->holder);
        json_object_set_new(item, "contents", totals_as_json(&suspect->contents));
        json_object_set_new(item, "path", path_as_json(&suspect->path));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *loaders_as_json(const LoaderSuspect *loaders) {
    if (!loaders->name) return NULL;
    return json_pack("{s:s, s:I, s:s?, s:I, s:o}", "class", loaders->name, "count", (json_int_t)loaders->count,
                     "repeatedClass", loaders->repeated_class, "repeats", (json_int_t)loaders->repeat_count, "path",
                     path_as_json(&loaders->path));
}

static json_t *verdict_as_json(const Diagnosis *diagnosis) {
    static const char *const names[] = {[VERDICT_LEAK] = "leak",     [VERDICT_LOADER_LEAK] = "loader-leak",
                                        [VERDICT_IN_USE] = "in-use", [VERDICT_LARGE_OBJECT] = "large-object",
                                        [VERDICT_SPREAD] = "spread", [VERDICT_STEADY] = "steady"};
    TEXT_SCOPE(sentence);
    word_verdict(&sentence, diagnosis);
    return json_pack("{s:s, s:s%}", "kind", names[diagnosis->verdict], "text", text_string(&sentence),
                     sentence.length - 1);
}

json_t *report_as_json(const Report *report) {
    const Diagnosis *diagnosis = report->diagnosis;
    json_t *result = json_pack("{s:s, s:s?}", "source", report->source, "earlierSource", report->earlier_source);
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"verdict", verdict_as_json(diagnosis)},
        {"live", total_as_json(&diagnosis->live)},
        {"dead", total_as_json(&diagnosis->dead)},
        {"suspects", suspects_as_json(diagnosis)},
        {"loaders", loaders_as_json(&diagnosis->loaders)},
        {"path", path_as_json(&diagnosis->wanted_path)},
        {"dominators", children_as_json(&diagnosis->holders)},
        {"growth", diagnosis->is_comparison ? totals_as_json(&diagnosis->growth) : NULL},
        {"histogram", totals_as_json(&diagnosis->histogram)},
    };
    for (size_t index = 0; index < COUNT_OF(members); index++)
        json_object_set_new(result, members[index].key, members[index].value ? members[index].value : json_null());
    return result;
}
