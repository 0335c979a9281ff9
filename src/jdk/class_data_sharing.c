// class_data_sharing.c: the library's hooks for HotSpot's archives. Sharing is reported as off, so that the library
// asks for no lambda class; the objects that cache/objects/ restores are in their fields before it looks.
#include "cache/objects/boot_layer.h"
#include "jdk/entry.h"

EXPORT jboolean JVM_IsSharingEnabled(UNUSED JNIEnv *env) { return JNI_FALSE; }
EXPORT jboolean JVM_IsCDSDumpingEnabled(UNUSED JNIEnv *env) { return JNI_FALSE; }
EXPORT jboolean JVM_IsDumpingClassList(UNUSED JNIEnv *env) { return JNI_FALSE; }

// Zero makes the library take its seed from the clock.
EXPORT jlong JVM_GetRandomSeedForDumping(void) { return 0; }

EXPORT void JVM_InitializeFromArchive(UNUSED JNIEnv *env, UNUSED jclass class) {}
EXPORT void JVM_LogLambdaFormInvoker(UNUSED JNIEnv *env, UNUSED jstring line) {}

EXPORT void JVM_DefineArchivedModules(JNIEnv *env, UNUSED jobject platform_loader, UNUSED jobject system_loader) {
    ENTER_VM(env);
    if (!boot_layer_define_modules(thread)) return;
}

// The library calls the rest only when there is an archive, or when a tool asks for one.
static void *refuse(JNIEnv *env) {
    ENTER_VM(env);
    return throw_new(thread, UNSUPPORTED_OPERATION_EXCEPTION, "class data sharing is not supported");
}

EXPORT void JVM_RegisterLambdaProxyClassForArchiving(JNIEnv *env, ...) { refuse(env); }
EXPORT jclass JVM_LookupLambdaProxyClassFromArchive(JNIEnv *env, ...) { return refuse(env); }
EXPORT void JVM_DumpClassListToFile(JNIEnv *env, ...) { refuse(env); }
EXPORT void JVM_DumpDynamicArchive(JNIEnv *env, ...) { refuse(env); }
