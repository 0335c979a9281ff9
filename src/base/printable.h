// printable.h: names and numbers as people read them.
#pragma once

#include "base/text.h"

// Appends UTF-8, modified or not, as well-formed UTF-8. What a terminal would obey rather than show, and what is no
// character, becomes an escape such as \u001b.
void text_append_printable(Text *text, const char *name);

typedef struct {
    char text[32];
} Figure;

Figure size_figure(int64_t bytes);   // "12.3 MB"
Figure count_figure(int64_t count);  // "1,234"
