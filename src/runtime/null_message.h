// null_message.h: says what a NullPointerException was about (JEP 358), in the words that HotSpot uses:
//
//     Cannot read field "next" because "this.buckets[index]" is null
#pragma once

#include "base/text.h"
#include "classfile/class_file.h"

// Returns false if the instruction at bci dereferences nothing, as when the program made the exception itself.
bool describe_null_pointer(Text *message, const ClassFile *file, const MethodInfo *method, int bci);
