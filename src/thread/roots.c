// roots.c: finds the references that a stopped thread holds.
#include "thread/frame_iterator.h"
#include "thread/frame_map.h"
#include "thread/handle.h"

typedef struct Visitor {
    RootVisitor visit;
    void *context;
} Visitor;

static void visit_slot(Visitor visitor, Object **slot) {
    if (*slot) visitor.visit(slot, visitor.context);
}

// An instruction in progress has only consumed operands, so the map before it, cut to the current depth, is right.
static void visit_mapped_frame(Visitor visitor, const Frame *frame) {
    const uint64_t *references = frame_map(frame)->references;
    uint32_t local_count = frame_local_count(frame);
    Value *locals = frame_locals(frame);
    for (uint32_t index = 0; index < local_count; index++)
        if (slot_set_has(references, (int)index)) visit_slot(visitor, &(locals - index)->ref);
    for (uint32_t index = 0; index < frame->operand_count; index++)
        if (slot_set_has(references, (int)(local_count + index)))
            visit_slot(visitor, &frame_operand(frame, index)->ref);
}

static void visit_compiled_frame(Visitor visitor, const PhysicalFrame *frame) {
    Site site = compiled_frame_site(frame);
    for (int slot = site_next_reference(&site, 0); slot >= 0; slot = site_next_reference(&site, slot + 1))
        visit_slot(visitor, &frame->slots[slot].ref);
    ASSERT(frame->registers || !site.reference_registers);
    for (uint32_t registers = site.reference_registers; registers; registers &= registers - 1)
        visit_slot(visitor, &frame->registers->general[__builtin_ctz(registers)].ref);
}

void thread_visit_roots(Thread *thread, RootVisitor visit, void *context) {
    Visitor visitor = {visit, context};
    visit_slot(visitor, &thread->java_thread);
    visit_slot(visitor, &thread->pending_exception);
    visit_slot(visitor, &thread->async_exception);
    visit_slot(visitor, &thread->blocked_on);
    visit_slot(visitor, &thread->waiting_on);
    for (Object **entry = thread->locks.base; entry != thread->locks.top; entry++) visit_slot(visitor, entry);
    handles_visit(thread, visit, context);

    // An entry frame's operands belong to its callee before any safepoint.
    for (PhysicalFrame frame = physical_frame_top(thread); frame.header; physical_frame_next(&frame)) {
        if (frame.kind == FRAME_COMPILED)
            visit_compiled_frame(visitor, &frame);
        else if (frame.kind != FRAME_ENTRY)
            visit_mapped_frame(visitor, frame.header);
    }
}

void thread_visit_loaders(Thread *thread, void (*visit)(Loader *loader)) {
    for (PhysicalFrame frame = physical_frame_top(thread); frame.header; physical_frame_next(&frame)) {
        if (frame.kind == FRAME_COMPILED)
            for (uint32_t index = 0; index < frame.code->loader_count; index++)
                visit(low_pointer(code_loaders(frame.code)[index]));
        else if (frame.kind != FRAME_ENTRY)
            visit(frame_method(frame.header)->holder->loader);
    }
}
