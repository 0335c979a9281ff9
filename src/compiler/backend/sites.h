// sites.h: records what the runtime must know about the frame at each call out of the code.
#pragma once

#include "compiler/backend/generator.h"

// Describes the frame as it is now, for a call that saves the occupied registers or that has emptied them. The site
// names no register that the instruction has only borrowed, so its result is defined afterwards.
PendingSite describe_site(Generator *generator, const Instruction *instruction);

// The same for a call that deoptimizes. Such a site has no map, since its values are read before anything can move.
PendingSite describe_exit(Generator *generator, const Instruction *instruction);

// Places the site after the call that has just been emitted.
void add_site(Generator *generator, PendingSite site);

// The same for a place earlier in the current section, which comes after all its other sites.
void add_site_at(Generator *generator, PendingSite site, Label label, uint32_t offset);

// Appends the tables to the image, once the assembler has finished.
void finish_sites(Generator *generator);
