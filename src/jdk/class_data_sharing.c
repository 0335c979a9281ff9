// class_data_sharing.c: the library's hooks for HotSpot's archives. Sharing is reported as off, and nothing is
// archived.
#include "jdk/entry.h"

EXPORT jboolean JVM_IsSharingEnabled(UNUSED JNIEnv *env) { return JNI_FALSE; }
EXPORT jboolean JVM_IsCDSDumpingEnabled(UNUSED JNIEnv *env) { return JNI_FALSE; }
EXPORT jboolean JVM_IsDumpingClassList(UNUSED JNIEnv *env) { return JNI_FALSE; }

// Zero makes the library take its seed from the clock.
EXPORT jlong JVM_GetRandomSeedForDumping(void) { return 0; }

EXPORT void JVM_InitializeFromArchive(UNUSED JNIEnv *env, UNUSED jclass class) {}
EXPORT void JVM_LogLambdaFormInvoker(UNUSED JNIEnv *env, UNUSED jstring line) {}

// The library calls the rest only when there is an archive, or when a tool asks for one.
static void *refuse(JNIEnv *env) {
    ENTER_VM(env);
    return throw_new(thread, UNSUPPORTED_OPERATION_EXCEPTION, "class data sharing is not supported");
}

EXPORT void JVM_DefineArchivedModules(JNIEnv *env, ...) { refuse(env); }
EXPORT void JVM_RegisterLambdaProxyClassForArchiving(JNIEnv *env, ...) { refuse(env); }
EXPORT jclass JVM_LookupLambdaProxyClassFromArchive(JNIEnv *env, ...) { return refuse(env); }
EXPORT void JVM_DumpClassListToFile(JNIEnv *env, ...) { refuse(env); }
EXPORT void JVM_DumpDynamicArchive(JNIEnv *env, ...) { refuse(env); }
