// array_classes.h: the classes that have no class file: array classes (JVMS 5.3.3) and the primitive types.
#pragma once

#include "model/class.h"

MAY_THROW Class *array_class_of(Thread *thread, Class *component_type);

// Makes the primitive types and their array classes, once Class, Cloneable and Serializable are loaded.
MAY_THROW bool make_primitive_classes(Thread *thread);
