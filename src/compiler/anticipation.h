// anticipation.h: gives methods their saved starter code on another processor, between the loading of their class and
// their first call. A method that is called sooner restores its own.
#pragma once

#include "model/class.h"

// For the classes that are loaded so far and from now on. The caller is the only thread that loads any.
void anticipation_begin(void);
// The class is being defined.
void anticipate_class(Class *class);

// These three are called with compiler_lock held. The newest class comes first, as the likeliest to run soon.
bool has_anticipated_classes(void);
Class *take_anticipated_class(void);
void anticipation_forget_dead(void);

// The thread is RUNNING, and has reached no safepoint since it took the class. Nor does it here.
void prepare_class(Thread *thread, Class *class);
