// threads.c: JVMTI's functions of threads and their groups.
#include "jdk/jvmti/events.h"
#include "runtime/java_thread.h"
#include "runtime/strings.h"

// NULL if the reference is not to a thread.
static Object *thread_object(const Thread *self, jthread reference) {
    Object *object = reference ? object_of(reference) : self->java_thread;
    return object && is_instance(object, library.thread) ? object : NULL;
}

JVMTI_FUNCTION(GetCurrentThread, START | LIVE, true, NEEDED(jthread *, result)) {
    *result = local_reference(thread, thread->java_thread);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetAllThreads, LIVE, true, NEEDED(jint *, count), NEEDED(jthread **, threads)) {
    References found = {0};
    java_thread_await_starts(thread);
    thread_list_lock(thread);
    FOR_EACH_THREAD(other) {
        if (java_thread_is_visible(other)) VECTOR_PUSH(&found, local_reference(thread, other->java_thread));
    }
    thread_list_unlock();
    return give_references(&found, count, threads);
}

jint jvmti_thread_state(const Object *java_thread) {
    const Thread *target = thread_for(java_thread);
    jint state = (jint)java_thread_status(java_thread);
    if (!target) return state;
    if (thread_is_suspended(target)) state |= JVMTI_THREAD_STATE_SUSPENDED;
    if (thread_state(target) == THREAD_IN_NATIVE) state |= JVMTI_THREAD_STATE_IN_NATIVE;
    return java_thread_is_interrupted(target) ? state | JVMTI_THREAD_STATE_INTERRUPTED : state;
}

JVMTI_FUNCTION(GetThreadState, LIVE, true, ANY(jthread, reference), NEEDED(jint *, state)) {
    if (!thread_object(thread, reference)) return JVMTI_ERROR_INVALID_THREAD;
    thread_list_lock(thread);
    *state = jvmti_thread_state(thread_object(thread, reference));
    thread_list_unlock();
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetThreadInfo, LIVE, true, ANY(jthread, reference), NEEDED(jvmtiThreadInfo *, info)) {
    const Object *object = thread_object(thread, reference);
    if (!object) return JVMTI_ERROR_INVALID_THREAD;
    *info = (jvmtiThreadInfo){
        .name = java_thread_name(object),
        .priority = PRIMITIVE_FIELD(int32_t, object, OFFSET_OF(thread, priority)),
        .is_daemon = PRIMITIVE_FIELD(bool, object, OFFSET_OF(thread, daemon)),
        .thread_group = local_reference(thread, load_reference(object, OFFSET_OF(thread, group))),
        .context_class_loader =
            local_reference(thread, load_reference(object, OFFSET_OF(thread, context_class_loader))),
    };
    return JVMTI_ERROR_NONE;
}

// ---- Storage, which debuggers ask for at every event ----

static void *storage_of(const Environment *environment, const Thread *target) {
    const ThreadRecord *record = find_thread_record(target, environment);
    return record ? (void *)record->storage : NULL;
}

JVMTI_FUNCTION(GetThreadLocalStorage, START | LIVE, true, ANY(jthread, reference), NEEDED(void **, data)) {
    bool is_own = !reference || object_of(reference) == thread->java_thread;
    JvmtiCall call = {.thread = thread};
    Thread *target = is_own ? thread : call_thread(&call, reference);
    if (target) *data = storage_of(environment, target);
    call_release_thread(&call);
    return call.error;
}

JVMTI_FUNCTION(SetThreadLocalStorage, START | LIVE, true, STOPPED(target), ANY(const void *, data)) {
    thread_record(target, environment)->storage = data;
    return JVMTI_ERROR_NONE;
}

// ---- Suspending and signalling ----

// A thread that suspends itself waits as it leaves the function.
static jvmtiError set_suspended(Thread *thread, jthread reference, bool is_suspended) {
    JvmtiCall call = {.thread = thread};
    Thread *target = call_thread(&call, reference);
    if (!target) return call.error;
    call_expect(&call, thread_is_suspended(target) != is_suspended,
                is_suspended ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED);
    if (is_suspended)
        thread_add_request(target, REQUEST_SUSPEND);
    else
        thread_resume(target);
    call_release_thread(&call);
    return call.error;
}

static jvmtiError set_all_suspended(Thread *thread, jint count, const jthread *threads, jvmtiError *errors,
                                    bool is_suspended) {
    if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    for (jint index = 0; index < count; index++)
        errors[index] =
            threads[index] ? set_suspended(thread, threads[index], is_suspended) : JVMTI_ERROR_INVALID_THREAD;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SuspendThread, LIVE, has->can_suspend, ANY(jthread, target)) {
    return set_suspended(thread, target, true);
}
JVMTI_FUNCTION(ResumeThread, LIVE, has->can_suspend, ANY(jthread, target)) {
    return set_suspended(thread, target, false);
}

JVMTI_FUNCTION(SuspendThreadList, LIVE, has->can_suspend, ANY(jint, count), NEEDED(const jthread *, threads),
               NEEDED(jvmtiError *, errors)) {
    return set_all_suspended(thread, count, threads, errors, true);
}

JVMTI_FUNCTION(ResumeThreadList, LIVE, has->can_suspend, ANY(jint, count), NEEDED(const jthread *, threads),
               NEEDED(jvmtiError *, errors)) {
    return set_all_suspended(thread, count, threads, errors, false);
}

