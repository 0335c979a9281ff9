#include "runtime/input_arguments.h"

Arguments input_arguments;
