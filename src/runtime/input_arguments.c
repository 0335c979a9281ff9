#include "runtime/input_arguments.h"

Arguments input_arguments;

void input_arguments_print(Text *text) {
    for (uint32_t index = 0; index < input_arguments.count; index++)
        text_printf(text, index ? " %s" : "%s", input_arguments.items[index]);
}
