// callers.c: who is calling, as the library's access checks see it. Frames that merely pass a call on do not count.
#include "base/vector.h"
#include "jdk/entry.h"
#include "jdk/natives.h"
#include "jdk/reflection.h"
#include "model/loader.h"
#include "runtime/loading.h"
#include "thread/frame_iterator.h"

static bool passes_call_on(const Method *method) {
    if (method->linker || (method->info->flags & ANNOTATED_LAMBDA_FORM)) return true;
    if (method_is_caller_sensitive(method))
        return is_boot_class(method->holder, "java/lang/reflect/Method") && strcmp(method_name(method), "invoke") == 0;
    return is_boot_class(method->holder->super, "jdk/internal/reflect/MethodAccessorImpl");
}

// The top frame is getCallerClass itself, and the next one is the method that wants to know.
MAY_THROW static bool find_caller(Thread *thread, Object **mirror) {
    *mirror = NULL;
    JavaFrame frame = java_frame_top(thread);
    for (int depth = 0; frame.method; depth++, java_frame_next(&frame)) {
        if (depth == 1 && !method_is_caller_sensitive(frame.method))
            return throw_new(thread, INTERNAL_ERROR, "CallerSensitive annotation expected at frame %d", depth);
        if (depth > 1 && !passes_call_on(frame.method)) {
            *mirror = class_mirror(frame.method->holder);
            break;
        }
    }
    return true;
}

static bool native_get_caller_class(Thread *thread, UNUSED Value *locals, Value *result) {
    return find_caller(thread, &result->ref);
}

VM_NATIVES(callers, "jdk/internal/reflect/Reflection", {"getCallerClass", NULL, native_get_caller_class});

EXPORT jclass JVM_GetCallerClass(JNIEnv *env) {
    ENTER_VM(env);
    Object *mirror;
    return find_caller(thread, &mirror) ? local_reference(thread, mirror) : NULL;
}

EXPORT jobjectArray JVM_GetClassContext(JNIEnv *env) {
    ENTER_VM(env);
    VECTOR(Class *) classes = {0};
    for (JavaFrame frame = java_frame_top(thread); frame.method; java_frame_next(&frame))
        if (!method_is_native(frame.method) && !passes_call_on(frame.method))
            VECTOR_PUSH(&classes, frame.method->holder);
    Object *context = new_class_array(thread, classes.items, classes.count);
    VECTOR_FREE(&classes);
    return local_reference(thread, context);
}

// The loaders of generated reflection accessors are not the user's.
EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv *env) {
    ENTER_VM_LEAF(env);
    for (JavaFrame frame = java_frame_top(thread); frame.method; java_frame_next(&frame)) {
        const Class *class = frame.method->holder;
        if (!class->is_unchecked && !class->loader->named->trusted)
            return local_reference(thread, loader_object(class->loader));
    }
    return NULL;
}
