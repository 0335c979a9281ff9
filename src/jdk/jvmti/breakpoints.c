#include "jdk/jvmti/breakpoints.h"

#include "classfile/bytecode.h"
#include "compiler/debugging.h"
#include "interpreter/body.h"
#include "interpreter/observer.h"
#include "interpreter/traps.h"
#include "jdk/jvmti/events.h"
#include "model/loader.h"

typedef enum { BREAKPOINT, READ_WATCH, WRITE_WATCH } PointKind;

typedef struct {
    PointKind kind;
    const Environment *environment;
    const void *member;  // A Method or a Field.
    uint32_t bci;
} Point;

static VECTOR(Point) points;
static uint32_t watch_count;

static Class *class_of_point(const Point *point) {
    return point->kind == BREAKPOINT ? ((const Method *)point->member)->holder : field_holder(point->member);
}

static Point *find_point(Point wanted) {
    VECTOR_FOR_EACH(&points, point) {
        if (point->member == wanted.member && point->kind == wanted.kind && point->bci == wanted.bci &&
            (point->environment == wanted.environment || !wanted.environment))
            return point;
    }
    return NULL;
}

static void remove_point(const Point *point) {
    watch_count -= point->kind != BREAKPOINT;
    VECTOR_SWAP_REMOVE(&points, (uint32_t)(point - points.items));
}

bool has_breakpoint(const Environment *environment, const Method *method, uint32_t bci) {
    return find_point((Point){BREAKPOINT, environment, method, bci});
}

bool has_watches(void) { return watch_count > 0; }

bool is_watched(const Environment *environment, const Field *field, bool is_store) {
    return find_point((Point){is_store ? WRITE_WATCH : READ_WATCH, environment, field, 0});
}

// ---- Where traps belong ----

// By name, since resolving could load classes.
static bool may_be_watched(const ClassFile *file, int index, PointKind kind) {
    VECTOR_FOR_EACH(&points, point) {
        if (point->kind == kind && !strcmp(field_name(point->member), constant_member_name(file, index)) &&
            !strcmp(field_descriptor(point->member), constant_member_descriptor(file, index)))
            return true;
    }
    return false;
}

static bool may_use_watched_field(const Class *class) {
    for (int index = 1; class->file && index < class->file->constant_count; index++)
        if (constant_tag(class->file, index) == CONSTANT_FIELDREF &&
            (may_be_watched(class->file, index, READ_WATCH) || may_be_watched(class->file, index, WRITE_WATCH)))
            return true;
    return false;
}

static Method *present_method(const Method *method) {
    return method_in_version(method, class_identity(method->holder));
}

static bool is_awaited(const Method *method) {
    FOR_EACH_THREAD(thread) {
        for (ThreadRecord *record = thread->agent_thread ? thread->agent_thread->records : NULL; record;
             record = record->next)
            VECTOR_FOR_EACH(&record->frame_pops, pop) {
                if (pop->method == present_method(method)) return true;
            }
    }
    return false;
}

static bool needs_trap(Method *method, uint32_t bci) {
    const uint8_t *code = method_bytecode(method);
    Opcode opcode = code[bci];
    if (has_breakpoint(NULL, method_identity(method), bci)) return true;
    // A method with no return needs some trap too, for an exception to be seen leaving it.
    if ((opcode_has(opcode, OPCODE_RETURNS) || bci == 0) && is_awaited(method)) return true;
    if (opcode < OP_GETSTATIC || opcode > OP_PUTFIELD) return false;
    PointKind kind = opcode == OP_PUTFIELD || opcode == OP_PUTSTATIC ? WRITE_WATCH : READ_WATCH;
    return may_be_watched(method->holder->file, bytecode_constant_index(code, (int)bci), kind);
}

static bool needs_any_trap(Method *method) {
    for (int bci = 0; bci < method->info->code_length; bci += bytecode_length(method_bytecode(method), bci))
        if (needs_trap(method, (uint32_t)bci)) return true;
    return false;
}

// ---- Setting them, with the compilers stopped ----

static PointerMap newly_debugged;

