// default_properties.h: the system properties that the VM itself supplies.
#pragma once

#include "base/common.h"

// Those that the command line may override, java.home first. Prints the cause if the JDK cannot be found.
bool set_default_properties(void);

// Those that describe the VM, once its options are known and the library's classes are loaded. Prints the cause if the
// library is of another release than the one that the VM knows.
bool set_vm_properties(void);
