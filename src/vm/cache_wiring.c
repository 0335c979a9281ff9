#include "vm/cache_wiring.h"

#include "base/log.h"
#include "base/options.h"
#include "cache/code/additions.h"
#include "cache/code/class_names.h"
#include "cache/code/saved_code.h"
#include "cache/code/saved_profiles.h"
#include "cache/code/versions.h"
#include "compiler/anticipation.h"
#include "compiler/warm_up.h"
#include "interpreter/interpreter.h"
#include "model/library.h"
#include "runtime/hooks.h"
#include "store/store.h"

// The compiler has set the hooks that the cache needs too.
static RuntimeHooks for_compiler;

static void class_added(Thread *thread, Class *class) {
    for_compiler.class_added(thread, class);
    class_names_add(thread, class);
    static bool has_begun;  // Guarded by the hierarchy's lock.
    if (!has_begun && library.object && library.object->is_early) {
        has_begun = true;
        warm_up_begin_program();
    }
    anticipate_class(class);
}

static void loaders_dying(void) {
    for_compiler.loaders_dying();
    class_names_forget_dead();
}

// Whoever asks to see or limit compilations wants them to take place.
static bool watches_compiler(void) {
    return options.print_ir || options.print_escape_analysis || options.compile_limit || log_is_enabled(LOG_INLINING);
}

void wire_cache(void) {
    if (!options.cache_code || !(options.use_cache || options.use_boot_image) || watches_compiler()) return;
    for_compiler = runtime_hooks;
    runtime_hooks.class_added = class_added;
    runtime_hooks.loaders_dying = loaders_dying;
    compiler_hooks = (CompilerHooks){.expected_code_size = expected_code_size,
                                     .is_warm = is_known_to_be_warm,
                                     .is_hot = has_versions,
                                     .restore = restore_code,
                                     .can_save = store_is_writable,
                                     .save = save_code,
                                     .recall_heat = recall_heat,
                                     .recall_traps = recall_traps,
                                     .recall_counts = recall_counts};
    use_starter_code();
    interpreter_hooks.first_call = report_first_call;
}
