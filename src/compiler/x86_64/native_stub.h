// native_stub.h: lets compiled code call a native method without passing through the interpreter.
//
// A stub pushes the frame that the interpreter would (thread/frame.h), and does what interpreter/native_call.c does,
// for one signature and one function. It leaves anything unusual to the interpreter, before it has changed anything.
// The stub is on no stack as a compiled frame, so it has no sites.
#pragma once

#include "base/arena.h"
#include "code/code_image.h"
#include "model/method.h"

// `function` is what the method is bound to.
void generate_native_stub(Arena *arena, Method *method, const void *function, CodeImage *image);
