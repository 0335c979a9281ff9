#include "page.h"

#include "base/memory.h"
#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The build leaves each bundle in WEB_BUILD.
#define EMBED(symbol, file)                                                                   \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" file "\"\n.byte 0\n.popsection"); \
    extern const char symbol[] __attribute__((visibility("hidden")));  // NOLINT(bugprone-macro-parentheses)
#define AS_BUNDLES(name) EMBED(name##_script, WEB_BUILD "/" #name ".js") EMBED(name##_style, WEB_BUILD "/" #name ".css")
PAGES(AS_BUNDLES)

#define AS_ROW(name) {name##_script, name##_style},
static const struct { const char *script, *style; } pages[] = {PAGES(AS_ROW)};

void page_render(Text *html, Page page, const json_t *data) {
    text_printf(
        html,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; script-src 'unsafe-inline'; "
        "style-src 'unsafe-inline'; img-src data:; connect-src 'self'\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>Cezve</title>\n<style>%s</style>\n<body>\n<script id=\"data\" "
        "type=\"application/json\">",
        pages[page].style);
    // Only a '<' could end the element.
    AUTO_FREE char *json = json_dumps(data, JSON_COMPACT);
    for (char *rest = json, *part; (part = strsep(&rest, "<"));) text_printf(html, "%s%s", part, rest ? "\\u003c" : "");
    text_printf(html, "</script>\n<script>%s</script>\n</html>\n", pages[page].script);
}

static bool refuse(const char *path, const char *cause) {
    fprintf(stderr, "cezve: cannot write %s: %s\n", path, cause);
    return false;
}

// It may be a dump or a source file, named by mistake.
static bool holds_other_data(const char *path) {
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    char first;
    return os_read_at(descriptor, &first, 1, 0) && first != '<';
}

bool page_may_be_written(const char *path) {
    AUTO_FREE char *copy = checked_strdup(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (access(exists ? path : dirname(copy), W_OK) != 0) return refuse(path, strerror(errno));
    if (exists && S_ISDIR(status.st_mode)) return refuse(path, strerror(EISDIR));
    return !exists || !S_ISREG(status.st_mode) || !holds_other_data(path) ||
           refuse(path, "it is not a page, and would be lost");
}

bool page_write(const char *path, Page page, const json_t *data) {
    TEXT_SCOPE(html);
    page_render(&html, page, data);
    FILE *file = fopen(path, "we");
    bool is_written = file && fputs(text_string(&html), file) >= 0;
    if (file && fclose(file) != 0) is_written = false;
    return is_written || refuse(path, strerror(errno));
}
