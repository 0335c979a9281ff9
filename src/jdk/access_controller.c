// access_controller.c: the protection domains on a thread's stack, for java.security.AccessController.
#include "jdk/entry.h"
#include "jdk/named_fields.h"
#include "jdk/natives.h"
#include "jdk/support.h"
#include "runtime/allocation.h"
#include "runtime/loading.h"
#include "thread/frame_iterator.h"

// The locals of AccessController.executePrivileged(action, context, caller).
enum { CONTEXT_LOCAL = 1, CALLER_LOCAL = 2 };

typedef struct StackContext {
    Handles domains;  // Youngest first; a run of frames in one domain gives one entry.
    bool is_privileged;
    Handle privileged_context;
} StackContext;

static bool is_privileged_frame(const Method *method) {
    return is_boot_class(method->holder, "java/security/AccessController") &&
           strcmp(method_name(method), "executePrivileged") == 0;
}

static Object *reference_local(const JavaFrame *frame, uint32_t index) {
    Slot local = java_frame_local(frame, index);
    return local.kind == SLOT_REFERENCE ? local.value.ref : NULL;
}

// Walks down to the first privileged frame, which stands for the class that asked for the privilege.
static StackContext walk_stack(Thread *thread) {
    StackContext context = {.privileged_context = handle_new(thread, NULL)};
    for (JavaFrame frame = java_frame_top(thread); frame.method && !context.is_privileged; java_frame_next(&frame)) {
        Object *mirror = class_mirror(frame.method->holder);
        if (is_privileged_frame(frame.method)) {
            context.is_privileged = true;
            handle_set(context.privileged_context, reference_local(&frame, CONTEXT_LOCAL));
            mirror = reference_local(&frame, CALLER_LOCAL);
        }
        Object *domain = mirror ? load_reference(mirror, OFFSET_OF(class, protection_domain)) : NULL;
        if (domain && (!context.domains.count || handle_get(VECTOR_LAST(&context.domains)) != domain))
            VECTOR_PUSH(&context.domains, handle_new(thread, domain));
    }
    return context;
}

MAY_THROW static Object *new_domain_array(Thread *thread, StackContext *context) {
    Class *class = load_class(thread, boot_loader, "java/security/ProtectionDomain");
    return class ? array_of_handles(thread, class, &context->domains) : NULL;
}

MAY_THROW static Object *new_context(Thread *thread, StackContext *context) {
    Handle domains = handle_new(thread, context->domains.count ? new_domain_array(thread, context) : NULL);
    if (has_pending_exception(thread)) return NULL;
    Class *class = require_boot_class(thread, "java/security/AccessControlContext");
    Object *result = class ? new_object(thread, class) : NULL;
    if (!result) return NULL;
    SET_NAMED_REFERENCE(result, "context", handle_get(domains));
    SET_NAMED_REFERENCE(result, "privilegedContext", handle_get(context->privileged_context));
    NAMED_PRIMITIVE(bool, result, "isPrivileged") = context->is_privileged;
    NAMED_PRIMITIVE(bool, result, "isAuthorized") = true;
    return result;
}

// Null stands for privileged system code, and is also what an exception leaves.
static Object *stack_context(Thread *thread) {
    HANDLE_SCOPE(thread);
    StackContext context = walk_stack(thread);
    bool is_system = !context.domains.count && context.is_privileged && !handle_get(context.privileged_context);
    Object *result = is_system ? NULL : new_context(thread, &context);
    VECTOR_FREE(&context.domains);
    return result;
}

EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    return local_reference(thread, stack_context(thread));
}

EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM_LEAF(env);
    return local_reference(thread,
                           load_reference(thread->java_thread, OFFSET_OF(thread, inherited_access_control_context)));
}

// Being passed to a native method is all that it takes to make an object real.
VM_NATIVES(access_controller, "java/security/AccessController",
           {"ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", native_does_nothing});
