// strings.c: JNI's access to strings. Characters are always copied, since most strings are held as Latin-1.
#include "runtime/strings.h"

#include <stdlib.h>

#include "jdk/jni/functions.h"

static jstring new_string(JNIEnv *env, const jchar *units, jsize length) {
    ENTER_VM(env);
    if (length < 0) return throw_new(thread, NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", length);
    return local_reference(thread, string_from_utf16(thread, units, length));
}

static jstring new_string_utf(JNIEnv *env, const char *text) {
    if (!text) return NULL;
    ENTER_VM(env);
    return local_reference(thread, string_from_utf8(thread, text));
}

static jsize get_length(JNIEnv *env, jstring string) {
    ENTER_VM_LEAF(env);
    return string_length(object_of(string));
}

static jsize get_utf_length(JNIEnv *env, jstring reference) {
    ENTER_VM_LEAF(env);
    const Object *string = object_of(reference);
    size_t length = string_utf8_length(string, 0, string_length(string));
    return (jsize)MINIMUM(length, INT32_MAX - 1);
}

static const jchar *get_chars(JNIEnv *env, jstring reference, jboolean *is_copy) {
    ENTER_VM_LEAF(env);
    const Object *string = object_of(reference);
    int32_t length = string_length(string);
    jchar *units = malloc(((size_t)length + 1) * sizeof *units);
    if (!units) return NULL;
    string_get_utf16(string, 0, length, units);
    units[length] = 0;
    report_copy(is_copy, true);
    return units;
}

static const char *get_utf_chars(JNIEnv *env, jstring string, jboolean *is_copy) {
    ENTER_VM_LEAF(env);
    report_copy(is_copy, true);
    return string_to_utf8(object_of(string));
}

static void release_chars(UNUSED JNIEnv *env, UNUSED jstring string, const jchar *units) { free((void *)units); }
static void release_utf_chars(UNUSED JNIEnv *env, UNUSED jstring string, const char *text) { free((void *)text); }

MAY_THROW static bool check_region(Thread *thread, jstring string, jsize start, jsize count) {
    if (start >= 0 && count >= 0 && start <= string_length(object_of(string)) - count) return true;
    return throw_without_message(thread, STRING_INDEX_OUT_OF_BOUNDS_EXCEPTION);
}

static void get_region(JNIEnv *env, jstring string, jsize start, jsize count, jchar *units) {
    ENTER_VM(env);
    if (check_region(thread, string, start, count) && count) string_get_utf16(object_of(string), start, count, units);
}

static void get_utf_region(JNIEnv *env, jstring string, jsize start, jsize count, char *text) {
    ENTER_VM(env);
    if (check_region(thread, string, start, count) && text) string_get_utf8(object_of(string), start, count, text);
}

void jni_add_string_functions(JniFunctions *functions) {
    functions->NewString = new_string;
    functions->NewStringUTF = new_string_utf;
    functions->GetStringLength = get_length;
    functions->GetStringUTFLength = get_utf_length;
    functions->GetStringChars = functions->GetStringCritical = get_chars;
    functions->ReleaseStringChars = functions->ReleaseStringCritical = release_chars;
    functions->GetStringUTFChars = get_utf_chars;
    functions->ReleaseStringUTFChars = release_utf_chars;
    functions->GetStringRegion = get_region;
    functions->GetStringUTFRegion = get_utf_region;
}
