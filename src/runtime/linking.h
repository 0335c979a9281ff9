// linking.h: linking and initialization (JVMS 5.4 and 5.5).
#pragma once

#include "model/class.h"

MAY_THROW bool link_class(Thread *thread, Class *class);

// Returns true, too, while this thread is still initializing the class: test class_is_initialized before caching that.
MAY_THROW bool initialize_class_slowly(Thread *thread, Class *class);
MAY_THROW static inline bool initialize_class(Thread *thread, Class *class) {
    return class_is_initialized(class) || initialize_class_slowly(thread, class);
}
