// This program is a host: it loads the VM that was built, and takes it through its one life. The tests run in order.
#include "base/common.h"
#include "testing.h"

#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)

enum { THREAD_COUNT = 8, CALLS_PER_THREAD = 20000 };

static __typeof__(JNI_CreateJavaVM) *create_vm;
static __typeof__(JNI_GetCreatedJavaVMs) *get_created_vms;
static JavaVM *vm;
static jobject counter;

static JNIEnv *own_env(void) {
    JNIEnv *env;
    return (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) == JNI_OK ? env : NULL;
}

static jint create(jint version, JavaVM **created) {
    JavaVMOption options[] = {
        {.optionString = "-Dgreeting=hello"}, {.optionString = "-Xcheck:jni"}, {.optionString = "-Xunknown"}};
    JNIEnv *env;
    return create_vm(created, (void **)&env, &(JavaVMInitArgs){version, COUNT_OF(options), options, JNI_TRUE});
}

static jsize count_vms(void) {
    JavaVM *found;
    jsize count;
    assert_int_equal(get_created_vms(&found, 1, &count), JNI_OK);
    return count;
}

static jvalue call(JNIEnv *env, jobject receiver, const char *name, const char *descriptor) {
    jclass class = JNI(GetObjectClass, receiver);
    jmethodID method = JNI(GetMethodID, class, name, descriptor);
    JNI(DeleteLocalRef, class);
    if (descriptor[2] == 'I') return (jvalue){.i = JNI(CallIntMethod, receiver, method)};
    if (descriptor[2] == 'Z') return (jvalue){.z = JNI(CallBooleanMethod, receiver, method)};
    return (jvalue){.l = JNI(CallObjectMethod, receiver, method)};
}

static bool has_text(JNIEnv *env, jstring string, const char *expected) {
    const char *text = JNI(GetStringUTFChars, string, NULL);
    bool is_equal = strcmp(text, expected) == 0;
    JNI(ReleaseStringUTFChars, string, text);
    return is_equal;
}

static void a_vm_is_created_once(UNUSED void **state) {
    void *library = dlopen(BUILT_JDK "/lib/server/libjvm.so", RTLD_NOW | RTLD_GLOBAL);
    if (!library) fail_msg("%s", dlerror());
    create_vm = dlsym(library, "JNI_CreateJavaVM");
    get_created_vms = dlsym(library, "JNI_GetCreatedJavaVMs");
    assert_int_equal(count_vms(), 0);
    assert_int_equal(create(0x7fff0000, &vm), JNI_EVERSION);
    assert_int_equal(create(JNI_VERSION_10, &vm), JNI_OK);
    assert_int_equal(count_vms(), 1);
    assert_int_equal(create(JNI_VERSION_10, &(JavaVM *){NULL}), JNI_EEXIST);
}

static void the_host_calls_java(UNUSED void **state) {
    JNIEnv *env = own_env();
    jclass system = JNI(FindClass, "java/lang/System");
    jmethodID get = JNI(GetStaticMethodID, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    assert_true(has_text(env, JNI(CallStaticObjectMethod, system, get, JNI(NewStringUTF, "greeting")), "hello"));

    assert_null(JNI(CallStaticObjectMethod, system, get, NULL));
    jthrowable exception = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    assert_true(JNI(IsInstanceOf, exception, JNI(FindClass, "java/lang/NullPointerException")));
}

// Returns what went wrong, or NULL: cmocka's assertions are for the main thread.
static void *count_while_attached(void *is_daemon) {
    if (own_env()) return "attached from the start";
    JNIEnv *env;
    JavaVMAttachArgs arguments = {.version = JNI_VERSION_10, .name = "guest"};
    if ((is_daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env, &arguments))
        return "cannot attach";
    jclass class = JNI(FindClass, "java/lang/Thread");
    jobject self =
        JNI(CallStaticObjectMethod, class, JNI(GetStaticMethodID, class, "currentThread", "()Ljava/lang/Thread;"));
    if (!has_text(env, call(env, self, "getName", "()Ljava/lang/String;").l, "guest")) return "wrong name";
    if (call(env, self, "isDaemon", "()Z").z != (is_daemon != NULL)) return "wrong daemon status";
    for (int round = 0; round < CALLS_PER_THREAD; round++) {
        call(env, counter, "incrementAndGet", "()I");
        JNI(DeleteLocalRef, JNI(NewByteArray, 1000));  // So that there are collections.
    }
    return (*vm)->DetachCurrentThread(vm) != JNI_OK || own_env() ? "cannot detach" : NULL;
}

static void threads_attach_and_detach(UNUSED void **state) {
    JNIEnv *env = own_env();
    jclass class = JNI(FindClass, "java/util/concurrent/atomic/AtomicInteger");
    counter = JNI(NewGlobalRef, JNI(NewObject, class, JNI(GetMethodID, class, "<init>", "()V")));
    pthread_t threads[THREAD_COUNT];
    for (int index = 0; index < THREAD_COUNT; index++)
        pthread_create(&threads[index], NULL, count_while_attached, index % 2 ? threads : NULL);
    for (int index = 0; index < THREAD_COUNT; index++) {
        void *fault;
        pthread_join(threads[index], &fault);
        if (fault) fail_msg("%s", (char *)fault);
    }
    assert_int_equal(call(env, counter, "get", "()I").i, THREAD_COUNT * CALLS_PER_THREAD);
}

static pthread_barrier_t attached;
static bool is_finished;

static void *linger(UNUSED void *argument) {
    void *env;
    (*vm)->AttachCurrentThread(vm, &env, NULL);
    pthread_barrier_wait(&attached);
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    STORE_RELEASE(&is_finished, true);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

static void destruction_waits_for_other_threads(UNUSED void **state) {
    pthread_t thread;
    pthread_barrier_init(&attached, NULL, 2);
    pthread_create(&thread, NULL, linger, NULL);
    pthread_barrier_wait(&attached);
    assert_int_equal((*vm)->DestroyJavaVM(vm), JNI_OK);
    assert_true(LOAD_ACQUIRE(&is_finished));
    pthread_join(thread, NULL);
    assert_int_equal(count_vms(), 0);
    assert_int_equal(create(JNI_VERSION_10, &vm), JNI_ERR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vm_is_created_once),
        cmocka_unit_test(the_host_calls_java),
        cmocka_unit_test(threads_attach_and_detach),
        cmocka_unit_test(destruction_waits_for_other_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
