#include "jdk/jvmti/heap_walk.h"

#include "heap/inspection.h"
#include "jdk/jvmti/tags.h"
#include "runtime/strings.h"

Sighting walk_sight(const HeapWalk *walk, Object *object) {
    const Class *class = class_of(object);
    jlong tag = tag_of(walk->environment, object);
    return (Sighting){object,
                      tag,
                      tag,
                      tag_of(walk->environment, class_mirror(class)),
                      (jlong)object_size(object),
                      class_is_array(class) ? array_length(object) : -1};
}

bool walk_wants(const HeapWalk *walk, const Sighting *sighting) {
    jint traits = (sighting->tag ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
                  (sighting->class_tag ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
    return !walk->is_aborted && !(traits & walk->filter) && (!walk->class || class_of(sighting->object) == walk->class);
}

bool walk_conclude(HeapWalk *walk, Sighting *sighting, jint control) {
    if (sighting->tag != sighting->former_tag) set_tag(walk->environment, sighting->object, sighting->tag);
    walk->is_aborted |= (control & JVMTI_VISIT_ABORT) != 0;
    return control & JVMTI_VISIT_OBJECTS;
}

jvmtiError walk_run(Thread *thread, HeapWalk *walk, void (*operation)(void *walk)) {
    bool has_run = heap_inspect(thread, operation, walk);
    pointer_map_free(&walk->first_field_numbers);
    return has_run ? JVMTI_ERROR_NONE : JVMTI_ERROR_INTERNAL;
}

// ---- Fields ----

// The fields of all its interfaces are numbered first, and then those of its classes from Object down.
static jint first_field_number(HeapWalk *walk, const Class *class) {
    intptr_t known = (intptr_t)pointer_map_get(&walk->first_field_numbers, class);
    if (known) return (jint)(known - 1);
    jint count = 0;
    FOR_EACH_SECONDARY_SUPER(class, super) {
        if (super != class && class_is_interface(super)) count += super->field_count;
    }
    pointer_map_put(&walk->first_field_numbers, class, (void *)(intptr_t)(count + 1));
    return count;
}

static void walk_fields_of(HeapWalk *walk, Object *holder, const Class *class, bool is_static, FieldVisitor visit) {
    jint end = first_field_number(walk, class);
    for (const Class *super = class; super; super = super->super) end += super->field_count;
    for (const Class *super = class; super; super = is_static ? NULL : super->super) {
        end -= super->field_count;
        for (int index = 0; index < super->field_count && !walk->is_aborted; index++)
            if (field_is_static(&super->fields[index]) == is_static)
                visit(walk, holder, &super->fields[index], end + index);
    }
}

void walk_fields(HeapWalk *walk, Object *object, FieldVisitor visit) {
    const Class *class = class_of(object);
    bool is_mirror = class->kind == KIND_MIRROR;
    if (is_mirror) class = mirror_class(object);
    if (class && class->file) walk_fields_of(walk, object, class, is_mirror, visit);
}

// ---- Primitives ----

static void report_primitive_field(HeapWalk *walk, Object *holder, const Field *field, jint number) {
    if (field->type == TYPE_REFERENCE) return;
    Sighting seen = walk_sight(walk, holder);
    if (!walk_wants(walk, &seen)) return;
    jvalue value = {.j = 0};
    memcpy(&value, (char *)holder + field->offset, basic_type_size(field->type));
    jvmtiHeapReferenceKind kind =
        field_is_static(field) ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD;
    jvmtiHeapReferenceInfo info = {.field.index = number};
    walk_conclude(walk, &seen,
                  walk->callbacks->primitive_field_callback(kind, &info, seen.class_tag, &seen.tag, value,
                                                            basic_type_letter(field->type), walk->user_data));
}

void walk_primitives(HeapWalk *walk, Object *object) {
    const jvmtiHeapCallbacks *callbacks = walk->callbacks;
    const Class *class = class_of(object);
    if (callbacks->primitive_field_callback) walk_fields(walk, object, report_primitive_field);
    bool reports_elements = callbacks->array_primitive_value_callback && class->kind == KIND_PRIMITIVE_ARRAY;
    bool reports_text = callbacks->string_primitive_value_callback && class == library.string && string_value(object);
    if (!reports_elements && !reports_text) return;
    Sighting seen = walk_sight(walk, object);
    if (!walk_wants(walk, &seen)) return;

    jint control;
    if (reports_elements) {
        control = callbacks->array_primitive_value_callback(seen.class_tag, seen.size, &seen.tag, seen.length,
                                                            basic_type_letter(class->element_type),
                                                            (char *)object + class->array_base, walk->user_data);
    } else {
        int32_t length = string_length(object);
        AUTO_FREE jchar *units = NEW_RESULTS(jchar, length);
        string_get_utf16(object, 0, length, units);
        control = callbacks->string_primitive_value_callback(seen.class_tag, seen.size, &seen.tag, units, length,
                                                             walk->user_data);
    }
    walk_conclude(walk, &seen, control);
}

// ---- Every object ----

static void visit_object(Object *object, void *context) {
    HeapWalk *walk = context;
    if (walk->is_aborted || (walk->class && class_of(object) != walk->class)) return;
    Sighting seen = walk_sight(walk, object);
    if (!walk_wants(walk, &seen)) return;
    jvmtiHeapIterationCallback callback = walk->callbacks->heap_iteration_callback;
    if (callback)
        walk_conclude(walk, &seen, callback(seen.class_tag, seen.size, &seen.tag, seen.length, walk->user_data));
    walk_primitives(walk, object);
}

static void visit_objects(void *walk) { heap_for_each_object(visit_object, walk); }

JVMTI_FUNCTION(IterateThroughHeap, LIVE, has->can_tag_objects, ANY(jint, filter), CLASS_FILTER(class),
               NEEDED(const jvmtiHeapCallbacks *, callbacks), ANY(const void *, user_data)) {
    return walk_run(thread, &(HeapWalk){environment, callbacks, (void *)user_data, filter, class, false, {0}},
                    visit_objects);
}

// ---- The same in JVMTI 1.0, whose class filter takes in subclasses ----

typedef struct {
    HeapWalk walk;
    const Class *super;
    jvmtiHeapObjectCallback callback;
} InstanceWalk;

static void visit_instance(Object *object, void *context) {
    InstanceWalk *instances = context;
    if (!is_instance(object, instances->super)) return;
    Sighting seen = walk_sight(&instances->walk, object);
    if (!walk_wants(&instances->walk, &seen)) return;
    jvmtiIterationControl control =
        instances->callback(seen.class_tag, seen.size, &seen.tag, instances->walk.user_data);
    walk_conclude(&instances->walk, &seen, control == JVMTI_ITERATION_ABORT ? JVMTI_VISIT_ABORT : 0);
}

static void visit_instances(void *walk) { heap_for_each_object(visit_instance, walk); }

JVMTI_FUNCTION(IterateOverInstancesOfClass, LIVE, has->can_tag_objects, CLASS(class),
               ANY(jvmtiHeapObjectFilter, wanted), NEEDED(jvmtiHeapObjectCallback, callback),
               ANY(const void *, user_data)) {
    jint filter = wanted == JVMTI_HEAP_OBJECT_TAGGED     ? JVMTI_HEAP_FILTER_UNTAGGED
                  : wanted == JVMTI_HEAP_OBJECT_UNTAGGED ? JVMTI_HEAP_FILTER_TAGGED
                                                         : 0;
    InstanceWalk instances = {
        {.environment = environment, .user_data = (void *)user_data, .filter = filter}, class, callback};
    return walk_run(thread, &instances.walk, visit_instances);
}

JVMTI_FUNCTION(IterateOverHeap, LIVE, has->can_tag_objects, ANY(jvmtiHeapObjectFilter, wanted),
               NEEDED(jvmtiHeapObjectCallback, callback), ANY(const void *, user_data)) {
    return IterateOverInstancesOfClass(environment, thread, library.object, wanted, callback, user_data);
}
