// unsafe.h: what jdk.internal.misc.Unsafe needs at boot.
#pragma once

#include "model/object.h"

// Initializes UnsafeConstants and gives it this machine's values. It must come before Unsafe is initialized.
MAY_THROW bool unsafe_constants_initialize(Thread *thread);
