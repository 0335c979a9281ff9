#include "jdk/entry.h"

Object *null_root;

Handle entry_set_exception_aside(Thread *thread) { return handle_new(thread, take_pending_exception(thread)); }

void entry_restore_exception(Thread *thread, Handle exception) {
    if (!has_pending_exception(thread)) thread->pending_exception = handle_get(exception);
    handle_delete(thread, exception);
}
