// interpreter.c: calls from C, and the frames that deoptimization asks for.
#include "interpreter/interpreter.h"

#include "classfile/bytecode.h"
#include "interpreter/body.h"
#include "interpreter/calls.h"
#include "interpreter/instructions.h"
#include "runtime/exceptions.h"
#include "thread/frame_edits.h"

InterpreterHooks interpreter_hooks;

// The lowest address that the thread's frames use.
static Value *stack_top(const Thread *thread) {
    if (thread->saved_registers) return (Value *)thread->saved_registers;
    if (thread->compiled_top) return thread->compiled_top;
    return thread->top_frame ? frame_stack_pointer(thread->top_frame) : (Value *)thread->stack_base;
}

static EntryFrame *push_entry_frame(Thread *thread) {
    EntryFrame *entry = (EntryFrame *)stack_top(thread) - 1;
    *entry = (EntryFrame){
        .header.previous = thread->top_frame ? (uint32_t)((char *)thread->top_frame - (char *)entry) : 0,
        .compiled_top = thread->compiled_top,
        .saved_registers = thread->saved_registers,
        .native_stack_pointer = thread->native_stack_pointer,
    };
    thread->top_frame = &entry->header;
    thread->compiled_top = NULL;
    thread->saved_registers = NULL;
    return entry;
}

static void pop_entry_frame(Thread *thread, const EntryFrame *entry) {
    ASSERT(thread->top_frame == &entry->header);
    thread->top_frame = frame_previous(&entry->header);
    thread->compiled_top = entry->compiled_top;
    thread->saved_registers = entry->saved_registers;
    thread->native_stack_pointer = entry->native_stack_pointer;
}

bool interpreter_call(Thread *thread, Method *method, const Value *arguments, Value *result) {
    static const Cell return_to_c = FIRST_CELL(DO_RETURN_TO_C, 0);
    ASSERT(thread->state == THREAD_RUNNING && !has_pending_exception(thread));
    if (native_stack_is_exhausted(thread)) return throw_stack_overflow(thread);

    EntryFrame *entry = push_entry_frame(thread);
    BasicType linker_types[MAX_ARGUMENT_SLOTS + 1];
    for (const BasicType *type = argument_types(method, linker_types); *type; type++)
        push_operand(&entry->header, *type, *arguments++);
    Value value;
    bool has_returned = run_loop(thread, call_slowly(thread, method, &return_to_c), &value);
    pop_entry_frame(thread, entry);
    if (has_returned && result && method->return_type != TYPE_VOID) *result = value;
    return has_returned;
}

static const Cell *next_instruction(const Frame *frame) {
    const Cell *pc = low_pointer(frame->pc);
    return pc + bytecode_length(method_bytecode(frame_method(frame)), (int)frame_bci(frame));
}

static void fill_frame(Frame *frame, const FrameImage *image) {
    frame->pc = low_address(image->method->body->cells + image->bci);
    frame->lock_count = image->lock_count;
    frame->is_entering = image->is_lost;  // A method that has not begun has no handlers.
    frame->operand_count = image->is_lost ? 0 : (uint16_t)image->operand_count;
    uint32_t local_count = image->is_lost ? 0 : image->local_count;
    for (uint32_t index = 0; index < image->method->info->max_locals; index++)
        *(frame_locals(frame) - index) = index < local_count ? image->locals[index] : (Value){0};
    for (uint32_t index = 0; index < frame->operand_count; index++)
        *frame_operand(frame, index) = image->operands[index];
}

void interpreter_replace_frame(const PhysicalFrame *compiled, const FrameImage *images, size_t count,
                               Resumption resumption) {
    Thread *thread = compiled->thread;
    ASSERT(compiled->slots == thread->compiled_top + 1);
    compiled_frame_forget_invalidation(compiled);

    Frame *frame = push_frame_over_compiled(thread, images[0].method, compiled_frame_end(compiled) - 1);
    fill_frame(frame, &images[0]);
    for (const FrameImage *image = images + 1; image != images + count; image++) {
        frame = push_frame(thread, image->method, method_body(image->method), frame_stack_pointer(frame) - 1,
                           next_instruction(frame));
        fill_frame(frame, image);
    }
    if (has_pending_exception(thread))
        frame->operand_count = 0;
    else if (resumption == RESUME_AFTER_INSTRUCTION)
        frame->pc = low_address(next_instruction(frame));
}

const void *deoptimize_top_frame(Thread *thread) {
    PhysicalFrame frame = physical_frame_top(thread);
    const void *entry = interpreter_hooks.deoptimize(thread, &frame);
    CHECK(!thread->compiled_top);
    FrameEdits *edits = frame_edits_find(&frame);
    if (UNLIKELY(edits)) frame_edits_apply(thread, edits);
    return entry;
}
