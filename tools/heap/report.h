// report.h: a diagnosis as `cezve heap` shows it.
#pragma once

#include "service/analysis/diagnosis.h"

#include <jansson.h>

typedef struct {
    const char *source, *earlier_source;  // Printable. The latter is NULL but in a comparison.
    const char *wanted_type;              // Printable, or NULL.
    uint32_t row_count;                   // Of the text's tables.
    const Diagnosis *diagnosis;
} Report;

void report_as_text(const Report *report, Text *text);
json_t *report_as_json(const Report *report);
