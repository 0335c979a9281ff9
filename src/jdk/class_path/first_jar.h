// first_jar.h: opens the first jar of the application's class path without the library.
//
// Opening its first jar costs the library three native libraries and a thread: a fifth of a small program's whole run.
// Whatever else is on the class path, a class in the first jar is the one that counts. The VM does not repeat the
// library's checks of a jar, so it opens one only if the library has accepted the same directory in an earlier run.
#pragma once

#include "jdk/class_path/jar.h"
#include "jdk/class_path/precedent.h"

// `path` is the application loader's URLClassPath. Leaves *jar NULL if the library must open it.
MAY_THROW bool open_first_jar(Thread *thread, Loader *loader, Handle path, Jar **jar, CodeLocation *location);
// The library has opened this jar. Never reaches a safepoint.
void remember_first_jar(const Jar *jar);
