#include "trace/sources.h"

#include "base/printable.h"

json_t *printable_lines(const char *text) {
    json_t *lines = json_array();
    AUTO_FREE char *copy = checked_strdup(text);
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
        if (*line && line[strlen(line) - 1] == '\r') line[strlen(line) - 1] = '\0';
        TEXT_SCOPE(shown);
        for (char *part; (part = strsep(&line, "\t"));) {
            text_append_printable(&shown, part);
            if (line) text_append(&shown, "    ");
        }
        json_array_append_new(lines, json_string(text_string(&shown)));
    }
    return lines;
}

static char *find_text(const Sources *sources, const char *name) {
    // The name comes from a class file, and what it leads to may end up in a page that is passed on.
    if (*name == '/' || strstr(name, "..") || !strchr(name, '.')) return NULL;
    const char *given = sources->program->source ? sources->program->source : "";
    if (!strcmp(basename(given), basename(name))) return read_source(given);

    AUTO_FREE char *folders =
        checked_format("%s:%s", sources->search_path, *given ? sources->program->source_root : ".");
    char *text = NULL;
    for (char *rest = folders, *folder; !text && (folder = strsep(&rest, ":"));) {
        AUTO_FREE char *path = checked_format("%s/%s", folder, name);
        text = *folder ? read_source(path) : NULL;
    }
    return text;
}

const json_t *source_lines(Sources *sources, const char *name) {
    if (name && !json_object_get(sources->lines, name)) {
        AUTO_FREE char *text = find_text(sources, name);
        // For javac a carriage return alone ends a line too.
        for (char *end = text; end && (end = strchr(end, '\r')); end++)
            if (end[1] != '\n') *end = '\n';
        json_object_set_new(sources->lines, name, text ? printable_lines(text) : json_null());
    }
    const json_t *lines = name ? json_object_get(sources->lines, name) : NULL;
    return json_is_array(lines) ? lines : NULL;
}
