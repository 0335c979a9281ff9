// link_failure.h: the error that a symbolic reference has failed with, which each later use must repeat (JVMS 5.4.3).
//
// It is kept as classes and texts. The error itself would keep alive the loader of every frame in its stack trace.
#pragma once

#include "model/object.h"

typedef struct LinkFailure LinkFailure;

// Describes an error and its cause, for as long as `loader` lives. Never reaches a safepoint.
LinkFailure *link_failure_of(Loader *loader, const Object *error);

// Throws a new error like it. `default_message` may be NULL.
void *throw_link_failure(Thread *thread, const LinkFailure *failure, const char *default_message);
