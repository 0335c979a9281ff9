#include "runtime/hooks.h"

RuntimeHooks runtime_hooks;
