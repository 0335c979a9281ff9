#include "service/trace/narration.h"

#include "classfile/bytecode.h"
#include "classfile/disassembly.h"
#include "interpreter/body.h"
#include "interpreter/observer.h"
#include "runtime/calls.h"
#include "service/trace/frames.h"
#include "service/trace/objects.h"
#include "service/trace/recorder.h"
#include "service/trace/scene.h"

// A search that passes more of the program's frames than this is not shown further.
enum { MAX_SEARCH_STEPS = 12 };

static void append_name(Text *note, const Method *method) {
    append_short_class(note, method->holder->name);
    text_printf(note, ".%s", method_name(method));
}

static bool is_program_frame(const JavaFrame *frame) {
    return frame->method && is_program_class(frame->method->holder);
}

// ---- Calls and returns ----

// The VM also calls the library while it resolves an instruction, which is no step of the program's.
static bool is_called_by_program(JavaFrame frame) {
    const char *name = method_name(frame.method);
    java_frame_next(&frame);
    if (!is_program_frame(&frame) || frame.bci == NATIVE_BCI) return false;
    const uint8_t *code = method_bytecode(frame.method);
    return opcode_has(code[frame.bci], OPCODE_INVOKES) && code[frame.bci] != OP_INVOKEDYNAMIC &&
           !strcmp(name, constant_member_name(frame.method->holder->file, bytecode_constant_index(code, frame.bci)));
}

static bool is_initializer(const Method *method) { return !strcmp(method_name(method), "<clinit>"); }

static void explain_entry(Thread *thread, Text *note, UNUSED void *context) {
    const Method *method = java_frame_top(thread).method;
    if (is_initializer(method)) {
        append_short_class(note, method->holder->name);
        text_append(note, " is used for the first time, so the VM runs its static initializer.");
        return;
    }
    append_name(note, method);
    if (method_is_native(method))
        text_append(note, " is native: its frame has no program counter, and its code runs on the native stack.");
    else if (!is_program_class(method->holder))
        text_append(note, " is the library's, and its instructions are not shown.");
    else
        text_printf(note, " gets a new frame%s.",
                    method->argument_slots ? ", whose first local variables are the arguments" : "");
}

void narrate_entry(Thread *thread) {
    JavaFrame frame = java_frame_top(thread);
    if (method_is_hidden(frame.method) || !(is_program_frame(&frame) || is_called_by_program(frame))) return;
    const char *kind = is_initializer(frame.method) ? "initialize" : method_is_native(frame.method) ? "native" : "call";
    record_step(thread, (TraceStep){.kind = kind, .explain = explain_entry});
}

typedef struct {
    Value primitive;
    Handle object;
} Result;

static void explain_return(Thread *thread, Text *note, void *context) {
    const Result *result = context;
    JavaFrame frame = top_shown_frame(thread);
    BasicType type = frame.method->return_type;
    append_name(note, frame.method);
    text_append(note, type == TYPE_VOID ? " returns" : " returns ");
    if (type != TYPE_VOID)
        append_value(note, type, type == TYPE_REFERENCE ? handle_value(result->object) : result->primitive);
    next_shown_frame(&frame);
    if (frame.method) text_append(note, " to ");
    if (frame.method) append_name(note, frame.method);
    text_append(note, ", and its frame is popped.");
}

void narrate_exit(Thread *thread, bool by_exception, Value value) {
    JavaFrame frame = java_frame_top(thread);
    if (by_exception || !is_program_frame(&frame) || method_is_hidden(frame.method)) return;
    HANDLE_SCOPE(thread);
    Result result = {value, handle_new(thread, frame.method->return_type == TYPE_REFERENCE ? value.ref : NULL)};
    record_step(thread, (TraceStep){.kind = "return", .explain = explain_return, .context = &result});
}

// ---- Exceptions ----

typedef struct {
    Handle exception;
    JavaFrame frame;
    const ExceptionHandler *handler;
} Search;

static void explain_throw(Thread *thread, Text *note, void *context) {
    append_value(note, TYPE_REFERENCE, handle_value(((const Search *)context)->exception));
    text_append(note, " is thrown in ");
    append_name(note, top_shown_frame(thread).method);
    text_append(note, ".");
}

static void explain_search(UNUSED Thread *thread, Text *note, void *context) {
    const Search *search = context;
    text_append(note, "The exception table of ");
    append_name(note, search->frame.method);
    text_printf(note, " has %s entry for pc %d and ", search->handler ? "an" : "no", search->frame.bci);
    append_value(note, TYPE_REFERENCE, handle_value(search->exception));
    if (search->handler)
        text_printf(note, ": the operand stack is cleared, and it goes on at pc %d.", search->handler->handler_bci);
    else
        text_append(note, ", so the frame is popped.");
}

void narrate_throw(Thread *thread, Object *exception, UNUSED Method *catcher, UNUSED int32_t handler_bci) {
    HANDLE_SCOPE(thread);
    Search search = {.exception = handle_new(thread, exception), .frame = top_shown_frame(thread)};
    for (uint32_t skipped = 0, shown = 0; search.frame.method && shown < MAX_SEARCH_STEPS;
         next_shown_frame(&search.frame), skipped++) {
        // A native method hands the exception to C, which throws it anew if it lets it pass.
        if (search.frame.bci == NATIVE_BCI && skipped) return;
        search.handler = frame_handler_for(thread, &search.frame, search.exception);
        if (is_program_frame(&search.frame) && search.frame.bci != NATIVE_BCI) {
            const Method *method = search.frame.method;
            int handler = search.handler
                              ? (int)(search.handler - method_info_handlers(method->holder->file, method->info)) + 1
                              : 0;
            if (!shown++)
                record_step(thread, (TraceStep){.kind = "throw", .explain = explain_throw, .context = &search});
            record_step(thread, (TraceStep){"search", explain_search, &search, skipped, handler});
        }
        if (search.handler) return;
    }
}
