// A host that embeds the VM whose library it is given, and runs hello.Hello from hello.jar.
#include <dlfcn.h>
#include <jni.h>

int main(int count, char **arguments) {
    void *library = count == 2 ? dlopen(arguments[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
    jint (*create)(JavaVM **, void **, void *) = library ? dlsym(library, "JNI_CreateJavaVM") : NULL;
    JavaVMInitArgs options = {JNI_VERSION_10, 1, &(JavaVMOption){"-Djava.class.path=hello.jar"}};
    JavaVM *vm;
    JNIEnv *env;
    if (!create || create(&vm, (void **)&env, &options) != JNI_OK) return 1;

    jclass hello = (*env)->FindClass(env, "hello/Hello");
    jmethodID method = hello ? (*env)->GetStaticMethodID(env, hello, "main", "([Ljava/lang/String;)V") : NULL;
    if (method) (*env)->CallStaticVoidMethod(env, hello, method, NULL);
    return (*env)->ExceptionCheck(env) || (*vm)->DestroyJavaVM(vm) != JNI_OK;
}
