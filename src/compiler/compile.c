// compile.c: the pipeline.
#include "compiler/compile.h"

#include "base/options.h"
#include "compiler/backend/backend.h"
#include "compiler/builder/build_graph.h"
#include "compiler/builder/outline.h"
#include "compiler/decisions.h"
#include "compiler/facts.h"
#include "compiler/ir/print.h"
#include "compiler/ir/verify.h"
#include "compiler/passes/optimizations.h"
#include "compiler/passes/passes.h"
#include "compiler/working_memory.h"
#include "model/method.h"
#include "os/clock.h"
#include "thread/safepoint.h"

#include <stdio.h>

static void run_back_end(Compilation *compilation) {
    if (!generate_code(compilation) && !compilation->bailout) compilation->bailout = BAILOUT_BACK_END;
}

enum {
    AT_QUICK = 1 << CODE_LEVEL_STARTER | 1 << CODE_LEVEL_QUICK,
    AT_FULL = 1 << CODE_LEVEL_FULL,
    AT_BOTH = AT_QUICK | AT_FULL,
    REQUIRED = 16,  // Cannot be switched off.
    ASKS_VM = 32,   // Runs in state RUNNING. During the others the thread holds up no safepoint.
    ENDS_IR = 64,   // Leaves no graph to print or verify.
};

typedef struct {
    const char *name;
    void (*run)(Compilation *compilation);
    unsigned flags;
} Pass;

static const Pass passes[] = {
    {"build", build_graph, AT_BOTH | REQUIRED | ASKS_VM},
    {"phis", remove_redundant_phis, AT_QUICK},
    {"simplify", simplify, AT_FULL},
    {"values", number_values, AT_FULL},
    {"dead-code", remove_dead_code, AT_FULL},
    {"loop-shapes", shape_loops, AT_FULL},
    {"flatten", flatten_loops, AT_FULL},
    {"peel", peel_loops, AT_FULL},
    {"threading", thread_jumps, AT_FULL},
    {"escapes", eliminate_allocations, AT_FULL},
    {"boxes", lower_boxes, AT_FULL | REQUIRED},
    {"locks", coarsen_locks, AT_FULL},
    {"hoist", hoist_invariants, AT_FULL},
    {"unswitch", unswitch_loops, AT_FULL},
    {"predicates", predicate_loops, AT_FULL},
    {"dead-values", remove_dead_code, AT_FULL},
    {"searches", reorder_searches, AT_FULL},
    {"conjunctions", join_conjunctions, AT_FULL},
    {"selections", convert_branches_to_selections, AT_FULL},
    {"vectors", vectorize_loops, AT_FULL},
    {"unroll", unroll_loops, AT_FULL},
    {"reassociate", reassociate_loops, AT_FULL},
    {"dead-stores", remove_dead_stores, AT_FULL},
    {"indices", share_indices, AT_FULL},
    {"stack", allocate_on_stack, AT_FULL},
    {"barriers", remove_barriers, AT_BOTH},
    {"prepare", prepare_for_back_end, AT_BOTH | REQUIRED},
    {"back-end", run_back_end, AT_BOTH | REQUIRED | ENDS_IR},
};

static struct { int64_t runs, nanoseconds; } pass_times[CODE_LEVEL_COUNT][COUNT_OF(passes)];
static size_t most_memory;

static bool list_contains(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *item = list; item; item = strchr(item, ',')) {
        item += *item == ',';
        if (strncmp(item, word, length) == 0 && (item[length] == ',' || !item[length])) return true;
    }
    return false;
}

static void dump_graph(const Compilation *compilation, const Pass *pass, FILE *stream) {
    TEXT_SCOPE(text);
    text_printf(&text, "\n== %s, %s", method_external_name(compilation->method).text,
                code_level_name(compilation->level));
    if (compilation->osr_bci != NOT_OSR) text_printf(&text, " at %d", compilation->osr_bci);
    text_printf(&text, ", after %s\n", pass->name);
    print_graph(&text, &compilation->graph);
    fputs(text_string(&text), stream);
    fflush(stream);
}

static bool is_dumped(const Compilation *compilation, const Pass *pass) {
    return options.print_ir && strstr(method_external_name(compilation->method).text, options.print_ir) &&
           (!options.print_ir_after || list_contains(options.print_ir_after, pass->name));
}

static void check_graph(Compilation *compilation, const Pass *pass) {
    Defect defect = verify_graph(&compilation->graph);
    if (!defect.problem) return;
    dump_graph(compilation, pass, stderr);
    Text text = {0};
    if (defect.instruction) print_instruction(&text, defect.instruction);
    FATAL("after %s, in B%u of %s: %s:%s", pass->name, defect.block->id, method_external_name(compilation->method).text,
          defect.problem, text_string(&text));
}

