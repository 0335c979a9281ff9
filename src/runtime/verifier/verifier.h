// verifier.h: checks that a class's bytecode is safe to run (JVMS 4.10).
#pragma once

#include "base/common.h"

typedef struct Class Class;
typedef struct Thread Thread;

// Throws VerifyError, ClassFormatError for a malformed stack map, or whatever loading another class throws. The caller
// decides which classes need verifying; one that was parsed as trusted has no stack maps, and must not come here.
MAY_THROW bool verify_class(Thread *thread, Class *class);

// The JDK's verifier knows a class by its mirror. This is the version of it that the calling thread is checking.
const Class *version_being_verified(const Class *class);
// The JDK's verifier has asked for a class, and got this one or none.
void note_class_for_inference(const char *name, Class *loaded);
