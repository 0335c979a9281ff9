// sources.h: finds the source files of the traced classes.
#pragma once

#include "program.h"

#include <jansson.h>

typedef struct {
    const Program *program;
    const char *search_path;  // Folders, with colons between them.
    json_t *lines;            // For each file that a class has named, as "shop/Cart.java", its lines or null.
} Sources;

// The file's lines, or NULL. `name` may be NULL.
const json_t *source_lines(Sources *sources, const char *name);

// Any bytes, as strings that are safe to show. Tabs become spaces.
json_t *printable_lines(const char *text);
