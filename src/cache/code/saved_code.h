// saved_code.h: keeps compiled code for later processes, and gives them that code in place of compiling.
//
// A method has at most one record of starter code, and a list of versions (versions.h) of the last level. Starter code
// in the program's pack shows that the program uses the method much. An empty record there says as much of the boot
// image's code, which is all that the image has: full code bets on one program's profile.
//
// Invariant: a method uses each saved version at most once in a process, and never goes back to one that it had already
// outgrown. So code that fails here is compiled anew, as it would be without any saved code.
#pragma once

#include "compiler/hooks.h"

// These are CompilerHooks.
bool is_known_to_be_warm(const Method *method);
Restoration restore_code(Compilation *compilation);
void save_code(const Compilation *compilation);

// Logs the totals, and stores the profiles. For the end of the process, with every thread stopped.
void write_saved_code(void);
