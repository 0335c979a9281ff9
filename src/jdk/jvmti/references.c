// references.c: FollowReferences, which reports each reference on the way from the roots or from one object.
#include "heap/roots.h"
#include "jdk/jvmti/heap_walk.h"
#include "jdk/jvmti/tags.h"
#include "runtime/java_thread.h"
#include "runtime/mirror.h"
#include "runtime/resolve.h"

typedef struct {
    HeapWalk walk;
    jobject start;  // NULL for the roots.
    PointerMap visited;
    VECTOR(Object *) pending;
} Traversal;

static void follow(Traversal *traversal, Object *object) {
    if (!pointer_map_put(&traversal->visited, object, object)) VECTOR_PUSH(&traversal->pending, object);
}

// An object that the filters hide is followed all the same. `referrer` is NULL for a root.
static void report(Traversal *traversal, jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                   Object *referrer, Object *object) {
    HeapWalk *walk = &traversal->walk;
    if (!object || walk->is_aborted) return;
    jvmtiHeapReferenceCallback callback = walk->callbacks->heap_reference_callback;
    Sighting seen = walk_sight(walk, object), from = {0};
    if (!callback || !walk_wants(walk, &seen)) {
        follow(traversal, object);
        return;
    }
    if (referrer) from = walk_sight(walk, referrer);
    jlong *referrer_tag = !referrer ? NULL : referrer == object ? &seen.tag : &from.tag;
    jint control = callback(kind, info, seen.class_tag, from.class_tag, seen.size, &seen.tag, referrer_tag, seen.length,
                            walk->user_data);
    walk_conclude(walk, &from, 0);
    if (walk_conclude(walk, &seen, control)) follow(traversal, object);
}

// ---- Roots ----

static void report_frame_slot(Traversal *traversal, Slot slot, jvmtiHeapReferenceInfo *info, jint number) {
    info->stack_local.slot = number;
    if (slot.kind == SLOT_REFERENCE) report(traversal, JVMTI_HEAP_REFERENCE_STACK_LOCAL, info, NULL, slot.value.ref);
}

static void report_thread(Traversal *traversal, Thread *thread) {
    report(traversal, JVMTI_HEAP_REFERENCE_THREAD, NULL, NULL, thread->java_thread);
    jvmtiHeapReferenceInfo info = {
        .stack_local = {.thread_tag = tag_of(traversal->walk.environment, thread->java_thread),
                        .thread_id = java_thread_id(thread->java_thread)}};
    for (JavaFrame frame = java_frame_top(thread); frame.method; java_frame_next(&frame), info.stack_local.depth++) {
        info.stack_local.method = method_id(frame.method);
        info.stack_local.location = frame.bci;
        uint32_t local_count = java_frame_local_count(&frame);
        for (uint32_t index = 0; index < local_count; index++)
            report_frame_slot(traversal, java_frame_local(&frame, index), &info, (jint)index);
        for (uint32_t index = 0; index < java_frame_operand_count(&frame); index++)
            report_frame_slot(traversal, java_frame_operand(&frame, index), &info, (jint)(local_count + index));
    }
}

// Whatever else the collector starts from, such as JNI's references.
static void report_other_root(Object **slot, void *context) {
    Traversal *traversal = context;
    if (!pointer_map_get(&traversal->visited, *slot)) report(traversal, JVMTI_HEAP_REFERENCE_OTHER, NULL, NULL, *slot);
}

static void report_roots(Traversal *traversal) {
    for (const Class *class = boot_loader->classes; class; class = class->next_in_loader)
        report(traversal, JVMTI_HEAP_REFERENCE_SYSTEM_CLASS, NULL, NULL, class_mirror(class));
    FOR_EACH_THREAD(thread) {
        if (java_thread_is_visible(thread)) report_thread(traversal, thread);
    }
    roots_visit(ROOTS_STRONG, ROOTS_ALL, report_other_root, traversal);
}

// ---- Objects ----

static void report_field(HeapWalk *walk, Object *holder, const Field *field, jint number) {
    if (field->type != TYPE_REFERENCE) return;
    report((Traversal *)walk, field_is_static(field) ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD,
           &(jvmtiHeapReferenceInfo){.field.index = number}, holder, load_reference(holder, field->offset));
}

static void report_constants(Traversal *traversal, const Class *class) {
    for (uint16_t index = 1; index < class->file->constant_count; index++) {
        void *entry = resolved_entry(class, index);
        ConstantTag tag = constant_tag(class->file, index);
        if (!entry || (tag != CONSTANT_CLASS && tag != CONSTANT_STRING)) continue;
        report(traversal, JVMTI_HEAP_REFERENCE_CONSTANT_POOL, &(jvmtiHeapReferenceInfo){.constant_pool.index = index},
               class_mirror(class), tag == CONSTANT_CLASS ? class_mirror(entry) : *(Object **)entry);
    }
}

static void report_class(Traversal *traversal, const Class *class) {
    Object *mirror = class_mirror(class);
    if (class->super && class->super != library.object)
        report(traversal, JVMTI_HEAP_REFERENCE_SUPERCLASS, NULL, mirror, class_mirror(class->super));
    report(traversal, JVMTI_HEAP_REFERENCE_CLASS_LOADER, NULL, mirror, loader_object(class->loader));
    report(traversal, JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, NULL, mirror, class_protection_domain(class));
    report(traversal, JVMTI_HEAP_REFERENCE_SIGNERS, NULL, mirror, load_reference(mirror, OFFSET_OF(class, signers)));
    for (int index = 0; index < class->interface_count; index++)
        report(traversal, JVMTI_HEAP_REFERENCE_INTERFACE, NULL, mirror, class_mirror(class->interfaces[index]));
    report_constants(traversal, class);
}

static void report_object(Traversal *traversal, Object *object) {
    const Class *class = class_of(object);
    if (class->kind != KIND_MIRROR)
        report(traversal, JVMTI_HEAP_REFERENCE_CLASS, NULL, object, class_mirror(class));
    else if (mirror_class(object) && mirror_class(object)->file)
        report_class(traversal, mirror_class(object));
    for (int32_t index = 0; class->kind == KIND_OBJECT_ARRAY && index < array_length(object); index++)
        report(traversal, JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, &(jvmtiHeapReferenceInfo){.array.index = index}, object,
               array_load_reference(object, index));
    walk_fields(&traversal->walk, object, report_field);
    walk_primitives(&traversal->walk, object);
}

static void traverse(void *context) {
    Traversal *traversal = context;
    if (traversal->start)
        follow(traversal, object_of(traversal->start));
    else
        report_roots(traversal);
    while (traversal->pending.count > 0 && !traversal->walk.is_aborted)
        report_object(traversal, VECTOR_POP(&traversal->pending));
}

JVMTI_FUNCTION(FollowReferences, LIVE, has->can_tag_objects, ANY(jint, filter), CLASS_FILTER(class),
               ANY(jobject, start), NEEDED(const jvmtiHeapCallbacks *, callbacks), ANY(const void *, user_data)) {
    if (start && !object_of(start)) return JVMTI_ERROR_INVALID_OBJECT;
    HANDLE_SCOPE(thread);
    Traversal traversal = {.walk = {environment, callbacks, (void *)user_data, filter, class, false, {0}},
                           .start = local_reference(thread, object_of(start))};
    jvmtiError error = walk_run(thread, &traversal.walk, traverse);
    pointer_map_free(&traversal.visited);
    VECTOR_FREE(&traversal.pending);
    return error;
}
