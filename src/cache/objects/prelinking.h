// prelinking.h: does ahead of need the loading, linking and resolution of a plan, which no program can observe.
#pragma once

#include "cache/objects/core_plan.h"

MAY_THROW bool load_planned_classes(Thread *thread, const CorePlan *plan);

// Resolves what the plan's run did, and quickens the instructions that need no class to be initialized. Runs no Java.
MAY_THROW bool prelink_planned_classes(Thread *thread, const CorePlan *plan);
