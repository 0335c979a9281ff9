// describe.h: says in an error message where a class comes from. Nothing here reaches a safepoint.
#pragma once

#include "model/class.h"

typedef struct Description {
    char text[2048];
} Description;

// 'app', or com.example.Loader @1b6d3586
Description describe_loader(const Loader *loader);

// module java.base, or unnamed module @0x1b6d3586
Description describe_module(const Module *module);

// A and B are in module java.base of loader 'bootstrap'; or a clause for each, if their modules differ.
// The second class may be NULL.
Description describe_homes(const Class *first, const Class *second);

// The same with the loaders' parents, for errors that come of how loaders delegate.
Description describe_lineages(const Class *first, const Class *second);

// Why the modules keep `current` from a public class.
Description describe_module_barrier(const Class *current, const Class *class);

// "class", "abstract class" or "interface".
const char *describe_kind(const Class *class);

// Its class and its message, without running any of its code.
Description describe_exception(const Object *exception);
