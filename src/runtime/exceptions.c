#include "runtime/exceptions.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/text.h"
#include "heap/access.h"
#include "heap/heap.h"
#include "model/agents.h"
#include "runtime/allocation.h"
#include "runtime/backtrace.h"
#include "runtime/calls.h"
#include "runtime/describe.h"
#include "runtime/loading.h"
#include "runtime/out_of_memory.h"
#include "runtime/strings.h"

#include <unistd.h>

#define AS_NAME(identifier, name) name,
static const char *const exception_names[] = {VM_EXCEPTIONS(AS_NAME)};
#undef AS_NAME

static Class *exception_classes[EXCEPTION_KIND_COUNT];

// What is thrown when the heap is full: a few errors that have room for a stack trace, then always the last one.
enum { TRACED_ERROR_COUNT = 4 };
static Object **heap_errors[TRACED_ERROR_COUNT + 1];
static uint32_t heap_errors_used;

static bool can_throw(void) { return heap_errors[TRACED_ERROR_COUNT] != NULL; }

static NORETURN void fail_to_boot(const char *class_name, const char *message) {
    log_error("Error occurred during initialization of VM\n%s%s%s", external_name_of(class_name).text,
              message ? ": " : "", message ? message : "");
    _exit(1);
}

Class *exception_class(Thread *thread, ExceptionKind kind) {
    Class *class = LOAD_ACQUIRE(&exception_classes[kind]);
    if (!class && (class = load_class(thread, boot_loader, exception_names[kind])))
        STORE_RELEASE(&exception_classes[kind], class);
    return class;
}

bool exception_is(const Object *exception, ExceptionKind kind) {
    const Class *class = find_loaded_class(boot_loader, exception_names[kind]);
    return class && is_instance(exception, class);
}

void *throw_object(Thread *thread, Object *exception) {
    thread->pending_exception = exception;
    return NULL;
}

Object *take_pending_exception(Thread *thread) {
    Object *exception = thread->pending_exception;
    thread->pending_exception = NULL;
    return exception;
}

// If an exception could not be made, what that threw is pending instead.
static void *throw_if_made(Thread *thread, Object *exception) {
    return exception ? throw_object(thread, exception) : NULL;
}

static Object *new_exception(Thread *thread, Class *class, const char *message) {
    if (!message) return construct(thread, class, "()V", NULL);
    Object *text = string_from_utf8(thread, message);
    return text ? construct(thread, class, "(Ljava/lang/String;)V", ARGUMENTS(reference_value(text))) : NULL;
}

void *throw_new_of_class(Thread *thread, Class *class, const char *message) {
    LOG(LOG_EXCEPTIONS, "%s: %s", class->name, message ? message : "");
    thread->pending_exception = NULL;
    return throw_if_made(thread, new_exception(thread, class, message));
}

static void *throw_kind(Thread *thread, ExceptionKind kind, const char *message) {
    if (!can_throw()) fail_to_boot(exception_names[kind], message);
    thread->pending_exception = NULL;
    Class *class = exception_class(thread, kind);
    return class ? throw_new_of_class(thread, class, message) : NULL;
}

void *throw_without_message(Thread *thread, ExceptionKind kind) { return throw_kind(thread, kind, NULL); }

void *throw_new(Thread *thread, ExceptionKind kind, const char *format, ...) {
    TEXT_SCOPE(message);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    return throw_kind(thread, kind, text_string(&message));
}

static Object *with_cause(Object *exception, Handle cause) {
    if (exception) store_reference(exception, OFFSET_OF(throwable, cause), handle_get(cause));
    return exception;
}

void *throw_wrapping_pending(Thread *thread, ExceptionKind kind, const char *message) {
    HANDLE_SCOPE(thread);
    Handle cause = handle_new(thread, take_pending_exception(thread));
    Class *class = exception_class(thread, kind);
    if (!class) return NULL;
    return throw_if_made(
        thread, message ? with_cause(new_exception(thread, class, message), cause)
                        : construct(thread, class, "(Ljava/lang/Throwable;)V", ARGUMENTS(handle_value(cause))));
}

