// call_sites.h: links the invokedynamic instructions that javac writes, without running their bootstrap methods.
//
// LambdaMetafactory, StringConcatFactory and ObjectMethods are the JDK's own, and what their call sites do is
// specified. The VM writes a hidden class with that behaviour, which takes microseconds and no method handles.
//
// Invariants:
//  - The site's arguments are resolved as for the bootstrap method, in the same order and with the same errors.
//  - A site that the bootstrap method would refuse, or that is in any way unusual, is declined and left to it.
#pragma once

#include "runtime/method_handles.h"

// For a CONSTANT_InvokeDynamic of `host`. If the site is declined, invoker->method is NULL.
MAY_THROW bool link_known_call_site(Thread *thread, Class *host, uint16_t index, Invoker *invoker);
