// assertions.c: the assertion options, for Class and ClassLoader.
#include "runtime/assertions.h"

#include "jdk/entry.h"
#include "jdk/named_fields.h"
#include "jdk/support.h"
#include "runtime/allocation.h"
#include "runtime/loading.h"

EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, UNUSED jclass unused, jclass reference) {
    ENTER_VM_LEAF(env);
    const Class *class = class_of_jclass(reference);
    return class->file && assertions_enabled_for(class->name, class->loader->named == boot_loader);
}

MAY_THROW static Object *new_names(Thread *thread, const AssertionDirectives *directives) {
    AUTO_FREE const char **names = checked_calloc(directives->count + 1, sizeof *names);
    for (uint32_t index = 0; index < directives->count; index++) names[index] = directives->items[index].name;
    return new_string_array(thread, names, directives->count);
}

MAY_THROW static Object *new_states(Thread *thread, const AssertionDirectives *directives) {
    Object *states = new_primitive_array(thread, TYPE_BOOLEAN, (int32_t)directives->count);
    for (uint32_t index = 0; states && index < directives->count; index++)
        ARRAY_ELEMENTS(bool, states)[index] = directives->items[index].is_enabled;
    return states;
}

EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, UNUSED jclass unused) {
    ENTER_VM(env);
    Class *class = require_boot_class(thread, "java/lang/AssertionStatusDirectives");
    jobject result = class ? local_reference(thread, new_object(thread, class)) : NULL;
    if (!result) return NULL;
    Handle directives = handle_of(result);
    NAMED_PRIMITIVE(bool, handle_get(directives), "deflt") = assertions.user_default;
    bool filled = FILL_NAMED_REFERENCE(thread, directives, "classes", new_names(thread, &assertions.classes)) &&
                  FILL_NAMED_REFERENCE(thread, directives, "classEnabled", new_states(thread, &assertions.classes)) &&
                  FILL_NAMED_REFERENCE(thread, directives, "packages", new_names(thread, &assertions.packages)) &&
                  FILL_NAMED_REFERENCE(thread, directives, "packageEnabled", new_states(thread, &assertions.packages));
    return filled ? result : NULL;
}
