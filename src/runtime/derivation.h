// derivation.h: loads a new class's supertypes, and checks that it may have them (JVMS 5.3.5, steps 3 and 4).
#pragma once

#include "model/class.h"
#include "thread/handle.h"

// Sets `super` and fills `interfaces` of a class that has only its name, file, loader, package and flags so far.
MAY_THROW bool load_supertypes(Thread *thread, Class *draft, Handle protection_domain);
