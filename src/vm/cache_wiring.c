#include "vm/cache_wiring.h"

#include "base/options.h"
#include "cache/class_names.h"
#include "cache/saved_code.h"
#include "compiler/hooks.h"
#include "runtime/hooks.h"

// The compiler has set the hooks that the cache needs too.
static RuntimeHooks for_compiler;

static void class_added(Thread *thread, Class *class) {
    for_compiler.class_added(thread, class);
    class_names_add(thread, class);
}

static void loaders_dying(void) {
    for_compiler.loaders_dying();
    class_names_forget_dead();
}

void wire_cache(void) {
    if (!options.saved_code_directory || !*options.saved_code_directory) return;
    for_compiler = runtime_hooks;
    runtime_hooks.class_added = class_added;
    runtime_hooks.loaders_dying = loaders_dying;
    compiler_hooks = (CompilerHooks){.restore = restore_code, .save = save_code};
}
