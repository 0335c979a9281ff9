// loader.h: the VM's record of a class loader, and the unit of class unloading.
//
// Invariants:
//  - A Loader is alive while it is permanent, or its `holder`, or an instance or mirror of one of its classes, is
//    reachable. While it is alive, its `roots` are. They hold its holder, its mirrors, its resolved constants, and the
//    holders of the other loaders that its classes refer to.
//  - A hidden class that is not strongly linked has a Loader of its own, whose holder is its mirror and whose `named`
//    is the defining loader. Every other Loader is its own `named`.
//  - Until that mirror is there, the holder is null and the Loader is alive, unless it has been abandoned.
//  - The list of loaders grows at its head without a safepoint, and shrinks only while every thread is stopped.
#pragma once

#include "base/pointer_map.h"
#include "base/string_map.h"
#include "model/metaspace.h"
#include "model/root_set.h"

struct Loader {
    Loader *next;
    Loader *named;
    Object **holder;  // In `roots`: the ClassLoader, null for the boot loader; or the hidden class's mirror.
    bool permanent;   // The boot, platform and application loaders.
    bool trusted;     // The boot and platform loaders: the VM's annotations count in their classes.
    bool marked;      // For the collector's use.
    Metaspace metaspace;
    RootSet roots;
    Class *classes;                    // Those that it owns, array classes too, linked by next_in_loader.
    struct SharedTexts *shared_texts;  // These two are model/shared_texts.c's.
    uint32_t installed_file_count;
    struct ClassPlace *class_places;  // Its class path, as far as jdk/class_path/ has searched it.

    // The rest is guarded by `lock`, which is never held across a safepoint.
    Mutex lock;
    StringMap dictionary;  // Name to Class, for the classes that it has defined or initiated.
    StringMap packages;    // Name, with slashes, to Package.
    StringMap modules;     // Name to Module.
    Module *unnamed_module;
    PointerMap dependencies;  // The loaders that it keeps alive, as keys.
};

extern Loader *boot_loader;

// Makes a Loader and adds it to the list. `named` is NULL but for a hidden class's.
Loader *loader_new(Object *holder, Loader *named);
// Adds a Loader that has been restored with its metaspace.
void loader_adopt(Loader *loader);
Loader *first_loader(void);

// Lets the next full collection free the Loader of a hidden class that could not be created.
void loader_abandon(Loader *loader);

// The ClassLoader object, or null for the boot loader.
static inline Object *loader_object(const Loader *loader) { return *loader->named->holder; }

static inline void *loader_allocate(Loader *loader, size_t size) {
    return metaspace_allocate(&loader->metaspace, size);
}
char *loader_copy_string(Loader *loader, const char *text);

// Keeps `used` alive as long as `user` is.
void loader_depend_on(Loader *user, Loader *used);

// Whether a full collection that has just finished marking will keep the loader.
static inline bool loader_survives(const Loader *loader) { return loader->permanent || loader->marked; }

// Unlinks and frees every loader that does not survive. Every thread must be stopped.
void free_dead_loaders(void);
