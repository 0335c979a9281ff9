// installation.h: the life of compiled code, from its image to the reuse of its memory.
//
// Invariant: Method.entry and a record's loop_code lead only to code that is CODE_IN_USE. A thread that has read either
// enters the code before its next safepoint, so at a safepoint, retired code without a frame is dead.
#pragma once

#include "code/code_image.h"
#include "compiler/method_record.h"

// Makes new calls, or loops at the image's osr_bci, go to the image's code. The root slots that the image names need
// last only until this returns. Returns NULL if a dependency no longer holds or no room can be made. May reach a
// safepoint.
Code *install_code(Thread *thread, const CodeImage *image);

// The same for code without dependencies, if the cache is far from full. Never reaches a safepoint.
Code *install_code_if_room(Thread *thread, const CodeImage *image);

// While the cache is nearly full, a method that seems to have no code may only have been cut off from it, to see
// whether it is still called. This joins the two again. Returns whether the method has code.
bool wake_code(Method *method);

// The entry of code above that level for the loop at `bci`, or NULL.
const void *find_loop_entry(Method *method, uint32_t bci, CodeLevel above);

// The rest are called with compiler_lock held.

static inline Code *method_code(const Method *method) { return low_pointer(method->code); }
Code *find_loop_code(const MethodRecord *record, int32_t bci);

// Lets no more calls into the code. Returns false if it was retired already.
bool retire_code(Code *code, CodeState state);

void visit_installed_code(void (*visit)(Code *code, void *context), void *context);

// Frees the code that refers to a dying loader. Every thread is stopped.
void free_code_of_dead_loaders(void);
