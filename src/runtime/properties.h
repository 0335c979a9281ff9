// properties.h: the system properties that the VM hands to the library. They are set while the VM is being created.
#pragma once

#include "base/common.h"

// Copies both strings, and replaces an earlier value.
void property_set(const char *key, const char *value);
void property_append_path(const char *key, const char *path);  // To a list of paths, which may be unset.
const char *property_get(const char *key);                     // NULL if it is not set.

size_t property_count(void);
const char *property_key_at(size_t index);
const char *property_value_at(size_t index);

// The path of one of the JDK's own native libraries, which the caller frees.
char *jdk_library_path(const char *file_name);
