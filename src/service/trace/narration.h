// narration.h: turns what the interpreter reports into steps, each with a sentence.
#pragma once

#include "interpreter/observer.h"

// Hooks of the Observer, which ignore what does not touch the program's own code.
void narrate_entry(Thread *thread);
void narrate_exit(Thread *thread, bool by_exception, Value result);
void narrate_throw(Thread *thread, Object *exception, Method *catcher, int32_t handler_bci);
