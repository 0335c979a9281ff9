// core.h: the classes of java.base that a program uses, restored in one piece: laid out, linked, resolved and
// quickened.
//
// The boot image has the core of every launch, in which the pure initializers have run too. A run that uses many more
// classes leaves a plan; the program's next run extends the core by that before it boots, and saves it for those after.
#pragma once

#include "model/object.h"

// Before any class is loaded. If this restores a core, the boot loader and the classes of model/library.h are there.
bool core_restore(Thread *thread);
// Before the main thread has its java.lang.Thread, and with String's and UnsafeConstants' static fields set.
MAY_THROW bool core_complete(Thread *thread);
// At exit.
void core_leave_plan(void);
