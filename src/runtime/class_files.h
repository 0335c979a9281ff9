// class_files.h: gets the checked description of a class that is being defined, from the cache or from the parser.
#pragma once

#include "runtime/definition.h"

// The library defines each reflection accessor that it generates in a loader of its own, which is not checked.
bool is_accessor_loader(const Loader *loader);
bool definition_is_verified(const ClassDefinition *definition);

// Sets `file`, and returns true, if the cache knows the bytes that `stamp` stands for. Never reaches a safepoint.
bool recall_class_file(ClassDefinition *definition);
// Sets `file` and `is_cached` from the bytes.
MAY_THROW bool parse_class_file(Thread *thread, ClassDefinition *definition);

// The stamp of a class of the module image, whose identity the cache's files have already.
uint64_t library_class_stamp(const char *module, const char *class_name);
