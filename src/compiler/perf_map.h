// perf_map.h: /tmp/perf-<pid>.map, from which Linux perf takes the names of compiled methods.
#pragma once

#include "code/code.h"

// Under WritePerfMap, adds a line for code that has just been installed.
void perf_map_add(const Code *code);

// Makes the map list all code that is installed now. Returns false on failure, with the cause in errno.
bool perf_map_rewrite(void);
