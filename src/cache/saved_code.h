// saved_code.h: keeps compiled code for later processes, and gives them that code in place of compiling.
//
// Invariant: a process uses each saved version at most once, and never goes back to one that its method had already
// outgrown. So code that fails here is compiled anew, as it would be without any saved code.
#pragma once

#include "compiler/compile.h"

// These are the two CompilerHooks. The first call opens the archive in -XX:SavedCodeDirectory.
bool restore_code(Compilation *compilation);
void save_code(const Compilation *compilation);

// Stores what has been saved. For the end of the process.
void write_saved_code(void);
