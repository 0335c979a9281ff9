// backend.h: turns an optimized graph into machine code and its tables.
#pragma once

struct Compilation;

#include "base/common.h"

// Lays out blocks, allocates registers and emits code, leaving the result in the compilation's image. Asks the VM
// nothing. Returns false, with the reason in the compilation, if the method cannot be compiled.
bool generate_code(struct Compilation *compilation);
