#include "compiler/hooks.h"

CompilerHooks compiler_hooks;
