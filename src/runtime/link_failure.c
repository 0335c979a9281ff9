#include "runtime/link_failure.h"

#include "base/memory.h"
#include "heap/access.h"
#include "model/library.h"
#include "model/loader.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"

#define FROM_MESSAGE "(Ljava/lang/String;)V"

typedef struct {
    Class *class;  // NULL for a cause that is absent.
    const char *message;
} Summary;

struct LinkFailure {
    Summary error, cause;
};

static bool can_be_made_again(const Class *class, const Loader *loader) {
    return (class->loader->permanent || class->loader == loader) && !class_is_abstract(class) &&
           class_declared_method(class, "<init>", FROM_MESSAGE);
}

// A class that might not last, or that takes no message, gives way to its superclass.
static Summary summarize(Loader *loader, const Object *throwable) {
    Class *class = class_of(throwable);
    while (!can_be_made_again(class, loader)) class = class->super;
    AUTO_FREE char *message = string_to_utf8(load_reference(throwable, OFFSET_OF(throwable, detail_message)));
    return (Summary){class, message ? loader_copy_string(loader, message) : NULL};
}

LinkFailure *link_failure_of(Loader *loader, const Object *error) {
    LinkFailure *failure = loader_allocate(loader, sizeof *failure);
    failure->error = summarize(loader, error);
    const Object *cause = load_reference(error, OFFSET_OF(throwable, cause));
    if (cause && cause != error) failure->cause = summarize(loader, cause);
    return failure;
}

MAY_THROW static Object *make_again(Thread *thread, Class *class, const char *message) {
    Object *text = NULL;
    if (message && !(text = string_from_utf8(thread, message))) return NULL;
    return construct(thread, class, FROM_MESSAGE, ARGUMENTS(reference_value(text)));
}

void *throw_link_failure(Thread *thread, const LinkFailure *failure, const char *default_message) {
    HANDLE_SCOPE(thread);
    const char *message = failure->error.message ? failure->error.message : default_message;
    Handle error = handle_new(thread, make_again(thread, failure->error.class, message));
    if (!handle_get(error)) return NULL;
    if (failure->cause.class) {
        Object *cause = make_again(thread, failure->cause.class, failure->cause.message);
        if (!cause) return NULL;
        store_reference(handle_get(error), OFFSET_OF(throwable, cause), cause);
    }
    return throw_object(thread, handle_get(error));
}
