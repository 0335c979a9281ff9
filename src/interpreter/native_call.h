// native_call.h: calls native methods.
#pragma once

#include "model/method.h"

// Runs the native method of the top frame, binding it first if need be. This is itself a VmNative.
MAY_THROW bool call_native_method(Thread *thread, Value *locals, Value *result);
