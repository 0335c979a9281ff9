// layout.h: where a class's fields go in its instances and its mirror.
#pragma once

#include "model/class.h"

// Makes the class's Fields, and sets its sizes and reference runs. `library_entry` is NULL unless the VM knows the
// class. Returns the number of bytes that its static fields take.
uint32_t lay_out_fields(Class *class, Class **library_entry);