// Code that has not been verified cannot be decoded, so a class gets its traps when it is linked.
static void retrap_method(Method *present) {
    if (method_is_native(present) || method_is_abstract(present) || !class_is_linked(present->holder)) return;
    bool was_debugged = present->is_debugged;
    FOR_EACH_VERSION(present->holder, version) {
        Method *method = method_in_version(present, version);
        if (version->is_obsolete ? method->body != NULL : method->is_debugged || needs_any_trap(method))
            set_traps(method, needs_trap);
    }
    if (present->is_debugged && !was_debugged) pointer_map_put(&newly_debugged, present, present);
}

static void retrap_class(Class *class) {
    for (int index = 0; index < class->method_count; index++) retrap_method(&class->methods[index]);
}

static bool has_traps(const Class *class) {
    for (int index = 0; index < class->method_count; index++)
        if (class->methods[index].is_debugged) return true;
    return class->next_version;
}

static void retrap_all_classes(void) {
    for (Loader *loader = first_loader(); loader; loader = loader->next)
        for (Class *class = loader->classes; class; class = class->next_in_loader)
            if (has_traps(class) || may_use_watched_field(class)) retrap_class(class);
}

static bool is_newly_debugged(const Method *method, UNUSED void *context) {
    return pointer_map_get(&newly_debugged, method);
}

static void leave_compiled_code(void) {
    if (newly_debugged.count > 0) invalidate_methods(is_newly_debugged, NULL);
    pointer_map_free(&newly_debugged);
}

static void refresh_method(void *method) {
    retrap_method(method);
    leave_compiled_code();
}

static void refresh_class(void *class) {
    retrap_class(class);
    leave_compiled_code();
}

typedef struct {
    Point point;
    bool is_added;
    jvmtiError error;
} Change;

static void change_point(void *context) {
    Change *change = context;
    Point *existing = find_point(change->point);
    if (change->is_added == (existing != NULL)) {
        change->error = existing ? JVMTI_ERROR_DUPLICATE : JVMTI_ERROR_NOT_FOUND;
        return;
    }
    if (existing) {
        remove_point(existing);
    } else {
        VECTOR_PUSH(&points, change->point);
        watch_count += change->point.kind != BREAKPOINT;
    }
    if (change->point.kind == BREAKPOINT)
        retrap_method(present_method(change->point.member));
    else
        retrap_all_classes();
    leave_compiled_code();
}

static jvmtiError request_change(Thread *thread, Point point, bool is_added) {
    Change change = {point, is_added, JVMTI_ERROR_NONE};
    stop_the_compilers(thread, change_point, &change);
    return change.error;
}

static bool has_points_in(const Class *class) {
    VECTOR_FOR_EACH(&points, point) {
        if (point->kind == BREAKPOINT && class_of_point(point) == class) return true;
    }
    return false;
}

void breakpoints_note_class(Thread *thread, Class *class) {
    if (has_points_in(class) || (has_watches() && may_use_watched_field(class)))
        stop_the_compilers(thread, refresh_class, class);
}

void breakpoints_note_redefinition(Class *class) {
    for (uint32_t index = points.count; index-- > 0;)
        if (points.items[index].kind == BREAKPOINT && class_identity(class_of_point(&points.items[index])) == class)
            remove_point(&points.items[index]);
    refresh_class(class);
}

static void remove_points_of(void *environment) {
    uint32_t count = points.count;
    for (uint32_t index = count; index-- > 0;)
        if (points.items[index].environment == environment) remove_point(&points.items[index]);
    if (points.count < count) retrap_all_classes();
}

void breakpoints_dispose(Thread *thread, const Environment *environment) {
    stop_the_compilers(thread, remove_points_of, (void *)environment);
}

void breakpoints_forget_dead(void) {
    for (uint32_t index = points.count; index-- > 0;)
        if (!loader_survives(class_of_point(&points.items[index])->loader)) remove_point(&points.items[index]);
}

// ---- Breakpoints and watches ----

static bool is_instruction(const Method *method, jlocation location) {
    const uint8_t *code = method_bytecode(method);
    int bci = 0, end = method->info->code_length;
    for (int length; bci < location && bci < end && (length = bytecode_checked_length(code, end, bci));) bci += length;
    return bci == location && bci < end;
}

