// classes.c: what JVMTI tells of classes.
#include "classfile/reconstitution.h"
#include "jdk/jvmti/interface.h"
#include "jdk/jvmti/transformation.h"
#include "model/loader.h"

// A collector that is marking must learn that the class is wanted again.
static void add_class(Thread *thread, References *found, const Class *class) {
    if (!class_is_primitive(class)) VECTOR_PUSH(found, local_reference(thread, keep_alive(class_mirror(class))));
}

JVMTI_FUNCTION(GetLoadedClasses, LIVE, true, NEEDED(jint *, count), NEEDED(jclass **, classes)) {
    References found = {0};
    for (const Loader *loader = first_loader(); loader; loader = loader->next)
        for (const Class *class = LOAD_ACQUIRE(&loader->classes); class; class = class->next_in_loader)
            add_class(thread, &found, class);
    return give_references(&found, count, classes);
}

static void add_with_arrays(Thread *thread, References *found, const Class *class) {
    for (; class; class = LOAD_ACQUIRE(&class->array_class)) add_class(thread, found, class);
}

JVMTI_FUNCTION(GetClassLoaderClasses, LIVE, true, ANY(jobject, reference), NEEDED(jint *, count),
               NEEDED(jclass **, classes)) {
    Object *object = object_of(reference);
    if (object && !is_instance(object, library.class_loader)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    References found = {0};
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_LONG; type++)
        add_with_arrays(thread, &found, library.primitive_arrays[type]);
    Loader *loader = object ? class_loader_record(object) : boot_loader;
    if (loader) {
        MUTEX_SCOPE(&loader->lock);
        STRING_MAP_FOR_EACH(&loader->dictionary, entry) {
            if (((const Class *)entry->value)->is_published) add_with_arrays(thread, &found, entry->value);
        }
    }
    return give_references(&found, count, classes);
}

// A hidden class's suffix follows a dot, which no other name can hold.
static char *signature_of(Class *class) {
    if (class_is_primitive(class)) return checked_format("%c", basic_type_letter(class->element_type));
    char *signature = checked_format(class_is_array(class) ? "%s" : "L%s;", class->name);
    if (class_element(class)->is_hidden) *strrchr(signature, '+') = '.';
    return signature;
}

JVMTI_FUNCTION(GetClassSignature, START | LIVE, true, CLASS(class), ANY(char **, signature), ANY(char **, generic)) {
    if (signature) *signature = signature_of(class);
    give_text(generic, class->file ? attribute_text(class->file, class->file->attributes, ATTRIBUTE_SIGNATURE) : NULL);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetClassStatus, START | LIVE, true, CLASS(class), NEEDED(jint *, status)) {
    if (!class->file) {
        *status = class_is_array(class) ? JVMTI_CLASS_STATUS_ARRAY : JVMTI_CLASS_STATUS_PRIMITIVE;
        return JVMTI_ERROR_NONE;
    }
    ClassState state = LOAD_ACQUIRE(&class->state);
    *status = (state >= CLASS_LINKED ? JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED : 0) |
              (state == CLASS_INITIALIZED ? JVMTI_CLASS_STATUS_INITIALIZED : 0) |
              (state == CLASS_ERRONEOUS ? JVMTI_CLASS_STATUS_ERROR : 0);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetSourceFileName, START | LIVE, has->can_get_source_file_name, CLASS(class), NEEDED(char **, name)) {
    give_text(name, class->file ? class_file_source_file(class->file) : NULL);
    return *name ? JVMTI_ERROR_NONE : JVMTI_ERROR_ABSENT_INFORMATION;
}

JVMTI_FUNCTION(GetSourceDebugExtension, START | LIVE, has->can_get_source_debug_extension, CLASS(class),
               NEEDED(char **, text)) {
    if (!class->file) return JVMTI_ERROR_ABSENT_INFORMATION;
    Attribute extension = attribute_find(class->file, class->file->attributes, ATTRIBUTE_SOURCE_DEBUG_EXTENSION);
    if (!extension.length) return JVMTI_ERROR_ABSENT_INFORMATION;
    *text = checked_strndup(extension.data, extension.length);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetClassModifiers, START | LIVE, true, CLASS(class), NEEDED(jint *, modifiers)) {
    *modifiers = class->modifiers | (class->access_flags & ACC_SUPER);
    return JVMTI_ERROR_NONE;
}

static bool is_prepared(const Class *class) { return !class->file || class_is_linked(class); }

JVMTI_FUNCTION(GetClassMethods, START | LIVE, true, CLASS(class), NEEDED(jint *, count),
               NEEDED(jmethodID **, methods)) {
    if (!is_prepared(class)) return JVMTI_ERROR_CLASS_NOT_PREPARED;
    *methods = NEW_RESULTS(jmethodID, *count = class->method_count);
    for (int index = 0; index < *count; index++) (*methods)[index] = (jmethodID) & class->methods[index];
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetClassFields, START | LIVE, true, CLASS(class), NEEDED(jint *, count), NEEDED(jfieldID **, fields)) {
    if (!is_prepared(class)) return JVMTI_ERROR_CLASS_NOT_PREPARED;
    *fields = NEW_RESULTS(jfieldID, *count = class->field_count);
    for (int index = 0; index < *count; index++) (*fields)[index] = (jfieldID) & class->fields[index];
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetImplementedInterfaces, START | LIVE, true, CLASS(class), NEEDED(jint *, count),
               NEEDED(jclass **, interfaces)) {
    if (!is_prepared(class)) return JVMTI_ERROR_CLASS_NOT_PREPARED;
    References found = {0};
    for (int index = 0; class->file && index < class->interface_count; index++)
        add_class(thread, &found, class->interfaces[index]);
    return give_references(&found, count, interfaces);
}

JVMTI_FUNCTION(GetClassVersionNumbers, START | LIVE, true, CLASS(class), NEEDED(jint *, minor), NEEDED(jint *, major)) {
    if (!class->file) return JVMTI_ERROR_ABSENT_INFORMATION;
    *minor = class->file->minor_version;
    *major = class->file->major_version;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetConstantPool, START | LIVE, has->can_get_constant_pool, CLASS(class), NEEDED(jint *, count),
               NEEDED(jint *, size), NEEDED(unsigned char **, bytes)) {
    if (!class->file) return JVMTI_ERROR_ABSENT_INFORMATION;
    Text pool = {0};
    reconstitute_constant_pool(&pool, class->file);
    *count = class->file->constant_count;
    *size = (jint)pool.length;
    *bytes = (unsigned char *)text_take(&pool);
    return JVMTI_ERROR_NONE;
}

#define CLASS_TEST(Name, test)                                                           \
    JVMTI_FUNCTION(Name, START | LIVE, true, CLASS(class), NEEDED(jboolean *, result)) { \
        *result = test(class);                                                           \
        return JVMTI_ERROR_NONE;                                                         \
    }

CLASS_TEST(IsInterface, class_is_interface)
CLASS_TEST(IsArrayClass, class_is_array)
CLASS_TEST(IsModifiableClass, class_is_modifiable)

JVMTI_FUNCTION(GetClassLoader, START | LIVE, true, CLASS(class), NEEDED(jobject *, loader)) {
    *loader = local_reference(thread, loader_object(class->loader));
    return JVMTI_ERROR_NONE;
}
