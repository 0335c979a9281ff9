// null_pointer_exception.c: the native of java.lang.NullPointerException.
#include "base/options.h"
#include "jdk/entry.h"
#include "runtime/backtrace.h"
#include "runtime/null_message.h"
#include "runtime/strings.h"

EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable exception) {
    if (!options.show_code_details_in_exception_messages) return NULL;
    ENTER_VM(env);
    Method *method;
    int32_t bci;
    if (!backtrace_origin(object_of(exception), &method, &bci) || method_is_native(method)) return NULL;
    TEXT_SCOPE(message);
    if (!describe_null_pointer(&message, method->holder->file, method->info, bci)) return NULL;
    return local_reference(thread, string_from_utf8(thread, text_string(&message)));
}
