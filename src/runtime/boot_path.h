// boot_path.h: where the boot loader reads classes: patches of modules, the module image, then -Xbootclasspath/a.
#pragma once

#include "model/module.h"

// Opens $java.home/lib/modules, and takes the rest from the properties jdk.module.patch.N and
// jdk.boot.class.path.append. Prints the cause of a failure.
bool boot_path_initialize(void);
void boot_path_append(const char *path);

// The folder of Cezve's own Java classes. The caller frees it.
char *java_api_path(void);

typedef struct ClassBytes {
    uint8_t *bytes;  // The caller frees them.
    size_t length;
    const char *source;  // The folder or jar, which lasts as long as the VM.
} ClassBytes;

// Looks in the patches of the named module or, if that is NULL, on the appended path and then in Cezve's API.
bool boot_path_read(const char *module, const char *class_name, ClassBytes *result);
// Whether all of a module's classes come from the module image.
bool boot_path_has_module(const Module *module);
