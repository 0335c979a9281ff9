// class_path.h: loads a class from a loader's URLClassPath without running the library's code for it.
//
// The library still opens each jar and folder, in its own order and when it would have. The VM searches them, and
// leaves to the library whatever is unusual: other kinds of URL, jar indexes, signers, versions, damaged entries.
#pragma once

#include "jdk/class_path/jar.h"

// `path` is the loader's URLClassPath. Sets *class if the result is SEARCH_FOUND. A name with an empty part or outside
// ASCII is undecided.
MAY_THROW bool load_from_class_path(Thread *thread, Loader *loader, Handle path, const char *name, Search *result,
                                    Class **class);
