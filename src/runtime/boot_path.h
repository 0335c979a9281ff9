// boot_path.h: where the boot loader reads classes: patches of modules, the module image, then -Xbootclasspath/a.
#pragma once

#include "base/common.h"

// Opens $java.home/lib/modules, and takes the rest from the properties jdk.module.patch.N and
// jdk.boot.class.path.append. Prints the cause of a failure.
bool boot_path_initialize(void);
void boot_path_append(const char *path);

typedef struct ClassBytes {
    uint8_t *bytes;  // The caller frees them.
    size_t length;
    const char *source;  // The folder or jar, which lasts as long as the VM; NULL for the module image.
} ClassBytes;

// Looks in the named module or, if that is NULL, on the appended path.
bool boot_path_read(const char *module, const char *class_name, ClassBytes *result);
