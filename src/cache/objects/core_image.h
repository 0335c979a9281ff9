// core_image.h: the boot loader's metaspace and objects, saved before System.initPhase1 and restored at the same
// addresses.
//
// Invariants:
//  - There is one loader, one thread and no compiled code, both when saving and when restoring.
//  - Metaspace may point to itself, into libjvm.so and, from roots, to objects. Saving checks that it points nowhere
//  else.
#pragma once

#include "base/text.h"
#include "model/method.h"
#include "store/store.h"

// Returns why the state cannot be saved, or NULL.
const char *core_image_write(Text *record);

// Needs an untouched metaspace. Returns false, having changed nothing, if the record does not suit this run.
bool core_image_restore(Thread *thread, const StoreRecord *record);
// Calls what is_repeated_in_each_run.
MAY_THROW bool core_image_resume(Thread *thread);
