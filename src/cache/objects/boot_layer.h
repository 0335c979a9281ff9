// boot_layer.h: the built-in class loaders and the boot layer of modules, kept between runs.
//
// The library looks for both in static fields that it has for HotSpot's archive. It would use them only without module
// options, but a layer of the JDK's own modules depends on nothing but the options that choose its roots, so each
// choice has a record of its own. The options that open, export or read are applied afresh, by the library.
#pragma once

#include "model/object.h"

// Before System.initPhase2: presets those fields, if the cache has this run's layer.
MAY_THROW bool boot_layer_restore(Thread *thread);
// What CDS.defineArchivedModules does, in the middle of that phase.
MAY_THROW bool boot_layer_define_modules(Thread *thread);
// After that phase: saves a layer that was not restored.
MAY_THROW bool boot_layer_save(Thread *thread);
bool boot_layer_was_saved(void);
