// premises.h: what a verification took from other classes, so that a later run can check that instead of the code.
//
// A verifier's verdict depends on the class, on its supertypes, and on the other classes that it loads. The first two
// make the key. The premises list the rest, in the order in which the verifier asked, so checking them loads the same
// classes in the same order, and fails at the same point if one cannot be loaded.
//
// Each is a letter and one or two terminated names, of which an empty one is the class's own:
//  - 'A' TO FROM: the type checker found FROM assignable to the class TO. Any array is "[".
//  - 'S' NAME, and 8 bytes: the JDK's verifier, whose reasoning is hidden, loaded a class of this shape.
#pragma once

#include "base/text.h"
#include "model/class.h"

enum { MOST_PREMISE_LOADERS = 8 };

typedef struct {
    Class *class;
    Text text;
    bool is_incomplete;
    // Shapes name loaders by their order of appearance.
    const Loader *loaders[MOST_PREMISE_LOADERS];
} Premises;

uint64_t premises_key(const Class *class);

void premises_add_assignable(Premises *premises, const char *from, const char *to);
// `loaded` is what the class's loader gave for the name, or NULL.
void premises_add_shape(Premises *premises, const char *name, Class *loaded);

// Returns false if one does not hold, or with an exception from class loading pending.
bool premises_hold(Thread *thread, Class *class, const char *text, size_t size);

// The part of JVMS 4.10.1.2 that needs classes: whether a value may be assigned to a class or an interface.
// Whether an object implements an interface is checked only when one of its methods is called.
static inline bool takes_any_array(const Class *target) {
    return !strcmp(target->name, "java/lang/Cloneable") || !strcmp(target->name, "java/io/Serializable");
}
static inline bool takes_any_object(const Class *target) { return class_is_interface(target); }
