// quicken.h: replaces the current instruction of a frame, now resolved, by one that needs no resolution.
//
// Each does nothing if the instruction is quick already, or if a class that it needs is still being initialized.
#pragma once

#include "classfile/opcodes.h"
#include "interpreter/instructions.h"
#include "runtime/resolve.h"

void quicken_constant(Frame *frame, Opcode opcode, uint16_t index);
void quicken_field(Frame *frame, Opcode opcode, const Field *field);

// For NEW, ANEWARRAY, CHECKCAST and INSTANCEOF.
void quicken_with_class(Frame *frame, Instruction instruction, const Class *class);

// `interface` is what the receiver of an invokeinterface must implement.
void quicken_call(Frame *frame, Opcode opcode, uint16_t index, const LinkedCall *call, const Class *interface);

// Whether a quickened call may do the method's work itself, without a frame.
bool interpreter_bypasses(const Method *method);
