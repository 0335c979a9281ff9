// reference.c: the natives of java.lang.ref.Reference and PhantomReference.
#include "heap/references.h"
#include "jdk/entry.h"
#include "jdk/natives.h"

// Comparing does not hand the referent out, so it is not kept alive.
static bool refers_to(const Object *reference, const Object *object) {
    return load_reference_volatile(reference, OFFSET_OF(reference, referent)) == object;
}

static void clear(Object *reference) { store_reference(reference, OFFSET_OF(reference, referent), NULL); }

static bool reference_refers_to(UNUSED Thread *thread, Value *locals, Value *result) {
    result->i = refers_to(ARGUMENT(0).ref, ARGUMENT(1).ref);
    return true;
}

static bool reference_clear(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    clear(ARGUMENT(0).ref);
    return true;
}

VM_NATIVES(reference, "java/lang/ref/Reference",  //
           {"refersTo0", "(Ljava/lang/Object;)Z", reference_refers_to}, {"clear0", "()V", reference_clear});

VM_NATIVES(phantom_reference, "java/lang/ref/PhantomReference",
           {"refersTo0", "(Ljava/lang/Object;)Z", reference_refers_to});

EXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    ENTER_VM_LEAF(env);
    return refers_to(object_of(reference), object_of(object));
}

EXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    return JVM_ReferenceRefersTo(env, reference, object);
}

EXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference) {
    ENTER_VM_LEAF(env);
    clear(object_of(reference));
}

EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env) {
    ENTER_VM_LEAF(env);
    return local_reference(thread, references_take_pending());
}

EXPORT jboolean JVM_HasReferencePendingList(UNUSED JNIEnv *env) { return references_are_pending(); }

EXPORT void JVM_WaitForReferencePendingList(JNIEnv *env) {
    ENTER_VM_LEAF(env);
    references_await_pending(thread);
}
