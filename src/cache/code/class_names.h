// class_names.h: names for classes and methods that hold no address, and so mean the same in another process.
//
// A class's locator says where to look for it, and its fingerprint whether what is found there is the same.
//
// Every function is called by a RUNNING thread, and none reaches a safepoint.
#pragma once

#include "cache/stream.h"
#include "model/method.h"

// Complete from the first call on.
const LastingName *class_name_of(Class *class);
// Whether the class has too long a chain of relatives. Its fingerprint then covers its own content alone, and no code
// that mentions it is saved.
bool is_nameless(const LastingName *name);

// A weaker fingerprint, with the shape of the class (fingerprint.h) in place of its content. Never 0.
uint64_t class_shape_of(Class *class);

// Tells the method from all others, but for those of identical classes in loaders of the program's own.
uint64_t method_key(const Method *method);

// The classes that it is derived from: its component type, or else its superclass and direct superinterfaces. NULL past
// the last.
static inline Class *class_relative(const Class *class, uint32_t position) {
    if (position == 0) return class->component_type ? class->component_type : class->super;
    return !class->component_type && position <= class->interface_count ? class->interfaces[position - 1] : NULL;
}

// A place is the dimensions, the BasicType of the element and, if that is a class, its locator.
void put_place(Text *stream, Class *class);
// A loaded class with that place, or NULL. Of several, it is the one that `viewer` knows by their name, or else the
// latest. Nothing keeps it from being unloaded at the next safepoint.
Class *take_place(StreamReader *stream, Loader *viewer);

// `thread` is defining the class.
void class_names_add(Thread *thread, Class *class);
// Drops the classes that are about to be unloaded. Every thread is stopped.
void class_names_forget_dead(void);
