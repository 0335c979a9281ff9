// The native methods of Crash.java.
#define CLASS support_Crash
#include "natives.h"

NATIVE(void, store, jlong address) { *(volatile int *)address = 1; }

NATIVE(jint, recurse, jint depth) {
    volatile jint kept = depth;
    return depth < 0 ? 0 : Java_support_Crash_recurse(env, self, depth + 1) + kept;
}
