// natives.h: shorthand for the native halves of tests. Define CLASS first, with underscores for dots.
#pragma once

#include <jni.h>

#define PASTE_NAME(class, name) Java_##class##_##name
#define NATIVE_NAME(class, name) PASTE_NAME(class, name)
#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL NATIVE_NAME(CLASS, name)(JNIEnv * env, jobject self __VA_OPT__(, ) __VA_ARGS__)
#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
