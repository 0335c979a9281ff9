// modules.h: defining modules, and what they read and export (JVMS 5.3.6).
//
// The arguments come straight from the library's natives, and are checked here.
#pragma once

#include "model/loader.h"
#include "model/module.h"
#include "thread/handle.h"

extern Module *java_base;

// The record of a java.lang.Module. Never reaches a safepoint.
Module *module_for(Object *module);

// `packages` is a String[] of names with dots; `version` and `location` may be NULL.
MAY_THROW bool define_module(Thread *thread, Handle module, bool is_open, const char *version, const char *location,
                             Handle packages);
MAY_THROW bool set_boot_unnamed_module(Thread *thread, Handle module);

// The steps of define_module, for a module that is known to pass its checks. The module's name must last as long as its
// loader. None reaches a safepoint.
Module *add_module(Object *module, const char *name);
Package *add_package_to_module(Module *module, const char *name);
void log_module(const Module *module);

// A null `to` stands for every unnamed module.
MAY_THROW bool module_add_reads(Thread *thread, Object *from, Object *to);

typedef enum ExportTarget { EXPORT_TO_ONE, EXPORT_TO_ALL, EXPORT_TO_UNNAMED } ExportTarget;
// `package` is a String with dots; `to` matters only for EXPORT_TO_ONE.
MAY_THROW bool module_add_exports(Thread *thread, Object *from, Object *package, ExportTarget target, Object *to);

bool module_reads(const Module *from, const Module *to);
bool package_is_exported_to(const Package *package, const Module *to);

// By a name with slashes; NULL if the loader has no such package.
Package *find_package(Loader *loader, const char *name);
// The run-time package of a class that the loader defines, made at first need.
Package *package_for_class(Loader *loader, const char *class_name);

// Drops the links to modules of loaders that are about to be freed. Every thread is stopped.
void modules_forget_dead(void);

// Makes the records of java.base and of the boot loader's unnamed module.
void modules_initialize(void);
// Makes a new loader's unnamed module, from its ClassLoader.
void make_unnamed_module(Loader *loader);

// The loader's named module that has the class's package, or NULL.
Module *named_module_for_class(Loader *loader, const char *class_name);
// The named module in which the boot loader looks for a class; NULL if it has none with the class's package.
Module *boot_module_for_class(const char *class_name);
