#include "compiler/production.h"

#include "base/options.h"
#include "compiler/code_log.h"
#include "compiler/debugging.h"
#include "compiler/installation.h"
#include "os/clock.h"

#include <fnmatch.h>

// Choosing what to compile, in order to find a miscompiled method.

static bool matches_compile_only(const Method *method) {
    if (!options.compile_only) return true;
    AUTO_FREE char *name = checked_format("%s.%s", method->holder->name, method_name(method));
    AUTO_FREE char *patterns = checked_strdup(options.compile_only);
    for (char *rest = patterns, *pattern; (pattern = strsep(&rest, ","));)
        if (fnmatch(pattern, name, 0) == 0) return true;
    return false;
}

static bool is_within_compile_limit(void) {
    static int count;
    return !options.compile_limit || __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED) < options.compile_limit;
}

// Producing.

static int64_t total_nanoseconds;

int64_t compilation_nanoseconds(void) { return LOAD_RELAXED(&total_nanoseconds); }

static bool is_superseded(Method *method, CodeLevel level, int32_t osr_bci) {
    wake_code(method);
    MUTEX_SCOPE(&compiler_lock);
    const Code *code = osr_bci == NOT_OSR ? method_code(method) : find_loop_code(method_record(method), osr_bci);
    return code && code->level >= level;
}

uint32_t first_starter_interval(const Method *method) {
    return uses_earlier_runs() && compiler_hooks.is_hot(method) ? FIRST_REVIEW_HEAT
                                                                : heat_of_calls(options.quick_threshold);
}

// Starter code takes over the interpreter's counter.
static void begin_counting(const Code *code) {
    if (code->level == CODE_LEVEL_STARTER) code->method->hotness = (int32_t)first_starter_interval(code->method);
}

// Quick code is on the way to full code, and a warm run has no need of it.
static bool is_kept(CodeLevel level) {
    return uses_earlier_runs() && (level == CODE_LEVEL_STARTER || level == last_code_level());
}

static Restoration restore(Thread *thread, Method *method, CodeLevel level, int32_t osr_bci,
                           Code *(*install)(Thread *thread, const CodeImage *image)) {
    if (!is_kept(level)) return RESTORATION_NONE;
    _Alignas(8) char first_chunk[4 * KB];  // Most starter code needs no more, and so no malloc.
    ARENA_SCOPE(arena);
    arena.top = first_chunk;
    arena.end = first_chunk + sizeof first_chunk;
    Compilation compilation = {.thread = thread, .method = method, .level = level, .osr_bci = osr_bci, .arena = &arena};
    Restoration outcome = compiler_hooks.restore(&compilation);
    Code *code = outcome == RESTORATION_DONE ? install(thread, &compilation.image) : NULL;
    if (code) {
        code->is_restored = true;
        begin_counting(code);
        log_compilation(&compilation, code, 0);
    }
    compilation_finish(&compilation);
    return outcome == RESTORATION_DONE && !code ? RESTORATION_NONE : outcome;
}

Restoration restore_method(Thread *thread, Method *method, CodeLevel level, int32_t osr_bci) {
    if (is_superseded(method, level, osr_bci)) return RESTORATION_DONE;
    if (!is_kept(level) || !compiler_hooks.is_hot(method)) return RESTORATION_NONE;
    compilation_begin(thread);
    Restoration outcome = restore(thread, method, level, osr_bci, install_code);
    compilation_end();
    return outcome;
}

bool restore_starter(Thread *thread, Method *method) {
    return restore(thread, method, CODE_LEVEL_STARTER, NOT_OSR, install_code_if_room) == RESTORATION_DONE;
}

static bool compile_and_install(Thread *thread, Method *method, CodeLevel level, int32_t osr_bci) {
    if (!is_compilable(method, osr_bci)) return true;
    if (!matches_compile_only(method) || !is_within_compile_limit()) return false;

    int64_t start = os_monotonic_nanoseconds();
    ARENA_SCOPE(arena);
    Compilation compilation = {.thread = thread, .method = method, .level = level, .osr_bci = osr_bci, .arena = &arena};
    bool is_compiled = compile(&compilation), is_wanted = !is_superseded(method, level, osr_bci);
    Code *code = is_compiled && is_wanted ? install_code(thread, &compilation.image) : NULL;
    if (code) {
        begin_counting(code);
        note_compiled_methods(&compilation, code);
    }
    if (is_compiled && (code || !is_wanted) && is_kept(level)) compiler_hooks.save(&compilation);
    int64_t nanoseconds = os_monotonic_nanoseconds() - start;
    __atomic_fetch_add(&total_nanoseconds, nanoseconds, __ATOMIC_RELAXED);
    if (is_wanted) log_compilation(&compilation, code, nanoseconds);
    compilation_finish(&compilation);
    return is_compiled;
}

// Starter code is compiled for the runs to come, even if this one is past it, and in place of any that has failed.
bool produce_code(Thread *thread, Method *method, CodeLevel level, int32_t osr_bci) {
    if (level != CODE_LEVEL_STARTER && restore_method(thread, method, level, osr_bci) == RESTORATION_DONE) return true;
    compilation_begin(thread);
    bool may_repeat = compile_and_install(thread, method, level, osr_bci);
    compilation_end();
    return may_repeat;
}
