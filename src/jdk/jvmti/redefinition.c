// redefinition.c: RedefineClasses and RetransformClasses.
//
// Each class gets a draft version, which is parsed, compared and verified while the program runs. Then, with the world
// and the compilers stopped, all the classes adopt their drafts at once, and the frames of their methods move to the
// obsolete versions, in which they run to their ends.
#include "base/pointer_map.h"
#include "classfile/comparison.h"
#include "compiler/debugging.h"
#include "interpreter/quicken.h"
#include "interpreter/traps.h"
#include "jdk/jvmti/breakpoints.h"
#include "jdk/jvmti/transformation.h"
#include "model/shared_texts.h"
#include "runtime/class_files.h"
#include "runtime/linking.h"
#include "runtime/unloading.h"
#include "runtime/verifier/verifier.h"

typedef struct {
    Class *class;
    Class *draft;  // NULL if the class stays as it is, as most do when an agent retransforms all.
    Transformation transformation;
} Redefinition;

typedef struct {
    VECTOR(Redefinition) all;
    PointerMap drafts;  // By Class.
} Redefinitions;

// ---- Drafting ----

static jvmtiError error_of_exception(Thread *thread) {
    static const struct {
        ExceptionKind exception;
        jvmtiError error;
    } errors[] = {{UNSUPPORTED_CLASS_VERSION_ERROR, JVMTI_ERROR_UNSUPPORTED_VERSION},
                  {CLASS_FORMAT_ERROR, JVMTI_ERROR_INVALID_CLASS_FORMAT},
                  {OUT_OF_MEMORY_ERROR, JVMTI_ERROR_OUT_OF_MEMORY}};
    Object *exception = take_pending_exception(thread);
    for (size_t index = 0; index < COUNT_OF(errors); index++)
        if (exception_is(exception, errors[index].exception)) return errors[index].error;
    return JVMTI_ERROR_FAILS_VERIFICATION;
}

static const jvmtiError errors_of_differences[] = {
    [DIFFERS_IN_NAME] = JVMTI_ERROR_NAMES_DONT_MATCH,
    [DIFFERS_IN_SUPERTYPES] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED,
    [DIFFERS_IN_MODIFIERS] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED,
    [DIFFERS_IN_RELATIONS] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED,
    [DIFFERS_IN_FIELDS] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED,
    [DIFFERS_BY_ADDED_METHOD] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED,
    [DIFFERS_BY_REMOVED_METHOD] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED,
    [DIFFERS_IN_METHOD_MODIFIERS] = JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED,
};

static jvmtiError make_draft(Thread *thread, Redefinition *redefinition) {
    Class *class = redefinition->class;
    if (!link_class(thread, class)) return error_of_exception(thread);
    if (!transform_loaded_class(thread, class, &redefinition->transformation)) return JVMTI_ERROR_NONE;
    ClassDefinition definition = {.loader = class->loader,
                                  .bytes = (const uint8_t *)text_string(&redefinition->transformation.bytes),
                                  .length = redefinition->transformation.bytes.length};
    if (!parse_class_file(thread, &definition)) return error_of_exception(thread);

    AUTO_FREE ClassFile *file = definition.file;
    if (file->content_hash == class->file->content_hash) return JVMTI_ERROR_NONE;
    ShapeDifference difference = match_class_shape(class->file, file);
    if (difference) return errors_of_differences[difference];
    if (!make_room_in_metaspace(thread, 2 * (size_t)file->size)) return error_of_exception(thread);
    redefinition->draft = class_draft_version(class, class_file_install(file, class->loader));
    return !class->needs_verification || verify_class(thread, redefinition->draft) ? JVMTI_ERROR_NONE
                                                                                   : error_of_exception(thread);
}

// ---- Adopting, with the world stopped ----

// NULL unless the method's frames must move.
static Method *obsolete_version(const Redefinitions *redefinitions, const Method *method) {
    const Class *draft =
        method->linker || method_is_native(method) ? NULL : pointer_map_get(&redefinitions->drafts, method->holder);
    return draft ? method_in_version(method, draft) : NULL;
}

static bool is_redefined(const Method *method, void *redefinitions) { return obsolete_version(redefinitions, method); }

static Method *moved_method(Method *method, void *redefinitions) {
    Method *obsolete = obsolete_version(redefinitions, method);
    return obsolete ? obsolete : method;
}

// Compiled frames that show one of the methods have been invalidated, so only deoptimization will read their scopes.
static void move_frames(Redefinitions *redefinitions) {
    FOR_EACH_THREAD(thread) {
        for (PhysicalFrame frame = physical_frame_top(thread); frame.header; physical_frame_next(&frame)) {
            if (frame.kind == FRAME_INTERPRETED)
                frame.header->method = low_address(moved_method(frame_method(frame.header), redefinitions));
            else if (frame.kind == FRAME_COMPILED && frame.code->state == CODE_INVALID)
                code_replace_methods(frame.code, compiled_frame_site(&frame).scope, moved_method, redefinitions);
        }
    }
}

