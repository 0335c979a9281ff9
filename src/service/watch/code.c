// code.c: the compiled methods, and what the compiler makes of one.
//
// The VM keeps no log of the compiler's decisions, since every program would pay for it. Instead the method is compiled
// once more, from the profiles as they are now, and the result is thrown away.
#include "base/pointer_map.h"
#include "compiler/code_log.h"
#include "compiler/debugging.h"
#include "compiler/decisions.h"
#include "compiler/installation.h"
#include "compiler/recall.h"
#include "service/watch/places.h"
#include "service/watch/views.h"
#include "thread/handle.h"

enum { SHOWN_CODE = 200 };

static void add_code(Text *json, const Code *code) {
    static const char states[][9] = {
        [CODE_IN_USE] = "in use", [CODE_REPLACED] = "replaced", [CODE_INVALID] = "invalid"};
    json_begin(json, NULL, '{');
    json_add_integer(json, "id", code->id);
    add_place(json, "place", code->method, code->osr_bci);
    json_add_string(json, "level", code_level_name(code->level));
    json_add_string(json, "state", states[code->state]);
    json_add_flag(json, "restored", code->is_restored);
    json_add_integer(json, "size", code->size);
    json_add_integer(json, "frameSize", code->frame_size);
    json_end(json, '}');
}

typedef VECTOR(const Code *) CodeList;

static void list_code(Code *code, void *list) { VECTOR_PUSH((CodeList *)list, code); }

// The list is valid until the next safepoint.
static CodeList all_code(void) {
    CodeList list = {0};
    MUTEX_SCOPE(&compiler_lock);
    visit_installed_code(list_code, &list);
    return list;
}

// The program's own first, and then the hottest.
static int by_interest(const void *left, const void *right) {
    const Code *first = *(Code *const *)left, *second = *(Code *const *)right;
    int order = is_own_class(second->method->holder) - is_own_class(first->method->holder);
    return order                           ? order
           : first->level != second->level ? second->level - first->level
           : first->id < second->id        ? -1
                                           : 1;
}

bool view_code(Session *session, const char *argument) {
    Text *json = session->output;
    CodeList list = all_code();
    uint32_t count = 0, by_level[CODE_LEVEL_COUNT] = {0};
    TEXT_SCOPE(name);
    VECTOR_FOR_EACH(&list, each) {
        const Code *code = *each;
        if (code->state != CODE_IN_USE || code->level == CODE_LEVEL_NONE) continue;
        by_level[code->level]++;
        text_truncate(&name, 0);
        if (*argument) text_printf(&name, "%s.%s", external_name(code->method->holder).text, method_name(code->method));
        if (matches_search(text_string(&name), argument)) list.items[count++] = code;
    }
    if (count) qsort(list.items, count, sizeof *list.items, by_interest);
    for (CodeLevel level = CODE_LEVEL_STARTER; level <= CODE_LEVEL_FULL; level++)
        json_add_integer(json, code_level_name(level), by_level[level]);
    json_add_integer(json, "invalidated", (int64_t)code_statistics().invalidated);
    json_add_integer(json, "count", count);
    json_begin(json, "code", '[');
    for (uint32_t index = 0; index < MINIMUM(count, SHOWN_CODE); index++) add_code(json, list.items[index]);
    json_end(json, ']');
    VECTOR_FREE(&list);
    return true;
}

// Returns whether the method has full code, and where that is entered: at its start, if any is.
static bool add_versions(Text *json, const Method *method, int32_t *osr_bci) {
    bool has_full_code = false;
    CodeList list = all_code();
    json_begin(json, "versions", '[');
    VECTOR_FOR_EACH(&list, each) {
        const Code *code = *each;
        if (code->method != method) continue;
        add_code(json, code);
        if (code->level != CODE_LEVEL_FULL) continue;
        if (!has_full_code || *osr_bci != NOT_OSR) *osr_bci = code->osr_bci;
        has_full_code = true;
    }
    json_end(json, ']');
    VECTOR_FREE(&list);
    return has_full_code;
}

static void add_traps(Text *json, Compilation *compilation, Method *method) {
    const MethodProfile *profile = method_is_native(method) ? NULL : recall_profile(compilation, method);
    for (const Trap *trap = profile ? profile->traps : NULL; trap; trap = trap->next) {
        json_begin(json, NULL, '{');
        add_place(json, "place", method, trap->bci);
        json_add_string(json, "reason", trap_reason_text(trap->reason));
        json_end(json, '}');
    }
}

// A bet is recorded in the method where it was lost, which may be one that is inlined.
static void add_all_traps(Text *json, Compilation *compilation) {
    PointerMap methods = {0};
    pointer_map_put(&methods, compilation->method, compilation->method);
    json_begin(json, "traps", '[');
    add_traps(json, compilation, compilation->method);
    VECTOR_FOR_EACH(&compilation->decisions->made, decision) {
        Method *callee = (Method *)decision->callee;
        if (decision->kind == DECISION_INLINED && !pointer_map_put(&methods, callee, callee))
            add_traps(json, compilation, callee);
    }
    json_end(json, ']');
    pointer_map_free(&methods);
}

static void add_decision(Text *json, const CompilerDecision *decision) {
    static const char verdicts[][12] = {
        [DECISION_INLINED] = "inlined",   [DECISION_CALLED] = "called",     [DECISION_ELIMINATED] = "eliminated",
        [DECISION_DEFERRED] = "deferred", [DECISION_IN_FRAME] = "in frame", [DECISION_ALLOCATED] = "allocated"};
    json_begin(json, NULL, '{');
    json_add_string(json, "verdict", verdicts[decision->kind]);
    json_add_string(json, "reason", decision->reason);
    add_place(json, "place", decision->method, (int32_t)decision->bci);
    json_add_integer(json, "depth", decision->depth);
    if (decision->callee) add_place(json, "callee", decision->callee, NO_INSTRUCTION);
    if (decision->class) json_add_string(json, "class", source_name(decision->class).text);
    if (decision->escape_method) add_place(json, "escape", decision->escape_method, (int32_t)decision->escape_bci);
    json_end(json, '}');
}

bool view_method(Session *session, const char *argument) {
    Thread *thread = session->thread;
    HANDLE_SCOPE(thread);
    Text *json = session->output;
    Found found = find_by_address(session, argument);
    if (!found.method) return found.class && session_fail(session, "That is no method.");

    ARENA_SCOPE(arena);
    Decisions decisions = {0};
    Compilation compilation = {.thread = thread,
                               .method = found.method,
                               .level = CODE_LEVEL_FULL,
                               .osr_bci = NOT_OSR,
                               .decisions = &decisions,
                               .arena = &arena};
    compilation_begin(thread);
    add_place(json, "place", found.method, NO_INSTRUCTION);
    if (add_versions(json, found.method, &compilation.osr_bci) && is_compilable(found.method, compilation.osr_bci) &&
        compile(&compilation)) {
        json_begin(json, "decisions", '[');
        VECTOR_FOR_EACH(&decisions.made, decision) add_decision(json, decision);
        json_end(json, ']');
    }
    add_all_traps(json, &compilation);
    compilation_finish(&compilation);
    compilation_end();
    VECTOR_FREE(&decisions.made);
    return true;
}
