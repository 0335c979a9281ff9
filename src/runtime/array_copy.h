// array_copy.h: System.arraycopy and Object.clone.
#pragma once

#include "model/object.h"

// Makes every check that System.arraycopy specifies. Reaches a safepoint only to throw.
MAY_THROW bool array_copy(Thread *thread, Object *source, int32_t source_index, Object *destination,
                          int32_t destination_index, int32_t count);

// Object.clone, with its check for Cloneable.
MAY_THROW Object *clone_object(Thread *thread, Object *original);