JVMTI_FUNCTION(InterruptThread, LIVE, has->can_signal_thread, STOPPED(target)) {
    if (!target->java_thread) return JVMTI_ERROR_THREAD_NOT_ALIVE;
    java_thread_raise_interrupt(target->java_thread);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(StopThread, LIVE, has->can_signal_thread, STOPPED(target), OBJECT(exception)) {
    if (!is_instance(object_of(exception), library.throwable)) return JVMTI_ERROR_INVALID_OBJECT;
    if (!target->java_thread) return JVMTI_ERROR_THREAD_NOT_ALIVE;
    thread_post_async_exception(target, object_of(exception));
    java_thread_raise_interrupt(target->java_thread);
    return JVMTI_ERROR_NONE;
}

// ---- Agents' own threads ----

typedef struct {
    Environment *environment;
    jvmtiStartFunction function;
    const void *argument;
} AgentStart;

static void run_agent_thread(Thread *thread, void *context) {
    AgentStart start = *(AgentStart *)context;
    free(context);
    HANDLE_SCOPE(thread);
    thread_leave_running(thread, THREAD_IN_NATIVE);
    start.function(&start.environment->face, env_of(thread), (void *)start.argument);
    thread_return_from_native(thread);
}

JVMTI_FUNCTION(RunAgentThread, LIVE, true, ANY(jthread, reference), NEEDED(jvmtiStartFunction, function),
               ANY(const void *, argument), ANY(jint, priority)) {
    Object *object = reference ? thread_object(thread, reference) : NULL;
    if (!object || java_thread_status(object) != STATUS_NEW) return JVMTI_ERROR_INVALID_THREAD;
    if (priority < JVMTI_THREAD_MIN_PRIORITY || priority > JVMTI_THREAD_MAX_PRIORITY)
        return JVMTI_ERROR_INVALID_PRIORITY;
    PRIMITIVE_FIELD(int32_t, object, OFFSET_OF(thread, priority)) = priority;
    PRIMITIVE_FIELD(bool, object, OFFSET_OF(thread, daemon)) = true;
    AgentStart *start = checked_malloc(sizeof *start);
    *start = (AgentStart){environment, function, argument};
    if (java_thread_start_with(thread, handle_of(reference), (ThreadBody){run_agent_thread, start}))
        return JVMTI_ERROR_NONE;
    free(start);
    return JVMTI_ERROR_OUT_OF_MEMORY;
}

// ---- Groups ----

// A subclass may have fields of the same names.
static uint32_t group_offset(const char *name, const char *descriptor) {
    return class_declared_field(library.thread_group, name, descriptor)->offset;
}

static Object *group_object(jthreadGroup reference) {
    Object *group = object_of(reference);
    return group && is_instance(group, library.thread_group) ? group : NULL;
}

JVMTI_FUNCTION(GetTopThreadGroups, LIVE, true, NEEDED(jint *, count), NEEDED(jthreadGroup **, groups)) {
    References found = {0};
    VECTOR_PUSH(&found, local_reference(thread, handle_get(system_thread_group())));
    return give_references(&found, count, groups);
}

JVMTI_FUNCTION(GetThreadGroupInfo, LIVE, true, ANY(jthreadGroup, reference), NEEDED(jvmtiThreadGroupInfo *, info)) {
    const Object *group = group_object(reference);
    if (!group) return JVMTI_ERROR_INVALID_THREAD_GROUP;
    *info = (jvmtiThreadGroupInfo){
        .parent = local_reference(thread, load_reference(group, group_offset("parent", "Ljava/lang/ThreadGroup;"))),
        .name = string_to_utf8(load_reference(group, group_offset("name", "Ljava/lang/String;"))),
        .max_priority = PRIMITIVE_FIELD(int32_t, group, group_offset("maxPriority", "I")),
        .is_daemon = PRIMITIVE_FIELD(bool, group, group_offset("daemon", "Z")),
    };
    return JVMTI_ERROR_NONE;
}

// Without the group's lock, which a suspended thread may hold. The library clears the places that it vacates.
static References members_of(Thread *thread, const Object *group, const char *name, const char *descriptor) {
    References found = {0};
    const Object *array = load_reference(group, group_offset(name, descriptor));
    for (int32_t index = 0; array && index < array_length(array); index++) {
        Object *member = array_load_reference(array, index);
        if (member && (!is_instance(member, library.thread) || thread_for(member)))
            VECTOR_PUSH(&found, local_reference(thread, member));
    }
    return found;
}

JVMTI_FUNCTION(GetThreadGroupChildren, LIVE, true, ANY(jthreadGroup, reference), NEEDED(jint *, thread_count),
               NEEDED(jthread **, threads), NEEDED(jint *, group_count), NEEDED(jthreadGroup **, groups)) {
    const Object *group = group_object(reference);
    if (!group) return JVMTI_ERROR_INVALID_THREAD_GROUP;
    References found = members_of(thread, group, "threads", "[Ljava/lang/Thread;");
    give_references(&found, thread_count, threads);
    found = members_of(thread, group, "groups", "[Ljava/lang/ThreadGroup;");
    return give_references(&found, group_count, groups);
}
