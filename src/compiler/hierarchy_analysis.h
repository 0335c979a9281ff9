// hierarchy_analysis.h: what is true of all the subclasses that a class has now. The caller holds the hierarchy's lock.
//
// Each function returns NULL if there is no single answer, or if there are too many subclasses to be worth a look.
#pragma once

#include "model/method.h"

Class *only_concrete_subclass(Class *context);

// What every instance of `context` selects for `resolved`, if `context` itself inherits or declares that method.
Method *only_selected_method(Class *context, Method *resolved);
