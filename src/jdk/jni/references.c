// references.c: JNI's local, global and weak references.
#include "heap/heap.h"
#include "jdk/jni/functions.h"

// Handles grow on demand, so this only turns away absurd requests, as HotSpot does.
enum { MAX_LOCAL_CAPACITY = 65536 };

static RootSet global_references, weak_references;

static jobject new_reference_in(RootSet *set, JNIEnv *env, jobject reference) {
    ENTER_VM_LEAF(env);
    Object *object = object_of(reference);
    return object ? (jobject)root_new(set, object) : NULL;
}

static jobject new_global(JNIEnv *env, jobject reference) {
    return new_reference_in(&global_references, env, reference);
}
static jweak new_weak(JNIEnv *env, jobject reference) { return new_reference_in(&weak_references, env, reference); }

static void delete_global_or_weak(JNIEnv *env, jobject reference) {
    if (!reference) return;
    ENTER_VM_LEAF(env);
    root_release((Object **)reference);
}

static jobject new_local(JNIEnv *env, jobject reference) {
    ENTER_VM_LEAF(env);
    return local_reference(thread, object_of(reference));
}

static void delete_local(JNIEnv *env, jobject reference) {
    if (!reference) return;
    ENTER_VM_LEAF(env);
    handle_delete(thread, handle_of(reference));
}

static jint ensure_local_capacity(UNUSED JNIEnv *env, jint capacity) {
    return capacity >= 0 && capacity <= MAX_LOCAL_CAPACITY ? JNI_OK : JNI_ERR;
}

static jint push_local_frame(JNIEnv *env, jint capacity) {
    if (ensure_local_capacity(env, capacity) != JNI_OK) return JNI_ERR;
    ENTER_VM_LEAF(env);
    local_frame_push(thread);
    return JNI_OK;
}

static jobject pop_local_frame(JNIEnv *env, jobject result) {
    ENTER_VM_LEAF(env);
    Object *object = object_of(result);
    local_frame_pop(thread);
    return local_reference(thread, object);
}

// Comparing a weak reference does not make its object reachable.
static jboolean is_same_object(JNIEnv *env, jobject left, jobject right) {
    ENTER_VM_LEAF(env);
    return handle_get(handle_of(left)) == handle_get(handle_of(right));
}

jobjectRefType jni_reference_type(Thread *thread, jobject reference) {
    Object **slot = (Object **)reference;
    if (handle_belongs_to(thread, slot)) return JNILocalRefType;
    if (root_set_contains(&global_references, slot)) return JNIGlobalRefType;
    return root_set_contains(&weak_references, slot) ? JNIWeakGlobalRefType : JNIInvalidRefType;
}

static jobjectRefType get_reference_type(JNIEnv *env, jobject reference) {
    ENTER_VM_LEAF(env);
    return jni_reference_type(thread, reference);
}

void jni_add_reference_functions(JniFunctions *functions) {
    heap_add_strong_roots(&global_references);
    heap_add_weak_roots(&weak_references);
    functions->NewGlobalRef = new_global;
    functions->DeleteGlobalRef = delete_global_or_weak;
    functions->NewWeakGlobalRef = new_weak;
    functions->DeleteWeakGlobalRef = delete_global_or_weak;
    functions->NewLocalRef = new_local;
    functions->DeleteLocalRef = delete_local;
    functions->EnsureLocalCapacity = ensure_local_capacity;
    functions->PushLocalFrame = push_local_frame;
    functions->PopLocalFrame = pop_local_frame;
    functions->IsSameObject = is_same_object;
    functions->GetObjectRefType = get_reference_type;
}
