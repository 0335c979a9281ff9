// jar.h: finds and reads the classes of a jar that the library has accepted.
//
// The library has checked the central directory, and keeps it in a byte[]; only an index of its classes is added.
// Classes are read through the library's own descriptor, so both always see the same file.
#pragma once

#include "model/loader.h"
#include "runtime/definition.h"

typedef struct Jar Jar;

// `jar_file` is a JarFile. Returns NULL if the library lays it out in an unknown way. The result lies in the loader's
// metaspace. Nothing here reaches a safepoint.
Jar *jar_of_library(Loader *loader, Object *jar_file);
// The same for a file that the VM has opened for good. `directory` is a root; `start` is where the archive begins.
Jar *jar_of_descriptor(Loader *loader, Object **directory, int descriptor, int64_t start);

// The entries of the central directory, until the next safepoint.
const uint8_t *jar_directory(const Jar *jar, size_t *size);
// Leaves the text empty if there is no manifest. Returns false if it cannot be read, or is not plainly the only one.
bool jar_read_manifest(const Jar *jar, Text *manifest);

typedef enum {
    SEARCH_ABSENT,
    SEARCH_FOUND,
    SEARCH_UNDECIDED,  // Only the library can tell, or only it can load the class.
} Search;

typedef struct {
    uint32_t offset, stored_size, size;
    bool is_deflated;
} JarEntry;

typedef struct {
    const char *text;  // With slashes, and without ".class".
    size_t length;
    uint64_t hash;
} ClassName;

ClassName class_name_to_search(const char *text);

// A class is left to the library if the jar is signed, or has several entries or versions of it.
Search jar_find(const Jar *jar, const ClassName *name, JarEntry *entry);

// Sets the definition's `file`, or else its `bytes`, which the caller frees. Returns false if the entry is unreadable.
bool jar_read(const Jar *jar, const JarEntry *entry, ClassDefinition *definition);
