#include "runtime/linking.h"

#include "base/log.h"
#include "base/memory.h"
#include "heap/access.h"
#include "model/agents.h"
#include "runtime/backtrace.h"
#include "runtime/boxes.h"
#include "runtime/calls.h"
#include "runtime/class_extras.h"
#include "runtime/describe.h"
#include "runtime/exceptions.h"
#include "runtime/hooks.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"
#include "runtime/verifier/verifier.h"
#include "thread/safepoint.h"

// Guards every class's state from CLASS_LINKED on, and its initializing thread.
static Mutex lock;
static Condition state_changed;

// A debugger sets its breakpoints in a class as it learns that the class is linked. Until then no other thread may run
// it.
typedef struct Announcement {
    struct Announcement *next;
    const Class *class;
    const Thread *thread;
} Announcement;

static Announcement *announcements;

static bool is_being_announced(const Class *class, const Thread *self) {
    for (const Announcement *each = announcements; each; each = each->next)
        if (each->class == class && each->thread != self) return true;
    return false;
}

static bool mark_linked(Class *class) {
    uint8_t loaded = CLASS_LOADED;
    return COMPARE_AND_SET(&class->state, &loaded, CLASS_LINKED);
}

static COLD void mark_linked_for_agents(Thread *thread, Class *class) {
    mutex_lock_blocked(thread, &lock);
    Announcement announcement = {announcements, class, thread};
    bool is_first = mark_linked(class);
    if (is_first) announcements = &announcement;
    mutex_unlock(&lock);
    if (!is_first) return;

    TELL_AGENTS(class_linked, thread, class);
    mutex_lock_blocked(thread, &lock);
    Announcement **link = &announcements;
    while (*link != &announcement) link = &(*link)->next;
    *link = announcement.next;
    condition_broadcast(&state_changed);
    mutex_unlock(&lock);
}

bool link_class(Thread *thread, Class *class) {
    if (class_is_linked(class)) return true;
    if (native_stack_is_exhausted(thread)) return throw_stack_overflow(thread);
    if (class->super && !link_class(thread, class->super)) return false;
    for (int index = 0; index < class->interface_count; index++)
        if (!link_class(thread, class->interfaces[index])) return false;

    // Verification changes nothing, so threads that race to link a class each do it.
    if (class->needs_verification && !verify_class(thread, class)) return false;
    if (class->loader != boot_loader && !constrain_overrides(thread, class)) return false;
    if (UNLIKELY(agent_hooks.class_linked))
        mark_linked_for_agents(thread, class);
    else
        mark_linked(class);
    return true;
}

// Waits for any other thread that is initializing the class. Returns the state that it then had: if that is
// CLASS_LINKED, the class is now this thread's to initialize.
static ClassState claim(Thread *thread, Class *class) {
    mutex_lock_blocked(thread, &lock);
    while ((class->state == CLASS_INITIALIZING && class->initializing_thread != thread) ||
           is_being_announced(class, thread)) {
        thread->awaited_class = class;
        condition_wait_blocked(thread, &state_changed, &lock);
        thread->awaited_class = NULL;
    }
    ClassState state = class->state;
    if (state == CLASS_LINKED) {
        class->initializing_thread = thread;
        STORE_RELEASE(&class->state, CLASS_INITIALIZING);
    }
    mutex_unlock(&lock);
    return state;
}

static void finish(Thread *thread, Class *class, ClassState state) {
    mutex_lock_blocked(thread, &lock);
    class->initializing_thread = NULL;
    STORE_RELEASE(&class->state, state);
    condition_broadcast(&state_changed);
    mutex_unlock(&lock);
}

MAY_THROW static bool set_constant_values(Thread *thread, Class *class) {
    for (const Field *field = class->fields; field != class->fields + class->field_count; field++) {
        uint16_t index = field_info(field)->constant_value_index;
        if (!index) continue;
        Value value;
        if (!load_constant(thread, class, index, &value)) return false;
        if (field->type == TYPE_REFERENCE)
            store_reference(class_mirror(class), field->offset, value.ref);
        else
            store_primitive((char *)class_mirror(class) + field->offset, field->type, value);
    }
    return true;
}