// Makes an error without running its constructor. The class was initialized at boot.
MAY_THROW static Object *new_bare_error(Thread *thread, ExceptionKind kind, const char *message) {
    Object *error = new_object(thread, exception_classes[kind]);
    if (!error || !message) return error;
    HANDLE_SCOPE(thread);
    Handle held = handle_new(thread, error);
    Object *text = intern_utf8(thread, message);
    if (!text) return NULL;
    store_reference(handle_get(held), OFFSET_OF(throwable, detail_message), text);
    return handle_get(held);
}

static void *throw_bare_error(Thread *thread, ExceptionKind kind, const char *message) {
    if (!can_throw()) fail_to_boot(exception_names[kind], message);
    thread->pending_exception = NULL;
    Object *allocated = new_bare_error(thread, kind, message);
    if (!allocated) return NULL;
    HANDLE_SCOPE(thread);
    Handle error = handle_new(thread, allocated);
    backtrace_fill(thread, error);
    return throw_object(thread, handle_get(error));
}

static const char heap_space[] = "Java heap space";

void *throw_heap_exhausted(Thread *thread) {
    if (!can_throw()) fail_to_boot(exception_names[OUT_OF_MEMORY_ERROR], heap_space);
    report_out_of_memory(thread, heap_space);
    TELL_AGENTS(resource_exhausted, thread, EXHAUSTED_HEAP, heap_space);
    uint32_t index = LOAD_RELAXED(&heap_errors_used);
    while (index < TRACED_ERROR_COUNT && !COMPARE_AND_SET(&heap_errors_used, &index, index + 1)) continue;
    Object *error = *heap_errors[index];
    if (index < TRACED_ERROR_COUNT) {
        root_release(heap_errors[index]);
        backtrace_fill_reserved(thread, error);
    }
    return throw_object(thread, error);
}

void *throw_out_of_memory(Thread *thread, const char *message) {
    if (!strcmp(message, heap_space)) return throw_heap_exhausted(thread);
    report_out_of_memory(thread, message);
    TELL_AGENTS(resource_exhausted, thread, EXHAUSTED_OTHER, message);
    return throw_bare_error(thread, OUT_OF_MEMORY_ERROR, message);
}

void *throw_stack_overflow(Thread *thread) { return throw_bare_error(thread, STACK_OVERFLOW_ERROR, NULL); }

bool exceptions_initialize(Thread *thread) {
    static const ExceptionKind bare_kinds[] = {OUT_OF_MEMORY_ERROR, STACK_OVERFLOW_ERROR};
    for (size_t index = 0; index < COUNT_OF(bare_kinds); index++) {
        ExceptionKind kind = bare_kinds[index];
        if (!(exception_classes[kind] = require_boot_class(thread, exception_names[kind]))) return false;
    }
    for (int index = 0; index <= TRACED_ERROR_COUNT; index++) {
        Object *error = new_bare_error(thread, OUT_OF_MEMORY_ERROR, heap_space);
        if (!error) return false;
        heap_errors[index] = root_new(&boot_loader->roots, error);
        if (index < TRACED_ERROR_COUNT && !backtrace_reserve(thread, (Handle){heap_errors[index]})) return false;
    }
    return true;
}

void *throw_null_pointer(Thread *thread) { return throw_without_message(thread, NULL_POINTER_EXCEPTION); }
void *throw_division_by_zero(Thread *thread) { return throw_kind(thread, ARITHMETIC_EXCEPTION, "/ by zero"); }

void *throw_array_index(Thread *thread, int32_t index, int32_t length) {
    return throw_new(thread, ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "Index %d out of bounds for length %d", index,
                     length);
}

void *throw_array_store(Thread *thread, const Class *value_class) {
    return throw_kind(thread, ARRAY_STORE_EXCEPTION, external_name(value_class).text);
}

void *throw_class_cast(Thread *thread, const Class *actual, const Class *wanted) {
    return throw_new(thread, CLASS_CAST_EXCEPTION, "class %s cannot be cast to class %s (%s)",
                     external_name(actual).text, external_name(wanted).text, describe_homes(actual, wanted).text);
}
