// The C half of Native.java.
#include <jni.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Native_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)
#define JNI(function, ...) (*env)->function(env, ##__VA_ARGS__)
#define REPEAT for (int index = 0; index < 100; index++)

static JavaVM *vm;
static jclass native_class, failure_class;
static jfieldID count_field, link_field;
static jmethodID constructor, next_method, join_method, refuse_method;
static char storage[16384 + 1];

static jclass keep_class(JNIEnv *env, const char *name) {
    jclass class = JNI(FindClass, name);
    return JNI(NewGlobalRef, class);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loading_vm, void *reserved) {
    JNIEnv *env;
    vm = loading_vm;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10);
    native_class = keep_class(env, "Native");
    failure_class = keep_class(env, "java/lang/IllegalArgumentException");
    count_field = JNI(GetFieldID, native_class, "count", "I");
    link_field = JNI(GetFieldID, native_class, "link", "Ljava/lang/Object;");
    constructor = JNI(GetMethodID, native_class, "<init>", "()V");
    next_method = JNI(GetMethodID, native_class, "next", "(I)I");
    join_method = JNI(GetStaticMethodID, native_class, "join", "(Ljava/lang/Object;JD)J");
    refuse_method = JNI(GetStaticMethodID, native_class, "refuse", "()V");
    return JNI_VERSION_10;
}

NATIVE(void, nothing) {}
NATIVE(jint, sum, jint left, jint right) { return left + right; }
NATIVE(jobject, same, jobject argument) { return argument; }
NATIVE(jint, locked) { return 1; }

NATIVE(jdouble, mix, jint a, jlong b, jdouble c, jfloat d, jint e, jlong f, jdouble g, jint h, jint j, jlong k) {
    return a + b + c + d + e + f + g + h + j + k;
}

NATIVE(jlong, fields) {
    jlong sum = 0;
    REPEAT {
        jint count = JNI(GetIntField, self, count_field);
        JNI(SetIntField, self, count_field, count);
        jobject link = JNI(GetObjectField, self, link_field);
        JNI(SetObjectField, self, link_field, link);
        JNI(DeleteLocalRef, link);
        sum += count;
    }
    return sum;
}

NATIVE(jlong, callMethods) {
    jlong sum = 0;
    REPEAT sum += JNI(CallIntMethod, self, next_method, index);
    return sum;
}

NATIVE(jlong, callStaticMethods) {
    jlong sum = 0;
    REPEAT sum += JNI(CallStaticLongMethod, self, join_method, self, (jlong)index, 2.5);
    return sum;
}

NATIVE(jobject, create) { return JNI(NewObject, self, constructor); }

NATIVE(jlong, region, jbyteArray bytes, jint length) {
    JNI(GetByteArrayRegion, bytes, 0, length, (jbyte *)storage);
    JNI(SetByteArrayRegion, bytes, 0, length, (jbyte *)storage);
    return JNI(GetArrayLength, bytes);
}

NATIVE(jlong, elements, jintArray values) {
    jint *copy = JNI(GetIntArrayElements, values, NULL);
    jlong first = copy[0];
    JNI(ReleaseIntArrayElements, values, copy, 0);
    return first;
}

NATIVE(jlong, critical, jbyteArray bytes) {
    jbyte *elements = JNI(GetPrimitiveArrayCritical, bytes, NULL);
    jlong first = elements[0];
    JNI(ReleasePrimitiveArrayCritical, bytes, elements, 0);
    return first;
}

NATIVE(jbyteArray, newBytes, jint length) { return JNI(NewByteArray, length); }

NATIVE(jlong, objectElements, jobjectArray objects) {
    REPEAT {
        jobject element = JNI(GetObjectArrayElement, objects, index);
        JNI(SetObjectArrayElement, objects, index, element);
        JNI(DeleteLocalRef, element);
    }
    return JNI(GetArrayLength, objects);
}

NATIVE(jlong, utf, jstring text) {
    const char *copy = JNI(GetStringUTFChars, text, NULL);
    jlong length = strlen(copy);
    JNI(ReleaseStringUTFChars, text, copy);
    return length;
}

NATIVE(jlong, chars, jstring text) {
    const jchar *copy = JNI(GetStringChars, text, NULL);
    jlong last = copy[JNI(GetStringLength, text) - 1];
    JNI(ReleaseStringChars, text, copy);
    return last;
}

NATIVE(jstring, newWideString, jint length) {
    static jchar units[sizeof storage];
    return JNI(NewString, units, length);
}

NATIVE(jstring, newString, jint length) {
    memset(storage, 'a', length);
    storage[length] = 0;
    return JNI(NewStringUTF, storage);
}

NATIVE(jlong, localReferences, jobject object, jint count) {
    jlong made = 0;
    JNI(PushLocalFrame, 16);
    for (int index = 0; index < count; index++) made += JNI(NewLocalRef, object) != NULL;
    JNI(PopLocalFrame, NULL);
    return made;
}

NATIVE(jlong, globalReferences, jobject object, jint count) {
    jobject *references = malloc(count * sizeof *references);
    for (int index = 0; index < count; index++) references[index] = JNI(NewGlobalRef, object);
    for (int index = 0; index < count; index++) JNI(DeleteGlobalRef, references[index]);
    free(references);
    return count;
}

NATIVE(jlong, weakReferences, jobject object) {
    jlong same = 0;
    REPEAT {
        jweak weak = JNI(NewWeakGlobalRef, object);
        same += JNI(IsSameObject, weak, object);
        JNI(DeleteWeakGlobalRef, weak);
    }
    return same;
}

NATIVE(jlong, address, jobject buffer) {
    return JNI(GetDirectBufferAddress, buffer) ? JNI(GetDirectBufferCapacity, buffer) : 0;
}

NATIVE(jobject, wrap) { return JNI(NewDirectByteBuffer, storage, sizeof storage); }
NATIVE(void, fail) { JNI(ThrowNew, failure_class, "refused"); }

NATIVE(jlong, catchFailure) {
    JNI(CallStaticVoidMethod, self, refuse_method);
    jthrowable thrown = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    return thrown != NULL;
}

NATIVE(jlong, lookUp) {
    jclass list = JNI(FindClass, "java/util/ArrayList");
    return JNI(GetMethodID, list, "add", "(Ljava/lang/Object;)Z") && JNI(GetFieldID, list, "modCount", "I");
}

NATIVE(jlong, inspect, jobject object) {
    jlong sum = 0;
    REPEAT {
        jclass class = JNI(GetObjectClass, object);
        sum += JNI(IsInstanceOf, object, class) + JNI(ExceptionCheck);
        JNI(DeleteLocalRef, class);
    }
    return sum;
}

NATIVE(jlong, monitors, jobject object) {
    jlong failures = 0;
    REPEAT {
        failures += JNI(MonitorEnter, object);
        failures += JNI(MonitorExit, object);
    }
    return failures;
}

NATIVE(jlong, register) {
    JNINativeMethod method = {"sum", "(II)I", Java_Native_sum};
    return JNI(RegisterNatives, self, &method, 1);
}

static void *visit(void *result) {
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    *(jlong *)result = JNI(CallStaticLongMethod, native_class, join_method, native_class, (jlong)1, 1.0);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(jlong, attach) {
    pthread_t visitor;
    jlong result = 0;
    pthread_create(&visitor, NULL, visit, &result);
    pthread_join(visitor, NULL);
    return result;
}
