// core_plan.h: what a run has used of java.base, by name, so that a later run can prepare it ahead of need.
#pragma once

#include "base/arena.h"
#include "base/text.h"
#include "model/class.h"

typedef struct PlannedClass {
    const char *name;
    Class *class;  // NULL until it is loaded, and for good if it cannot be.
    bool was_initialized;
    const uint8_t *executed;  // A bit for each method.
    const uint8_t *resolved;  // A bit for each entry of the constant pool.
    uint32_t selection_count;
    const struct PlannedSelection *selections;  // The interface methods that were called on its instances.
} PlannedClass;

typedef struct __attribute__((packed)) PlannedSelection {
    uint32_t interface;  // An index in the plan.
    uint16_t method;
} PlannedSelection;

// The classes come in the order of their loading.
typedef struct CorePlan {
    PlannedClass *classes;
    uint32_t count;
} CorePlan;

static inline bool planned_bit(const uint8_t *bits, size_t index) { return bits[index / 8] >> index % 8 & 1; }

// How many classes a plan of this run would have.
uint32_t core_plan_size(void);
// Other threads may run meanwhile.
void core_plan_write(Text *record);
// The plan points into the record.
CorePlan core_plan_read(const uint8_t *record, size_t size, Arena *arena);
