// mock_loader.h: a world of classes for the verifier to ask about while no VM is running.
//
// What a name stands for follows from its hash, so that the fuzzer reaches every answer by changing names: a missing
// class, an interface, or a class at some depth of one chain of superclasses; a missing, public or protected member.
#pragma once

#include "model/class.h"

// Forgets all earlier classes.
Class *mock_define(const ClassFile *file);
