#include "page.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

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

bool page_write(const char *path, Page page, const json_t *data) {
    TEXT_SCOPE(html);
    page_render(&html, page, data);
    FILE *file = fopen(path, "we");
    bool is_written = file && fputs(text_string(&html), file) >= 0;
    if (file && fclose(file) != 0) is_written = false;
    if (!is_written) fprintf(stderr, "cezve: cannot write %s: %s\n", path, strerror(errno));
    return is_written;
}
