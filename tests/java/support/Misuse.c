// The native method of Misuse.java.
#define CLASS support_Misuse
#include "natives.h"

#include <pthread.h>
#include <string.h>

#define MISTAKE(name) if (strcmp(mistake, name) == 0)

static JavaVM *vm;

static void *borrow_env(void *borrowed) {
    JNIEnv *env = borrowed;
    return JNI(FindClass, "java/lang/Object");
}

static void *attach_and_borrow_env(void *borrowed) {
    void *own;
    (*vm)->AttachCurrentThread(vm, &own, NULL);
    return borrow_env(borrowed);
}

static void *borrow_local(void *local) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    return JNI(GetObjectClass, local);
}

static void on_other_thread(void *(*run)(void *), void *argument) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, argument);
    pthread_join(thread, NULL);
}

static void misuse_references(JNIEnv *env, const char *mistake, jobject instance) {
    jobject local = JNI(NewLocalRef, instance), global = JNI(NewGlobalRef, instance);
    MISTAKE("deleted-local") JNI(DeleteLocalRef, local), JNI(GetObjectClass, local);
    MISTAKE("deleted-global") JNI(DeleteGlobalRef, global), JNI(GetObjectClass, global);
    MISTAKE("local-as-global") JNI(DeleteGlobalRef, local);
    MISTAKE("popped-local") {
        JNI(PushLocalFrame, 1);
        local = JNI(NewLocalRef, instance);
        JNI(PopLocalFrame, NULL);
        JNI(GetObjectClass, local);
    }
    MISTAKE("borrowed-local") on_other_thread(borrow_local, local);
    MISTAKE("null-object") JNI(GetObjectClass, NULL);
    MISTAKE("object-as-class") JNI(GetSuperclass, instance);
    MISTAKE("object-as-string") JNI(GetStringLength, instance);
    MISTAKE("object-as-array") JNI(GetArrayLength, instance);
    MISTAKE("object-as-throwable") JNI(Throw, instance);
}

static void misuse_members(JNIEnv *env, const char *mistake, jclass class, jobject instance) {
    jfieldID count = JNI(GetFieldID, class, "count", "I"), total = JNI(GetStaticFieldID, class, "total", "J");
    jmethodID echo = JNI(GetMethodID, class, "echo", "(Ljava/lang/Object;)Ljava/lang/Object;");
    MISTAKE("field-type") JNI(GetLongField, instance, count);
    MISTAKE("static-field-type") JNI(SetStaticIntField, class, total, 1);
    MISTAKE("field-holder") JNI(GetIntField, class, count);
    MISTAKE("static-field") JNI(GetLongField, instance, total);
    MISTAKE("null-method") JNI(CallVoidMethod, instance, NULL);
    MISTAKE("receiver") JNI(CallObjectMethod, class, echo, NULL);
    MISTAKE("instance-method") JNI(CallStaticObjectMethod, class, echo, NULL);
    MISTAKE("result-type") JNI(CallIntMethod, instance, echo, NULL);
    MISTAKE("argument") JNI(CallObjectMethod, instance, echo, &echo);
}

static void misuse_arrays(JNIEnv *env, const char *mistake, jintArray numbers) {
    jint *elements = JNI(GetIntArrayElements, numbers, NULL);
    MISTAKE("element-type") JNI(GetLongArrayElements, numbers, NULL);
    MISTAKE("overrun") elements[4] = 1;
    MISTAKE("underrun") elements[-1] = 1;
    MISTAKE("wrong-release") {
        JNI(GetPrimitiveArrayCritical, numbers, NULL);
        JNI(ReleasePrimitiveArrayCritical, numbers, elements, 0);
    }
    JNI(ReleaseIntArrayElements, numbers, elements, 0);

    elements = JNI(GetPrimitiveArrayCritical, numbers, NULL);
    MISTAKE("call-while-critical") JNI(GetArrayLength, numbers);
    MISTAKE("critical-overrun") elements[4] = 1;
    JNI(ReleasePrimitiveArrayCritical, numbers, elements, 0);
}

NATIVE(void, commit, jstring name, jobject instance, jintArray numbers) {
    JNI(GetJavaVM, &vm);
    const char *mistake = JNI(GetStringUTFChars, name, NULL);
    MISTAKE("unattached-thread") on_other_thread(borrow_env, env);
    MISTAKE("wrong-thread") on_other_thread(attach_and_borrow_env, env);
    MISTAKE("descriptor") JNI(FindClass, "Ljava/lang/String;");
    MISTAKE("call-while-pending") JNI(FindClass, "Absent"), JNI(GetArrayLength, numbers), JNI(ExceptionClear);
    misuse_references(env, mistake, instance);
    misuse_members(env, mistake, self, instance);
    misuse_arrays(env, mistake, numbers);
    JNI(ReleaseStringUTFChars, name, mistake);
}