static jvmtiError change_breakpoint(Environment *environment, Thread *thread, Method *method, jlocation location,
                                    bool is_added) {
    if (!is_instruction(method, location)) return JVMTI_ERROR_INVALID_LOCATION;
    return request_change(thread, (Point){BREAKPOINT, environment, method, (uint32_t)location}, is_added);
}

JVMTI_FUNCTION(SetBreakpoint, LIVE, has->can_generate_breakpoint_events, METHOD(method), ANY(jlocation, location)) {
    return change_breakpoint(environment, thread, method, location, true);
}

JVMTI_FUNCTION(ClearBreakpoint, LIVE, has->can_generate_breakpoint_events, METHOD(method), ANY(jlocation, location)) {
    return change_breakpoint(environment, thread, method, location, false);
}

#define WATCH_FUNCTION(Name, capability, kind, is_added)                               \
    JVMTI_FUNCTION(Name, LIVE, has->capability, CLASS(class), FIELD(field)) {          \
        return request_change(thread, (Point){kind, environment, field, 0}, is_added); \
    }

WATCH_FUNCTION(SetFieldAccessWatch, can_generate_field_access_events, READ_WATCH, true)
WATCH_FUNCTION(ClearFieldAccessWatch, can_generate_field_access_events, READ_WATCH, false)
WATCH_FUNCTION(SetFieldModificationWatch, can_generate_field_modification_events, WRITE_WATCH, true)
WATCH_FUNCTION(ClearFieldModificationWatch, can_generate_field_modification_events, WRITE_WATCH, false)

// ---- Awaited frames ----

// Removes those at the height or above it, and returns the method of one that was at it.
static Method *remove_frame_pops(ThreadRecord *record, uint32_t height) {
    Method *method = NULL;
    for (uint32_t index = record->frame_pops.count; index-- > 0;) {
        FramePop pop = record->frame_pops.items[index];
        if (pop.height == height) method = pop.method;
        if (pop.height >= height) VECTOR_SWAP_REMOVE(&record->frame_pops, index);
    }
    return method;
}

bool take_frame_pop(Thread *thread, Environment *environment) {
    ThreadRecord *record = find_thread_record(thread, environment);
    Method *method = record && record->frame_pops.count > 0 ? remove_frame_pops(record, frame_count(thread)) : NULL;
    if (method) stop_the_compilers(thread, refresh_method, method);
    return method;
}

void cancel_frame_pops(Thread *target) {
    for (ThreadRecord *record = target->agent_thread ? target->agent_thread->records : NULL; record;
         record = record->next)
        remove_frame_pops(record, frame_count(target));
}

static jvmtiError await_frame(Environment *environment, Thread *target, jint depth, Method **method) {
    JavaFrame frame;
    jvmtiError error = find_frame(target, depth, &frame);
    if (error) return error;
    if (method_is_native(frame.method)) return JVMTI_ERROR_OPAQUE_FRAME;
    if (target != current_thread() && !thread_is_suspended(target)) return JVMTI_ERROR_THREAD_NOT_SUSPENDED;
    ThreadRecord *record = thread_record(target, environment);
    FramePop pop = {frame_count(target) - (uint32_t)depth, *method = present_method(frame.method)};
    VECTOR_FOR_EACH(&record->frame_pops, earlier) {
        if (earlier->height == pop.height) return JVMTI_ERROR_DUPLICATE;
    }
    VECTOR_PUSH(&record->frame_pops, pop);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(NotifyFramePop, LIVE, has->can_generate_frame_pop_events, ANY(jthread, reference), ANY(jint, depth)) {
    JvmtiCall call = {.thread = thread};
    Thread *target = call_thread(&call, reference);
    Method *method = NULL;
    jvmtiError error = target ? await_frame(environment, target, depth, &method) : call.error;
    call_release_thread(&call);  // A compilation may need the thread list's lock in order to end.
    if (!error) stop_the_compilers(thread, refresh_method, method);
    return error;
}
