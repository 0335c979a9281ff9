// allocation.h: making objects and arrays. Exhaustion throws OutOfMemoryError.
#pragma once

#include "model/class.h"

// Does not initialize the class, nor check that it can be instantiated.
MAY_THROW Object *new_object(Thread *thread, Class *class);
// The checks of `new` (JVMS 6.5): throws InstantiationError, or initializes the class.
MAY_THROW bool prepare_instantiation(Thread *thread, Class *class);

MAY_THROW Object *new_array(Thread *thread, Class *array_class, int32_t length);
MAY_THROW Object *new_primitive_array(Thread *thread, BasicType type, int32_t length);
MAY_THROW Object *new_object_array(Thread *thread, Class *component_type, int32_t length);
MAY_THROW Object *new_multiarray(Thread *thread, Class *array_class, const int32_t *counts, int dimensions);

// Zeroed memory with a header, for objects whose size is not their class's.
MAY_THROW Object *new_sized_object(Thread *thread, Class *class, size_t size);

// Called when Object's constructor returns for an instance whose class has_finalizer.
MAY_THROW bool register_finalizer(Thread *thread, Object *object);
