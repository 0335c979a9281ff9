// preloading.h: has a second processor fetch what the library is about to ask the system for.
#pragma once

// Call it once the command line has been read.
void start_preloading(void);
