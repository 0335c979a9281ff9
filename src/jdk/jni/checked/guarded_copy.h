// guarded_copy.h: the copies of arrays and strings that native code gets under -Xcheck:jni.
//
// A copy lies between guard bytes, and remembers what it is a copy of and which function must release it.
#pragma once

#include "jdk/jni/functions.h"

// `releaser` names that function. Returns NULL if `original` is.
void *guarded_copy_new(const void *original, size_t size, const char *releaser);

// Ends the process unless this is an intact copy for `releaser`. Otherwise does what `mode` asks of the original and
// the copy, as in ReleaseIntArrayElements, and returns the original.
void *guarded_copy_release(Thread *thread, const void *copy, const char *releaser, jint mode);
