// page.h: the pages of web/, each as one file that needs no network.
#pragma once

#include "base/text.h"

#include <jansson.h>

#define PAGES(PAGE) PAGE(heap) PAGE(trace) PAGE(watch)

#define AS_ENUMERATOR(name) PAGE_##name,
typedef enum { PAGES(AS_ENUMERATOR) } Page;
#undef AS_ENUMERATOR

// Appends the HTML, with `data` for its script to show.
void page_render(Text *html, Page page, const json_t *data);

// For before the work begins: whether the file can be written, and is nothing that would be missed. Says why not.
bool page_may_be_written(const char *path);

// Writes it. Returns false having said why it cannot.
bool page_write(const char *path, Page page, const json_t *data);
