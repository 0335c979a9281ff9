// Until a trap at the starting method is hit, the program runs as it always does. So it does after the last step.
#include "service/trace/trace.h"

#include "base/options.h"
#include "compiler/debugging.h"
#include "interpreter/traps.h"
#include "model/agents.h"
#include "service/trace/narration.h"
#include "service/trace/recorder.h"
#include "service/trace/scene.h"
#include "thread/safepoint.h"

#include <fcntl.h>

static bool has_begun;

// "Class.method", where the class may lack its package and outer classes.
static bool is_starting_method(const Method *method) {
    if (!options.trace_from) return true;
    AUTO_FREE char *name = checked_format("%s.%s", method->holder->name, method_name(method));
    size_t length = strlen(name), wanted = strlen(options.trace_from);
    if (length < wanted || (length > wanted && !strchr("/$", name[length - wanted - 1]))) return false;
    for (const char *have = name + length - wanted, *want = options.trace_from; *want; have++, want++)
        if (*have != *want && !(*want == '.' && strchr("/$", *have))) return false;
    return true;
}

static bool is_entry(UNUSED Method *method, uint32_t bci) { return bci == 0; }

static void trap_starting_methods(void *context) {
    Class *class = context;
    for (int index = 0; index < class->method_count; index++) {
        Method *method = &class->methods[index];
        if (!method_is_native(method) && !method_is_abstract(method) && is_starting_method(method))
            set_traps(method, is_entry);
    }
}

static void class_linked(Thread *thread, Class *class) {
    if (!LOAD_RELAXED(&has_begun) && is_program_class(class)) stop_the_compilers(thread, trap_starting_methods, class);
}

static void observe_all(UNUSED void *context) {
    has_begun = true;
    FOR_EACH_THREAD(thread) if (thread->java_thread) observe_thread(thread, true);
}

static void thread_started(Thread *thread) {
    if (LOAD_RELAXED(&has_begun) && !recording_is_over()) observe_thread(thread, true);
}

static void step(Thread *thread) {
    const Method *method = java_frame_top(thread).method;
    if (recording_is_over())
        observe_thread(thread, false);
    else if (is_program_class(method->holder) && !method_is_hidden(method))
        record_step(thread, (TraceStep){.kind = "instruction"});
}

static void trap(Thread *thread) {
    if (LOAD_RELAXED(&has_begun)) return;
    stop_the_world(thread, observe_all, NULL);
    narrate_entry(thread);
    step(thread);
}

static void exception_thrown(Thread *thread, Object *exception, Method *catcher, int32_t handler_bci) {
    if (thread_is_observed(thread)) narrate_throw(thread, exception, catcher, handler_bci);
}

static void method_exiting(Thread *thread, bool by_exception, Value result) {
    if (thread_is_observed(thread)) narrate_exit(thread, by_exception, result);
}

void trace_start(void) {
    fcntl(options.trace_descriptor, F_SETFD, FD_CLOEXEC);
    agent_needs.keeps_locals = agent_needs.forbids_saved_code = true;
    observer_prepare();
    observer = (Observer){step, trap, narrate_entry, method_exiting, exception_thrown, NULL};
    agent_hooks.class_linked = class_linked;
    agent_hooks.thread_started = thread_started;
    agent_hooks.thread_ending = forget_observation;
}
