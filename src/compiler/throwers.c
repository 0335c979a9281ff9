// throwers.c: makes an exception by copying one like it, which spares running its constructors, walking their frames
// and formatting its message.
//
// A model is a copy of an exception that the runtime has just made. Java code never sees it, and it has no backtrace.
#include "compiler/throwers.h"

#include "base/log.h"
#include "heap/access.h"
#include "model/library.h"
#include "model/loader.h"
#include "runtime/allocation.h"
#include "runtime/backtrace.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

enum { MAX_MODELS = 32, MAX_MODELS_WITH_CLASSES = 24 };

typedef struct {
    ExceptionKind kind;
    const Class *first, *second;  // Those that the message names, or NULL.
} Failure;

static struct {
    Failure failure;
    Object **root;
} models[MAX_MODELS];
static int model_count;  // Those below it never change.
static Mutex models_lock;

static Object **find_model(Failure failure) {
    for (int index = 0, count = LOAD_ACQUIRE(&model_count); index < count; index++) {
        Failure known = models[index].failure;
        if (known.kind == failure.kind && known.first == failure.first && known.second == failure.second)
            return models[index].root;
    }
    return NULL;
}

static bool is_permanent(const Class *class) { return !class || class->loader->permanent; }

// A copy would not be logged.
static bool may_add_model(Failure failure) {
    return LOAD_RELAXED(&model_count) < (failure.first ? MAX_MODELS_WITH_CLASSES : MAX_MODELS) &&
           is_permanent(failure.first) && is_permanent(failure.second) && !log_is_enabled(LOG_EXCEPTIONS);
}

MAY_THROW static Object *copy_exception(Thread *thread, Handle original) {
    Object *copy = new_object(thread, class_of(handle_get(original)));
    if (!copy) return NULL;
    object_copy_contents(handle_get(original), copy);
    store_reference(copy, OFFSET_OF(throwable, cause), copy);  // Which says that it has none yet.
    store_reference(copy, OFFSET_OF(throwable, backtrace), NULL);
    return copy;
}

static void add_model(Failure failure, Object *model) {
    MUTEX_SCOPE(&models_lock);
    if (find_model(failure) || !may_add_model(failure)) return;
    models[model_count].failure = failure;
    models[model_count].root = root_new(&boot_loader->roots, model);
    STORE_RELEASE(&model_count, model_count + 1);
}

// What is pending may instead be an error that making the exception has caused.
static void learn_from_pending(Thread *thread, Failure failure) {
    if (!may_add_model(failure) || !exception_is(thread->pending_exception, failure.kind)) return;
    HANDLE_SCOPE(thread);
    Handle original = handle_new(thread, take_pending_exception(thread));
    Object *model = copy_exception(thread, original);
    if (model) add_model(failure, model);
    throw_object(thread, handle_get(original));
}

// `message` is NULL to keep the model's.
static void throw_like(Thread *thread, Object **model, const char *message) {
    HANDLE_SCOPE(thread);
    Handle exception = handle_new(thread, copy_exception(thread, (Handle){model}));
    if (!handle_get(exception)) return;
    if (message) {
        Object *text = string_from_utf8(thread, message);
        if (!text) return;
        store_reference(handle_get(exception), OFFSET_OF(throwable, detail_message), text);
    }
    backtrace_fill(thread, exception);
    store_reference(handle_get(exception), OFFSET_OF(throwable, stack_trace),
                    load_reference(*model, OFFSET_OF(throwable, stack_trace)));
    throw_object(thread, handle_get(exception));
}

static bool throw_if_known(Thread *thread, Failure failure) {
    Object **model = find_model(failure);
    if (model) throw_like(thread, model, NULL);
    return model != NULL;
}

void throw_hot_null_pointer(Thread *thread) {
    Failure failure = {.kind = NULL_POINTER_EXCEPTION};
    if (throw_if_known(thread, failure)) return;
    throw_null_pointer(thread);
    learn_from_pending(thread, failure);
}

void throw_hot_division_by_zero(Thread *thread) {
    Failure failure = {.kind = ARITHMETIC_EXCEPTION};
    if (throw_if_known(thread, failure)) return;
    throw_division_by_zero(thread);
    learn_from_pending(thread, failure);
}

void throw_hot_array_store(Thread *thread, const Class *value_class) {
    Failure failure = {ARRAY_STORE_EXCEPTION, value_class, NULL};
    if (throw_if_known(thread, failure)) return;
    throw_array_store(thread, value_class);
    learn_from_pending(thread, failure);
}

void throw_hot_class_cast(Thread *thread, const Class *actual, const Class *wanted) {
    Failure failure = {CLASS_CAST_EXCEPTION, actual, wanted};
    if (throw_if_known(thread, failure)) return;
    throw_class_cast(thread, actual, wanted);
    learn_from_pending(thread, failure);
}

// Returns the end of the digits. printf would take as long as all the rest of the throw.
static char *put_decimal(char *end, int64_t value) {
    if (value < 0) *end++ = '-';
    int64_t magnitude = value < 0 ? -value : value;
    if (magnitude >= 10) end = put_decimal(end, magnitude / 10);
    *end++ = (char)('0' + magnitude % 10);
    *end = '\0';
    return end;
}

void throw_hot_array_index(Thread *thread, int32_t index, int32_t length) {
    Failure failure = {.kind = ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION};
    Object **model = find_model(failure);
    if (!model) {
        throw_array_index(thread, index, length);
        learn_from_pending(thread, failure);
        return;
    }
    char message[sizeof "Index -2147483648 out of bounds for length -2147483648"];
    put_decimal(stpcpy(put_decimal(stpcpy(message, "Index "), index), " out of bounds for length "), length);
    throw_like(thread, model, message);
}
