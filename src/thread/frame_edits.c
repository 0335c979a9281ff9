#include "thread/frame_edits.h"

RootSet frame_edit_roots;

FrameEdits *frame_edits_find(const PhysicalFrame *frame) {
    FrameEdits *edits = frame->thread->frame_edits;
    while (edits && edits->slots != frame->slots) edits = edits->next;
    return edits;
}

FrameEdits *frame_edits_of(const PhysicalFrame *frame) {
    FrameEdits *edits = frame_edits_find(frame);
    if (edits) return edits;
    compiled_frame_invalidate(frame);
    edits = checked_malloc(sizeof *edits);
    *edits = (FrameEdits){.next = frame->thread->frame_edits, .slots = frame->slots};
    return frame->thread->frame_edits = edits;
}

void frame_edits_apply(Thread *thread, FrameEdits *edits) {
    VECTOR_FOR_EACH(&edits->locals, edit) {
        Frame *frame = thread->top_frame;
        for (uint32_t depth = edit->depth; depth > 0; depth--) frame = frame_previous(frame);
        *(frame_locals(frame) - edit->slot) = edit->root ? (Value){.ref = *edit->root} : edit->value;
        if (edit->root) root_release(edit->root);
    }
    VECTOR_FOR_EACH(&edits->objects, root) root_release(*root);

    FrameEdits **link = &thread->frame_edits;
    while (*link != edits) link = &(*link)->next;
    *link = edits->next;
    VECTOR_FREE(&edits->objects);
    VECTOR_FREE(&edits->locals);
    free(edits);
}
