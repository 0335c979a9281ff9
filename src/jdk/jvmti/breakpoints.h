// breakpoints.h: breakpoints, watched fields and awaited frames, which are all traps.
//
// A watch traps each instruction that names a field like it, and an awaited frame the returns of its method. Only the
// methods with such instructions leave compiled code.
//
// Invariant: breakpoints and watches change only while the world is stopped, so a RUNNING thread may read them.
#pragma once

#include "jdk/jvmti/interface.h"

bool has_breakpoint(const Environment *environment, const Method *method, uint32_t bci);
bool has_watches(void);
bool is_watched(const Environment *environment, const Field *field, bool is_store);

// Whether the environment awaits the end of the thread's top frame. Afterwards it no longer does. May reach a
// safepoint.
bool take_frame_pop(Thread *thread, Environment *environment);

// The top frame of a stopped thread will be popped without an event.
void cancel_frame_pops(Thread *target);

// The class has just been linked, and may use a watched field.
void breakpoints_note_class(Thread *thread, Class *class);

// The class has just been redefined, and the compilers are stopped. Its breakpoints go, and its other traps move.
void breakpoints_note_redefinition(Class *class);

void breakpoints_dispose(Thread *thread, const Environment *environment);
void breakpoints_forget_dead(void);
