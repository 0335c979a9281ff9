// object.c: the natives of java.lang.Object, and those of System and Thread that concern any object.
#include "jdk/entry.h"
#include "jdk/natives.h"
#include "runtime/array_copy.h"
#include "runtime/identity_hash.h"
#include "runtime/monitor.h"

static bool object_get_class(UNUSED Thread *thread, Value *locals, Value *result) {
    result->ref = class_mirror(class_of(ARGUMENT(0).ref));
    return true;
}

static int32_t hash_or_zero(Object *object) { return object ? identity_hash(object) : 0; }

static bool object_hash_code(UNUSED Thread *thread, Value *locals, Value *result) {
    result->i = hash_or_zero(ARGUMENT(0).ref);
    return true;
}

static bool object_clone(Thread *thread, Value *locals, Value *result) {
    result->ref = clone_object(thread, ARGUMENT(0).ref);
    return result->ref;
}

static bool object_wait(Thread *thread, Value *locals, UNUSED Value *result) {
    return monitor_wait(thread, ARGUMENT(0).ref, WIDE_ARGUMENT(1).j);
}

static bool object_notify(Thread *thread, Value *locals, UNUSED Value *result) {
    return monitor_notify(thread, ARGUMENT(0).ref, false);
}

static bool object_notify_all(Thread *thread, Value *locals, UNUSED Value *result) {
    return monitor_notify(thread, ARGUMENT(0).ref, true);
}

VM_NATIVES(object, "java/lang/Object",  //
           {"getClass", "()Ljava/lang/Class;", object_get_class}, {"hashCode", "()I", object_hash_code},
           {"clone", "()Ljava/lang/Object;", object_clone}, {"wait", "(J)V", object_wait},
           {"notify", "()V", object_notify}, {"notifyAll", "()V", object_notify_all});

static bool system_arraycopy(Thread *thread, Value *locals, UNUSED Value *result) {
    return array_copy(thread, ARGUMENT(0).ref, ARGUMENT(1).i, ARGUMENT(2).ref, ARGUMENT(3).i, ARGUMENT(4).i);
}

VM_NATIVES(system, "java/lang/System",  //
           {"arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", system_arraycopy},
           {"identityHashCode", "(Ljava/lang/Object;)I", object_hash_code});

EXPORT jint JVM_IHashCode(JNIEnv *env, jobject object) {
    ENTER_VM_LEAF(env);
    return hash_or_zero(object_of(object));
}

EXPORT void JVM_ArrayCopy(JNIEnv *env, UNUSED jclass system, jobject source, jint source_index, jobject destination,
                          jint destination_index, jint count) {
    ENTER_VM(env);
    leave_pending(
        array_copy(thread, object_of(source), source_index, object_of(destination), destination_index, count));
}

EXPORT jboolean JVM_HoldsLock(JNIEnv *env, UNUSED jclass thread_class, jobject object) {
    ENTER_VM(env);
    if (object) return monitor_is_held(thread, object_of(object));
    throw_without_message(thread, NULL_POINTER_EXCEPTION);
    return JNI_FALSE;
}
