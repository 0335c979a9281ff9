// module_tables.h: the VM's records of the boot layer's modules and packages, saved beside their objects.
#pragma once

#include "base/text.h"
#include "base/vector.h"
#include "model/module.h"

typedef VECTOR(Module *) ModuleVector;

// Every named module, java.base first. Only the built-in loaders have any yet.
void list_named_modules(ModuleVector *modules);

// Returns false if a module refers to one that is not in the list.
bool module_tables_write(Text *tables, const ModuleVector *modules);
// `objects` has the java.lang.Module of each, in the same order. The tables must last, for names point into them.
// Never reaches a safepoint.
void module_tables_restore(const uint8_t *tables, size_t size, Object *const *objects, uint32_t count);