static bool is_enabled(const Compilation *compilation, const Pass *pass) {
    if (!(pass->flags >> compilation->level & 1)) return false;
    bool has_room = compilation->level != CODE_LEVEL_FULL || compilation->arena->size <= MAX_OPTIMIZED_SIZE;
    return (pass->flags & REQUIRED) || (has_room && !list_contains(options.disable_passes, pass->name));
}

static void run_pass(Compilation *compilation, const Pass *pass) {
    int64_t start = options.time_compiler ? os_thread_cpu_nanoseconds() : 0;
    pass->run(compilation);
    if (options.time_compiler) {
        __auto_type time = &pass_times[compilation->level][pass - passes];
        __atomic_add_fetch(&time->runs, 1, __ATOMIC_RELAXED);
        __atomic_add_fetch(&time->nanoseconds, os_thread_cpu_nanoseconds() - start, __ATOMIC_RELAXED);
        size_t most = LOAD_RELAXED(&most_memory), size = compilation->arena->size;
        while (size > most && !COMPARE_AND_SET(&most_memory, &most, size)) continue;
    }
    if (compilation->bailout || (pass->flags & ENDS_IR)) return;
    if (is_dumped(compilation, pass)) dump_graph(compilation, pass, stdout);
    if (options.verify_ir) check_graph(compilation, pass);
}

static void run_passes(Compilation *compilation) {
    Thread *thread = compilation->thread;
    graph_initialize(&compilation->graph, compilation->arena);
    for (const Pass *pass = passes; pass < passes + COUNT_OF(passes) && !compilation->bailout; pass++) {
        if (!is_enabled(compilation, pass)) continue;
        if (!(pass->flags & ASKS_VM) && thread_state(thread) == THREAD_RUNNING)
            thread_leave_running(thread, THREAD_IN_NATIVE);
        run_pass(compilation, pass);
    }
}

static void attempt(Compilation *compilation) {
    Thread *thread = compilation->thread;
    run_within_working_memory(compilation, run_passes);
    release_outlines(compilation);
    if (thread_state(thread) != THREAD_RUNNING) thread_enter_running(thread);
}

void compilation_reset(Compilation *compilation) {
    compilation_finish(compilation);
    if (compilation->decisions) compilation->decisions->made.count = 0;
    *compilation = (Compilation){.thread = compilation->thread,
                                 .method = compilation->method,
                                 .level = compilation->level,
                                 .osr_bci = compilation->osr_bci,
                                 .decisions = compilation->decisions,
                                 .arena = compilation->arena};
}

static void start_again_frugally(Compilation *compilation) {
    compilation_reset(compilation);
    arena_release(compilation->arena);
    compilation->is_frugal = true;
    attempt(compilation);
}

bool compile(Compilation *compilation) {
    attempt(compilation);
    if (compilation->bailout == BAILOUT_TOO_LARGE) start_again_frugally(compilation);
    compilation->image.link_count = compilation->link_count;
    if (!compilation->bailout) collect_dependencies(compilation);
    return !compilation->bailout;
}

void compilation_finish(Compilation *compilation) { release_known_objects(compilation); }

CodeLevel last_code_level(void) {
    enum { FULL_TIER = 4 };  // As -XX:TieredStopAtLevel numbers it.
    return options.tiered_stop_at_level < FULL_TIER ? CODE_LEVEL_QUICK : CODE_LEVEL_FULL;
}

#define AS_TEXT(name, text) text,
const char *bailout_text(Bailout bailout) { return (const char *const[]){BAILOUTS(AS_TEXT)}[bailout]; }

void print_compiler_times(void) {
    printf("%-7s %-20s %8s %10s %10s\n", "level", "pass", "runs", "total ms", "mean us");
    for (CodeLevel level = CODE_LEVEL_STARTER; level <= CODE_LEVEL_FULL; level++) {
        for (size_t index = 0; index < COUNT_OF(passes); index++) {
            double runs = (double)pass_times[level][index].runs, time = (double)pass_times[level][index].nanoseconds;
            if (runs > 0)
                printf("%-7s %-20s %8.0f %10.1f %10.1f\n", code_level_name(level), passes[index].name, runs, time / 1e6,
                       time / 1e3 / runs);
        }
    }
    printf("most working memory: %zu KB\n", most_memory / KB);
    fflush(stdout);
}
