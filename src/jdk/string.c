// string.c: String.intern.
#include "jdk/entry.h"
#include "jdk/natives.h"
#include "runtime/strings.h"

static bool intern(Thread *thread, Value *locals, Value *result) {
    result->ref = intern_string(thread, ARGUMENT(0).ref);
    return true;
}

VM_NATIVES(string, "java/lang/String", {"intern", "()Ljava/lang/String;", intern});

EXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
    if (!string) return NULL;
    ENTER_VM_LEAF(env);
    return local_reference(thread, intern_string(thread, object_of(string)));
}
