// generational.h: the parts of a Collector whose generations are contiguous, with an old one that is compacted.
#pragma once

#include "heap/collector.h"

typedef struct GenerationalStyle {
    const char *young_name, *old_name;    // In the log of a pause
    const char *young_title, *old_title;  // In the summary
    bool compacts_in_parallel;
} GenerationalStyle;

const char *generational_initialize(const GenerationalStyle *style);

bool generational_is_large(size_t size);
char *generational_claim_eden(size_t minimum, size_t *size);
bool generational_claim(Request *request, ClaimEffort effort);
void generational_prepare(const Request *request);
char *generational_claim_old(size_t size);

void generational_collect_young(CollectionCause cause);
void generational_collect_full(CollectionCause cause, bool clear_soft_references);
void generational_collect_for(const Request *request);

HeapUsage generational_usage(void);
bool generational_is_young(const Object *object);
void generational_for_each_object(ObjectVisitor visit, void *context);
const char *generational_check_object(Object *object);
const char *generational_check_slot(const void *slot, const Object *target);
void generational_log_spaces(const Pause *pause, const HeapUsage *after);
void generational_describe(Text *text);

// All of them, for the initializer of a Collector.
#define GENERATIONAL_OPERATIONS                                                                                        \
    .is_large = generational_is_large, .claim_eden = generational_claim_eden, .claim = generational_claim,             \
    .prepare = generational_prepare, .claim_old = generational_claim_old, .collect_young = generational_collect_young, \
    .collect_full = generational_collect_full, .collect_for = generational_collect_for, .usage = generational_usage,   \
    .is_young = generational_is_young, .for_each_object = generational_for_each_object,                                \
    .check_object = generational_check_object, .check_slot = generational_check_slot,                                  \
    .log_spaces = generational_log_spaces, .describe = generational_describe

// The one in use.
extern const GenerationalStyle *generational_style;
