// traps.h: instructions at which every thread reports to the observer, such as breakpoints.
//
// A trap takes the place of one opcode in the interpreter's copy of the code, and leaves the operands.
//
// Invariants:
//  - Traps change only while the world is stopped and nothing is being compiled.
//  - A method with a trap is_debugged. Its compiled code is for the caller to invalidate.
#pragma once

#include "interpreter/instructions.h"

// Puts a trap at each instruction that is wanted, and removes the others. The method has bytecode.
void set_traps(Method *method, bool (*is_wanted)(Method *method, uint32_t bci));

// What to execute for just this one bytecode, whether it is trapped, fused or a call that needs no frame.
Instruction plain_instruction(const Method *method, uint32_t bci);

// Makes every quickened call that bypasses its method link again. The world is stopped.
void forget_bypasses(void);

// The loaders that do not survive are about to be freed.
void traps_forget_dead(void);
