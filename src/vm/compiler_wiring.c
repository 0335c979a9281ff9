#include "vm/compiler_wiring.h"

#include "model/method.h"

void wire_compiler(void) { method_initial_hotness = INT32_MAX; }
