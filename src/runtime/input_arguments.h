// input_arguments.h: the options that the VM was created with, from every source, as the management API shows them.
#pragma once

#include "base/text.h"
#include "base/vector.h"

typedef VECTOR(const char *) Arguments;

// Filled while the VM is being created, and only read afterwards.
extern Arguments input_arguments;

// With a space between each two.
void input_arguments_print(Text *text);
