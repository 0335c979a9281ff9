// The native methods of Jni.java.
#define CLASS natives_Jni
#include "../support/natives.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static JavaVM *vm;
static jclass test_class;
static jobject strong, weak;

static jint successor(JNIEnv *env, jclass class, jint value) { return value + 1; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loading_vm, void *reserved) {
    vm = loading_vm;
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) != JNI_OK) return JNI_ERR;
    test_class = JNI(NewGlobalRef, JNI(FindClass, "natives/Jni"));
    JNINativeMethod method = {"registered", "(I)I", (void *)successor};
    return JNI(RegisterNatives, test_class, &method, 1) == JNI_OK ? JNI_VERSION_10 : JNI_ERR;
}

NATIVE(jdouble, mix, jbyte a, jdouble b, jlong c, jfloat d, jchar e, jobject f, jint g, jdouble h, jshort i, jlong j,
       jfloat k, jboolean l, jdouble m, jdouble n, jint o, jfloat p, jdouble q, jobject r, jdouble s) {
    return a + b + c + d + e + g + h + i + j + k + l + m + n + o + p + q + s + (JNI(IsSameObject, f, r) ? 1000 : 0);
}

NATIVE(jbyte, narrow, jint value) { return (jbyte)value; }
NATIVE(jint, over_1loaded__I, jint value) { return value; }
NATIVE(jint, over_1loaded___3I, jintArray values) { return JNI(GetArrayLength, values); }

NATIVE(jstring, touchFields) {
    jfieldID counter = JNI(GetFieldID, JNI(GetObjectClass, self), "counter", "J");
    JNI(SetLongField, self, counter, JNI(GetLongField, self, counter) + 1);
    return JNI(GetStaticObjectField, test_class, JNI(GetStaticFieldID, test_class, "label", "Ljava/lang/String;"));
}

NATIVE(jstring, reverse, jstring text) {
    jsize length = JNI(GetStringLength, text);
    const jchar *units = JNI(GetStringChars, text, NULL);
    jchar reversed[length];
    for (jsize index = 0; index < length; index++) reversed[index] = units[length - 1 - index];
    JNI(ReleaseStringChars, text, units);
    return JNI(NewString, reversed, length);
}

NATIVE(jint, utf8Length, jstring text) {
    const char *bytes = JNI(GetStringUTFChars, text, NULL);
    jint length = (jint)strlen(bytes);
    jstring copy = JNI(NewStringUTF, bytes);
    JNI(ReleaseStringUTFChars, text, bytes);
    return JNI(GetStringUTFLength, copy) == length ? length : -1;
}

static void double_each(jint *values, jsize length) {
    for (jsize index = 0; index < length; index++) values[index] *= 2;
}

// Once in each of the three ways to reach an array.
NATIVE(void, doubleAll, jintArray array) {
    jsize length = JNI(GetArrayLength, array);
    jint region[length];
    JNI(GetIntArrayRegion, array, 0, length, region);
    double_each(region, length);
    JNI(SetIntArrayRegion, array, 0, length, region);

    jint *elements = JNI(GetIntArrayElements, array, NULL);
    double_each(elements, length);
    JNI(ReleaseIntArrayElements, array, elements, 0);

    elements = JNI(GetPrimitiveArrayCritical, array, NULL);
    double_each(elements, length);
    JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
}

// Holds all the objects in local references across a collection.
NATIVE(jobjectArray, makeMany, jint count) {
    if (JNI(PushLocalFrame, count + 3) != JNI_OK) return NULL;
    jclass integer = JNI(FindClass, "java/lang/Integer"), system = JNI(FindClass, "java/lang/System");
    jmethodID constructor = JNI(GetMethodID, integer, "<init>", "(I)V");
    jobject objects[count];
    for (jint index = 0; index < count; index++) objects[index] = JNI(NewObject, integer, constructor, index);
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
    jobjectArray array = JNI(NewObjectArray, count, integer, NULL);
    for (jint index = 0; index < count; index++) JNI(SetObjectArrayElement, array, index, objects[index]);
    return JNI(PopLocalFrame, array);
}

NATIVE(jint, descend, jint depth) {
    static jmethodID again;
    if (!again) again = JNI(GetStaticMethodID, self, "descendFromNative", "(I)I");
    return depth ? 1 + JNI(CallStaticIntMethodA, self, again, &(jvalue){.i = depth - 1}) : 0;
}

NATIVE(void, raise, jstring message) {
    const char *bytes = JNI(GetStringUTFChars, message, NULL);
    JNI(ThrowNew, JNI(FindClass, "java/lang/IllegalStateException"), bytes);
    JNI(ReleaseStringUTFChars, message, bytes);
}

NATIVE(jthrowable, catching, jobject action) {
    JNI(CallVoidMethod, action, JNI(GetMethodID, JNI(FindClass, "java/lang/Runnable"), "run", "()V"));
    jthrowable thrown = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    return thrown;
}

NATIVE(void, remember, jobject strongly, jobject weakly) {
    strong = JNI(NewGlobalRef, strongly);
    weak = JNI(NewWeakGlobalRef, weakly);
}

NATIVE(jobject, recall, jboolean weakly) { return JNI(NewLocalRef, weakly ? weak : strong); }

NATIVE(jobject, wrapGreeting) {
    static char greeting[] = "hi";
    return JNI(NewDirectByteBuffer, greeting, sizeof greeting);
}

NATIVE(jboolean, enter, jobject lock) { return JNI(MonitorEnter, lock) == JNI_OK; }
NATIVE(jboolean, exit, jobject lock) { return JNI(MonitorExit, lock) == JNI_OK; }

static void *attach_and_call(void *unused) {
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) != JNI_EDETACHED) abort();
    JavaVMAttachArgs arguments = {JNI_VERSION_10, "attached", NULL};
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, &arguments) != JNI_OK) abort();
    JNI(CallStaticVoidMethod, test_class, JNI(GetStaticMethodID, test_class, "fromAttachedThread", "()V"));
    if ((*vm)->DetachCurrentThread(vm) != JNI_OK) abort();
    return NULL;
}

NATIVE(void, runOnAttachedThread) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, attach_and_call, NULL) == 0) pthread_join(thread, NULL);
}
