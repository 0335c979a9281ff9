// module_image.h: reads classes from the JDK's lib/modules.
#pragma once

#include "base/common.h"

// Prints the cause of a failure.
bool module_image_open(const char *path);
// Differs between builds of the JDK, and is the same for a copy that keeps its time of modification.
uint64_t module_image_identity(void);

// Returns the class file, which the caller frees, or NULL.
uint8_t *module_image_read(const char *module, const char *class_name, size_t *length);

// The mapping of the whole file, for the library to read resources from; NULL if `path` is not the image's.
const void *module_image_share(const char *path, size_t *size);

// Lets go of the pages that the library has read. The system maps many around each one that is touched, and they count
// as resident memory.
void module_image_release_pages(void);
