// cache_wiring.h: connects saved code to the compiler and the runtime, if the options ask for it.
#pragma once

// Call it once the compiler is wired, and before any class is loaded.
void wire_cache(void);
