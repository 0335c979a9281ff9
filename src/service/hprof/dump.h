// dump.h: what the parts of a heap dump share. The world is stopped throughout.
//
// Analysers expect the records of one kind to lie together: strings, then classes, then stacks, then the heap.
#pragma once

#include "base/vector.h"
#include "model/library.h"
#include "model/loader.h"
#include "service/hprof/writer.h"

enum { RECENT_SHAPE_COUNT = 1024 };

typedef struct Dump {
    Writer writer;
    Arena *arena;
    StringMap names;                  // To their identifiers.
    PointerMap class_serials;         // Class to serial number.
    const char **mirror_field_names;  // Parallel to the fields of java.lang.Class; NULL for those that are not shown.
    PointerMap shapes;                // Class to Shape.
    const struct Shape *recent_shapes[RECENT_SHAPE_COUNT];
} Dump;

// Writes the string's record unless it has one. The text must last as long as the dump.
void declare_name(Dump *dump, const char *text);
// The identifier of a string that has been declared.
void put_name(Dump *dump, const char *text);

// classes.c
void declare_class_names(Dump *dump);
void write_class_list(Dump *dump);
void write_classes(Dump *dump);

// objects.c
void write_object(Object *object, void *dump);
void write_instance(Dump *dump, const Object *object);
void write_array_header(Writer *writer, const Object *array, const Class *class, size_t length);
size_t instance_values_size(Dump *dump, const Class *class);

// roots.c
void declare_frame_names(Dump *dump);
void write_stacks(Dump *dump);
void write_roots(Dump *dump);
