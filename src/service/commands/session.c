#include "service/commands/session.h"

#include "runtime/java_thread.h"
#include "service/service.h"

bool session_fail(Session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(session->fault, format, arguments);
    va_end(arguments);
    return false;
}

bool session_enter_java(Session *session) {
    Thread *thread = session->thread;
    return thread->java_thread || java_thread_adopt(thread, "Attach Listener", system_thread_group(), true);
}

bool session_load_agent(Session *session, const char *library, bool is_absolute_path, const char *arguments) {
    if (!session_enter_java(session)) return false;
    service_hooks.load_agent(session->thread, library, is_absolute_path, arguments, session->output);
    return true;
}
