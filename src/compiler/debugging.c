#include "compiler/debugging.h"

#include "base/pointer_map.h"
#include "classfile/flow.h"
#include "compiler/facts.h"
#include "compiler/invalidation.h"
#include "compiler/method_record.h"
#include "model/agents.h"
#include "thread/safepoint.h"

// ---- Holding compilations back ----

static struct {
    Mutex lock;
    Condition changed;
    uint32_t compilations, stoppers;
} gate;

// Waits until one count is zero, and then raises the other. The lock is never held across a safepoint.
static void enter_gate(Thread *thread, const uint32_t *awaited, uint32_t *raised) {
    mutex_lock(&gate.lock);
    bool must_wait = *awaited > 0;
    if (must_wait) thread_leave_running(thread, THREAD_BLOCKED);
    if (raised == &gate.stoppers) ++*raised;  // At once, so that a stream of compilations cannot starve it.
    while (*awaited > 0) condition_wait(&gate.changed, &gate.lock);
    if (raised != &gate.stoppers) ++*raised;
    mutex_unlock(&gate.lock);
    if (must_wait) thread_enter_running(thread);
}

static void leave_gate(uint32_t *count) {
    MUTEX_SCOPE(&gate.lock);
    if (--*count == 0) condition_broadcast(&gate.changed);
}

void compilation_begin(Thread *thread) { enter_gate(thread, &gate.stoppers, &gate.compilations); }
void compilation_end(void) { leave_gate(&gate.compilations); }

void stop_the_compilers(Thread *thread, void (*operation)(void *context), void *context) {
    enter_gate(thread, &gate.compilations, &gate.stoppers);
    stop_the_world(thread, operation, context);
    leave_gate(&gate.stoppers);
}

bool is_compilable(const Method *method, int32_t osr_bci) {
    if (method->is_debugged) return false;
    if (!method->is_changed || osr_bci == NOT_OSR) return true;
    if (osr_bci >= method->info->code_length) return false;
    Flow *flow = flow_analyze(method->holder->file, method->info);
    const FlowBlock *block = flow_block_at(flow, osr_bci);
    bool is_loop = block->start_bci == osr_bci && block->is_loop_header;
    flow_free(flow);
    return is_loop;
}

// ---- What code stands for ----

typedef struct {
    uint32_t code_id;  // The address of freed code is used again.
    uint32_t count;
    LowAddress methods[];
} Note;

static PointerMap notes;  // By Code. Guarded by compiler_lock.

// Whatever was inlined or replaced by an intrinsic is the answer to some question. So are the methods that are only
// called, which costs no more than a needless recompilation.
static uint32_t list_methods(const Compilation *compilation, LowAddress *methods) {
    uint32_t count = 0;
    for (const Fact *fact = compilation->facts; fact; fact = fact->next) {
        if (fact_sorts[fact->question.kind].member != SORT_METHOD || !fact->answer.member) continue;
        if (methods) methods[count] = low_address(fact->answer.member);
        count++;
    }
    return count;
}

void note_compiled_methods(const Compilation *compilation, const Code *code) {
    if (LIKELY(!agent_needs.sees_classes)) return;
    Note *note = checked_malloc(sizeof *note + list_methods(compilation, NULL) * sizeof *note->methods);
    note->code_id = code->id;
    note->count = list_methods(compilation, note->methods);
    MUTEX_SCOPE(&compiler_lock);
    free(pointer_map_put(&notes, code, note));
}

typedef struct {
    bool (*is_affected)(const Method *method, void *context);
    void *context;
} Test;

static bool stands_for_affected(const Code *code, void *context) {
    const Test *test = context;
    if (method_is_native(code->method)) return false;
    const Note *note = pointer_map_get(&notes, code);
    if (!note || note->code_id != code->id) return true;
    for (uint32_t index = 0; index < note->count; index++)
        if (test->is_affected(low_pointer(note->methods[index]), test->context)) return true;
    return test->is_affected(code->method, test->context);
}

void invalidate_methods(bool (*is_affected)(const Method *method, void *context), void *context) {
    agent_needs.forbids_saved_code = true;
    invalidate_code_where(stands_for_affected, &(Test){is_affected, context});
}

static bool is_any_method(UNUSED const Method *method, UNUSED void *context) { return true; }

void invalidate_all_code(void) { invalidate_methods(is_any_method, NULL); }
