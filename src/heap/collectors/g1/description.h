// description.h: what the regions show to tools, the verifier and the log. See heap/collector.h.
#pragma once

#include "heap/collector.h"

HeapUsage g1_usage(void);
void g1_visit_regions(RegionVisitor visit, void *context);
void g1_for_each_object(ObjectVisitor visit, void *context);
const char *g1_check_object(Object *object);
const char *g1_check_slot(const void *slot, const Object *target);
void g1_log_spaces(const Pause *pause, const HeapUsage *after);
void g1_describe(Text *text);

// Notes the numbers of regions that g1_log_spaces starts from.
void g1_note_regions_before(void);
