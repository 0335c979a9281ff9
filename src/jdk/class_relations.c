// class_relations.c: how classes enclose one another, form nests and permit subclasses, as java.lang.Class shows it.
#include "base/vector.h"
#include "jdk/entry.h"
#include "jdk/reflection.h"
#include "runtime/access_control.h"
#include "runtime/allocation.h"
#include "runtime/loading.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"

typedef VECTOR(Class *) ClassVector;

// Frees the vector. NULL if an exception cut its collection short.
static jobjectArray finish_class_array(Thread *thread, ClassVector *classes) {
    Object *array = has_pending_exception(thread) ? NULL : new_class_array(thread, classes->items, classes->count);
    VECTOR_FREE(classes);
    return local_reference(thread, array);
}

static Attribute class_attribute(const Class *class, AttributeKind kind) {
    return class->file ? attribute_find(class->file, class->file->attributes, kind) : (Attribute){0};
}

static IndexList class_indices(const Class *class, AttributeKind kind) {
    return class->file ? attribute_indices(class->file, class->file->attributes, kind) : (IndexList){0};
}

// Inner classes.

typedef struct InnerClasses {
    const InnerClass *start, *end;
} InnerClasses;

static InnerClasses inner_classes(const Class *class) {
    Attribute attribute = class_attribute(class, ATTRIBUTE_INNER_CLASSES);
    const InnerClass *start = attribute.data;
    return (InnerClasses){start, start ? start + ATTRIBUTE_COUNT(attribute, InnerClass) : NULL};
}

// Whether an entry of user's constant pool, or the 0 that stands for none, has the name of `class`.
static bool names_class(const Class *user, int index, const Class *class) {
    if (user == class && index == user->file->this_class) return true;
    return index && strcmp(constant_class_name(user->file, index), class->name) == 0;
}

static const InnerClass *own_inner_class_entry(const Class *class) {
    return class->file ? class_file_own_inner_class(class->file) : NULL;
}

MAY_THROW static bool check_membership(Thread *thread, Class *outer, const Class *inner) {
    InnerClasses entries = inner_classes(outer);
    for (const InnerClass *entry = entries.start; entry != entries.end; entry++) {
        if (!names_class(outer, entry->outer_class_index, outer) ||
            !names_class(outer, entry->inner_class_index, inner))
            continue;
        const Class *member = resolve_class(thread, outer, entry->inner_class_index);
        if (!member) return false;
        if (member == inner) return true;
    }
    return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR, "%s and %s disagree on InnerClasses attribute",
                     external_name(outer).text, external_name(inner).text);
}

EXPORT jclass JVM_GetDeclaringClass(JNIEnv *env, jclass reference) {
    ENTER_VM(env);
    Class *class = class_of_jclass(reference);
    const InnerClass *entry = own_inner_class_entry(class);
    if (!entry || !entry->outer_class_index) return NULL;
    Class *outer = resolve_class(thread, class, entry->outer_class_index);
    return outer && check_membership(thread, outer, class) ? local_class(thread, outer) : NULL;
}

EXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv *env, jclass reference) {
    ENTER_VM(env);
    Class *class = class_of_jclass(reference);
    ClassVector members = {0};
    InnerClasses entries = inner_classes(class);
    for (const InnerClass *entry = entries.start; entry != entries.end; entry++) {
        if (!names_class(class, entry->outer_class_index, class)) continue;
        Class *member = resolve_class(thread, class, entry->inner_class_index);
        if (!member) break;
        VECTOR_PUSH(&members, member);
    }
    return finish_class_array(thread, &members);
}

EXPORT jstring JVM_GetSimpleBinaryName(JNIEnv *env, jclass reference) {
    ENTER_VM(env);
    const Class *class = class_of_jclass(reference);
    const InnerClass *entry = own_inner_class_entry(class);
    if (!entry || !entry->name_index) return NULL;
    return local_reference(thread, intern_utf8(thread, constant_utf8(class->file, entry->name_index)));
}

// The enclosing class, then the method's name and descriptor, which are null in an initializer.
EXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv *env, jclass reference) {
    ENTER_VM(env);
    Class *class = class_of_jclass(reference);
    const EnclosingMethod *enclosing = class_attribute(class, ATTRIBUTE_ENCLOSING_METHOD).data;
    if (!enclosing) return NULL;
    const Class *outer = resolve_class(thread, class, enclosing->class_index);
    jobjectArray info = outer ? local_reference(thread, new_array(thread, library.object_array, 3)) : NULL;
    if (!info) return NULL;
    array_store_reference(object_of(info), 0, class_mirror(outer));

    int member = enclosing->name_and_type_index;
    if (!member) return info;
    const int texts[] = {constant_first_index(class->file, member), constant_second_index(class->file, member)};
    for (int32_t position = 0; position < 2; position++) {
        Object *text = string_from_utf8(thread, constant_utf8(class->file, texts[position]));
        if (!text) return NULL;
        array_store_reference(object_of(info), 1 + position, text);
    }
    return info;
}

// Nests and sealed classes.

// Lists of nest members and of permitted subclasses leave out what cannot be resolved: *listed is then NULL.
MAY_THROW static bool resolve_listed_class(Thread *thread, Class *lister, uint16_t index, Class **listed) {
    *listed = resolve_class(thread, lister, index);
    if (!*listed) {
        if (exception_is(thread->pending_exception, VIRTUAL_MACHINE_ERROR)) return false;
        take_pending_exception(thread);
    } else if (!(*listed)->file) {
        *listed = NULL;
    }
    return true;
}

MAY_THROW static Class *nest_host_of(Thread *thread, jclass reference) {
    Class *class = class_of_jclass(reference);
    return class->file ? class_nest_host(thread, class) : class;
}

EXPORT jclass JVM_GetNestHost(JNIEnv *env, jclass class) {
    ENTER_VM(env);
    return local_class(thread, nest_host_of(thread, class));
}

EXPORT jboolean JVM_AreNestMates(JNIEnv *env, jclass left, jclass right) {
    ENTER_VM(env);
    const Class *host = nest_host_of(thread, left);
    return host && host == nest_host_of(thread, right);
}

EXPORT jobjectArray JVM_GetNestMembers(JNIEnv *env, jclass class) {
    ENTER_VM(env);
    Class *host = nest_host_of(thread, class);
    if (!host) return NULL;
    ClassVector members = {0};
    VECTOR_PUSH(&members, host);

    IndexList listed = class_indices(host, ATTRIBUTE_NEST_MEMBERS);
    for (int position = 0; position < listed.count && !has_pending_exception(thread); position++) {
        Class *member;
        if (resolve_listed_class(thread, host, listed.items[position], &member) && member &&
            class_nest_host(thread, member) == host)
            VECTOR_PUSH(&members, member);
    }
    return finish_class_array(thread, &members);
}

EXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv *env, jclass reference) {
    ENTER_VM(env);
    Class *class = class_of_jclass(reference);
    IndexList listed = class_indices(class, ATTRIBUTE_PERMITTED_SUBCLASSES);
    if (!listed.items) return NULL;

    ClassVector subclasses = {0};
    for (int position = 0; position < listed.count; position++) {
        Class *subclass;
        if (!resolve_listed_class(thread, class, listed.items[position], &subclass)) break;
        if (subclass) VECTOR_PUSH(&subclasses, subclass);
    }
    return finish_class_array(thread, &subclasses);
}
