#include "vm/compiler_wiring.h"

#include "compiler/deoptimize.h"
#include "compiler/invalidation.h"
#include "compiler/tiering.h"
#include "compiler/warm_up.h"
#include "interpreter/interpreter.h"
#include "runtime/hooks.h"
#include "vm/cache_wiring.h"

void wire_compiler(void) {
    if (!tiering_initialize()) return;
    interpreter_hooks =
        (InterpreterHooks){.hot_method = report_hot_method, .hot_loop = report_hot_loop, .deoptimize = deoptimize};
    runtime_hooks.class_added = invalidate_for_new_class;
    runtime_hooks.call_site_changed = invalidate_for_call_site;
    runtime_hooks.loaders_dying = tiering_forget_dead_loaders;
    wire_cache();
}