// The library drops what reflection has cached of a class when this count changes. It caches inherited members too.
static void count_redefinition(const Class *class, uint32_t offset) {
    PRIMITIVE_FIELD(int32_t, class_mirror(class), offset)++;
    for (const Class *subclass = class->first_subclass; subclass; subclass = subclass->next_sibling)
        count_redefinition(subclass, offset);
}

// Returns whether a method has changed whose callers may do its work themselves.
static bool mark_changes(const Class *class, Class *draft) {
    bool changes_bypassed = false;
    for (int index = 0; index < class->method_count; index++) {
        const Method *method = &class->methods[index];
        draft->methods[index].is_changed =
            !is_same_code(class->file, method->info, draft->file, draft->methods[index].info);
        changes_bypassed |= draft->methods[index].is_changed && interpreter_bypasses(method);
    }
    return changes_bypassed;
}

static void adopt_drafts(void *context) {
    Redefinitions *redefinitions = context;
    uint32_t count_offset = class_declared_field(library.class, "classRedefinedCount", "I")->offset;
    bool changes_bypassed = false;
    if (redefinitions->drafts.count > 0) invalidate_methods(is_redefined, redefinitions);
    VECTOR_FOR_EACH(&redefinitions->all, each) {
        keep_original_bytes(each->class, &each->transformation);
        if (!each->draft) continue;
        changes_bypassed |= mark_changes(each->class, each->draft);
        class_adopt_version(each->class, each->draft);
        count_redefinition(each->class, count_offset);
    }
    move_frames(redefinitions);
    if (changes_bypassed) forget_bypasses();
    VECTOR_FOR_EACH(&redefinitions->all, each) breakpoints_note_redefinition(each->class);
}

// ---- The functions ----

static jvmtiError add_class(Thread *thread, Redefinitions *redefinitions, jclass reference) {
    JvmtiCall call = {.thread = thread};
    Class *class = call_class(&call, reference);
    if (!class) return call.error;
    if (!class_is_modifiable(class)) return JVMTI_ERROR_UNMODIFIABLE_CLASS;
    VECTOR_PUSH(&redefinitions->all, (Redefinition){.class = class});
    return JVMTI_ERROR_NONE;
}

// Either all the classes change, or none. Of two definitions for one class, the frames move to what the first
// displaces.
static jvmtiError redefine(Thread *thread, Redefinitions *redefinitions, jvmtiError error) {
    VECTOR_FOR_EACH(&redefinitions->all, each) {
        if (error || (error = make_draft(thread, each))) break;
        if (each->draft && !pointer_map_get(&redefinitions->drafts, each->class))
            pointer_map_put(&redefinitions->drafts, each->class, each->draft);
    }
    if (!error) stop_the_compilers(thread, adopt_drafts, redefinitions);
    VECTOR_FOR_EACH(&redefinitions->all, each) transformation_free(&each->transformation);
    VECTOR_FREE(&redefinitions->all);
    pointer_map_free(&redefinitions->drafts);
    return error;
}

JVMTI_FUNCTION(RedefineClasses, LIVE, has->can_redefine_classes, ANY(jint, count),
               NEEDED(const jvmtiClassDefinition *, definitions)) {
    Redefinitions redefinitions = {0};
    jvmtiError error = count < 0 ? JVMTI_ERROR_ILLEGAL_ARGUMENT : JVMTI_ERROR_NONE;
    for (const jvmtiClassDefinition *each = definitions; !error && each != definitions + count; each++) {
        error = !each->class_bytes            ? JVMTI_ERROR_NULL_POINTER
                : each->class_byte_count <= 0 ? JVMTI_ERROR_INVALID_CLASS_FORMAT
                                              : add_class(thread, &redefinitions, each->klass);
        if (!error)
            text_append_bytes(&VECTOR_LAST(&redefinitions.all).transformation.bytes, each->class_bytes,
                              (size_t)each->class_byte_count);
    }
    return redefine(thread, &redefinitions, error);
}

JVMTI_FUNCTION(RetransformClasses, LIVE, has->can_retransform_classes, ANY(jint, count),
               NEEDED(const jclass *, classes)) {
    Redefinitions redefinitions = {0};
    jvmtiError error = count < 0 ? JVMTI_ERROR_ILLEGAL_ARGUMENT : JVMTI_ERROR_NONE;
    for (jint index = 0; !error && index < count; index++) error = add_class(thread, &redefinitions, classes[index]);
    return redefine(thread, &redefinitions, error);
}
