// module.h: the VM's records of modules and run-time packages (JVMS 5.3.6). Each lives in its loader's metaspace.
#pragma once

#include "model/object.h"

// A set of modules that only grows, but for unloading; readers need no lock.
typedef struct ModuleLink {
    Module *module;
    struct ModuleLink *next;
} ModuleLink;

struct Module {
    const char *name;  // NULL for an unnamed module.
    const char *version;
    const char *location;
    Loader *loader;
    Object **object;  // The java.lang.Module; null early in the boot.
    ModuleLink *reads;
    bool is_open;
    bool reads_all_unnamed;
};

struct Package {
    const char *name;  // With slashes; empty for the unnamed package.
    Module *module;
    ModuleLink *exported_to;
    bool exported_to_all;
    bool exported_to_unnamed;
    const char *boot_source;       // Where the boot loader found its classes: NULL until it has loaded one.
    struct Precedent *precedents;  // See jdk/class_path/precedent.h.
};