// Those that declare default methods, each after its own superinterfaces.
MAY_THROW static bool initialize_superinterfaces(Thread *thread, const Class *class) {
    if (native_stack_is_exhausted(thread)) return throw_stack_overflow(thread);
    for (int index = 0; index < class->interface_count; index++) {
        Class *interface = class->interfaces[index];
        if (LOAD_ACQUIRE(&interface->default_methods_are_initialized)) continue;
        if (!initialize_superinterfaces(thread, interface)) return false;
        if (interface->declares_default_methods && !initialize_class(thread, interface)) return false;
        bool is_done = !interface->declares_default_methods || class_is_initialized(interface);
        for (int inner = 0; inner < interface->interface_count; inner++)
            is_done &= LOAD_ACQUIRE(&interface->interfaces[inner]->default_methods_are_initialized);
        if (is_done) STORE_RELEASE(&interface->default_methods_are_initialized, true);
    }
    return true;
}

// Keeps what later attempts report as their cause: a summary with the stack trace, but not the exception itself, which
// could hold on to anything.
static void record_failure(Thread *thread, Class *class) {
    HANDLE_SCOPE(thread);
    Handle failure = handle_new(thread, take_pending_exception(thread));

    AUTO_FREE char *thread_name =
        thread->java_thread ? string_to_utf8(load_reference(thread->java_thread, OFFSET_OF(thread, name))) : NULL;
    throw_new(thread, EXCEPTION_IN_INITIALIZER_ERROR, "Exception %s [in thread \"%s\"]",
              describe_exception(handle_get(failure)).text, thread_name ? thread_name : "");
    Handle summary = handle_new(thread, take_pending_exception(thread));
    if (exception_is(handle_get(summary), EXCEPTION_IN_INITIALIZER_ERROR)) {
        backtrace_copy_unpinned(thread, summary, handle_get(failure));
        class_extra_add(class, EXTRA_INITIALIZATION_ERROR, 0, root_new(&class->loader->roots, handle_get(summary)));
    }
    throw_object(thread, handle_get(failure));
}

static void *throw_erroneous(Thread *thread, const Class *class) {
    AUTO_FREE char *message = checked_format("Could not initialize class %s", external_name(class).text);
    Object **cause = class_extra(class, EXTRA_INITIALIZATION_ERROR, 0);
    if (!cause) return throw_new(thread, NO_CLASS_DEF_FOUND_ERROR, "%s", message);
    throw_object(thread, *cause);
    return throw_wrapping_pending(thread, NO_CLASS_DEF_FOUND_ERROR, message);
}

MAY_THROW static bool run_initializers(Thread *thread, Class *class) {
    if (native_stack_is_exhausted(thread)) return throw_stack_overflow(thread);
    if (!set_constant_values(thread, class)) return false;
    if (class->super && !class_is_interface(class) &&
        !(initialize_class(thread, class->super) && initialize_superinterfaces(thread, class)))
        return false;
    LOG(LOG_CLASS_INIT, "Initializing '%s'", class->name);
    Method *initializer = class_declared_method(class, "<clinit>", "()V");
    return !initializer || !method_is_static(initializer) || call_method(thread, initializer, NULL, NULL);
}

// JVMS 5.5.
bool initialize_class_slowly(Thread *thread, Class *class) {
    if (LOAD_RELAXED(&class->initializing_thread) == thread) return true;
    if (!link_class(thread, class)) return false;
    ClassState state = claim(thread, class);
    if (state != CLASS_LINKED) return state != CLASS_ERRONEOUS || throw_erroneous(thread, class);

    if (run_initializers(thread, class)) {
        finish(thread, class, CLASS_INITIALIZED);
        if (runtime_hooks.class_initialized) runtime_hooks.class_initialized(thread, class);
        return true;
    }
    record_failure(thread, class);
    finish(thread, class, CLASS_ERRONEOUS);
    if (is_instance(thread->pending_exception, library.error)) return false;
    return throw_wrapping_pending(thread, EXCEPTION_IN_INITIALIZER_ERROR, NULL);
}
