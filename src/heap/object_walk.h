// object_walk.h: where an object's references lie.
//
// A caller passes a constant width and an inline visitor, so that each use compiles to a loop of its own.
#pragma once

#include "heap/access.h"
#include "model/library.h"

// Receives adjacent slots, [start, end).
typedef void (*RunVisitor)(bool narrow, char *start, char *end, void *context);

static ALWAYS_INLINE void visit_run(bool narrow, Object *object, size_t offset, size_t count, RunVisitor visit,
                                    void *context) {
    char *start = (char *)object + offset;
    visit(narrow, start, start + count * slot_size(narrow), context);
}

static ALWAYS_INLINE char *referent_slot(Object *reference) {
    return (char *)reference + OFFSET_OF(reference, referent);
}

// Most objects are plain, and a hot loop that tests for that first needs no other test of their kind.
static ALWAYS_INLINE bool class_is_plain(const Class *class) { return LIKELY(class->plain_slots >> 31); }

typedef void (*SlotVisitor)(bool narrow, char *slot, void *context);

// Last to first.
static ALWAYS_INLINE void object_visit_plain(bool narrow, Object *object, const Class *class, SlotVisitor visit,
                                             void *context) {
    for (uint32_t rest = class->plain_slots & INT32_MAX; rest; rest &= rest - 1)
        visit(narrow, (char *)object + (31 - (size_t)__builtin_ctz(rest)) * slot_size(narrow), context);
}

// Visits every slot but a Reference's referent.
static ALWAYS_INLINE void object_visit_strong(bool narrow, Object *object, const Class *class, RunVisitor visit,
                                              void *context) {
    if (class->kind == KIND_OBJECT_ARRAY) {
        visit_run(narrow, object, reference_element_offset_as(narrow, 0), (size_t)array_length(object), visit, context);
        return;
    }
    for (const ReferenceRun *run = class->reference_runs, *end = run + class->reference_run_count; run != end; run++)
        visit_run(narrow, object, run->offset, run->count, visit, context);

    if (UNLIKELY(class->kind == KIND_REFERENCE)) {
        visit_run(narrow, object, OFFSET_OF(reference, discovered), 1, visit, context);
    } else if (UNLIKELY(class->kind == KIND_MIRROR)) {
        uint32_t count = PRIMITIVE_FIELD(uint32_t, object, OFFSET_OF(class, static_reference_count));
        visit_run(narrow, object, mirror_statics_offset(), count, visit, context);
    }
}

static ALWAYS_INLINE void object_visit_all(bool narrow, Object *object, const Class *class, RunVisitor visit,
                                           void *context) {
    object_visit_strong(narrow, object, class, visit, context);
    if (UNLIKELY(class->kind == KIND_REFERENCE))
        visit_run(narrow, object, OFFSET_OF(reference, referent), 1, visit, context);
}

static inline bool instances_hold_references(const Class *class) {
    return class->kind == KIND_INSTANCE ? class->reference_run_count : class->kind != KIND_PRIMITIVE_ARRAY;
}
