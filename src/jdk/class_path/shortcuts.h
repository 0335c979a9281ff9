// shortcuts.h: loads classes for the library's own loaders without running their Java code.
//
// There are three ways in: the VM's requests to the platform and application loaders, those loaders' own look for a
// class that is loaded already, and URLClassLoader.findClass. Each gives the class that the library would have given,
// or leaves the request to it. None is taken under a security manager, or while an agent transforms classes.
#pragma once

#include "model/loader.h"
#include "thread/handle.h"

// RuntimeHooks.load_by_shortcut.
MAY_THROW bool load_by_shortcut(Thread *thread, Loader *loader, const char *name, Class **class);
// The same, in place of the search that a built-in loader is about to make.
MAY_THROW bool load_for_builtin_loader(Thread *thread, Loader *loader, const char *name, Class **class);

// Whether the thread's innermost native method was called, at most `depth` frames further out, by this method of
// BuiltinClassLoader.
bool is_called_by_builtin_loader(Thread *thread, const char *method, int depth);
