// window_walk.h: visits the slots of an object that lie in a window of the heap, such as a card.
#pragma once

#include "heap/object_walk.h"

typedef struct Window {
    char *start, *end;
    void (*visit)(char *slot, Object *target, void *context);  // Best a constant, so that it is inlined.
    void *context;
} Window;

static ALWAYS_INLINE void window_visit_run(bool narrow, char *start, char *end, void *context) {
    const Window *window = context;
    for (char *slot = MAXIMUM(start, window->start); slot < MINIMUM(end, window->end); slot += slot_size(narrow))
        window->visit(slot, slot_load(narrow, slot), window->context);
}

// A Reference's referent is among them.
static ALWAYS_INLINE void window_visit(Window window, Object *object, const Class *class) {
    if (references_are_narrow())
        object_visit_all(true, object, class, window_visit_run, &window);
    else
        object_visit_all(false, object, class, window_visit_run, &window);
}
