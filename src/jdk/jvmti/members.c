// members.c: what JVMTI tells of fields and methods.
#include "interpreter/body.h"
#include "jdk/jvmti/interface.h"

// ---- Fields ----

JVMTI_FUNCTION(GetFieldName, START | LIVE, true, CLASS(class), FIELD(field), ANY(char **, name),
               ANY(char **, signature), ANY(char **, generic)) {
    give_text(name, field_name(field));
    give_text(signature, field_descriptor(field));
    give_text(generic, attribute_text(field_holder(field)->file, field_info(field)->attributes, ATTRIBUTE_SIGNATURE));
    return JVMTI_ERROR_NONE;
}

#define FIELD_QUERY(Name, capability, type, expression)                                                  \
    JVMTI_FUNCTION(Name, START | LIVE, capability, CLASS(class), FIELD(field), NEEDED(type *, result)) { \
        *result = expression;                                                                            \
        return JVMTI_ERROR_NONE;                                                                         \
    }

FIELD_QUERY(GetFieldDeclaringClass, true, jclass, local_class(thread, field_holder(field)))
FIELD_QUERY(GetFieldModifiers, true, jint, field->access_flags)
FIELD_QUERY(IsFieldSynthetic, has->can_get_synthetic_attribute, jboolean, (field->access_flags & ACC_SYNTHETIC) != 0)

// ---- Methods ----

static bool is_declared_native(const Method *method) { return method_declared_flags(method) & ACC_NATIVE; }

JVMTI_FUNCTION(GetMethodName, START | LIVE, true, METHOD(method), ANY(char **, name), ANY(char **, signature),
               ANY(char **, generic)) {
    give_text(name, method_name(method));
    give_text(signature, method_descriptor(method));
    give_text(generic, attribute_text(method->holder->file, method->info->attributes, ATTRIBUTE_SIGNATURE));
    return JVMTI_ERROR_NONE;
}

#define METHOD_QUERY(Name, capability, needs_code, type, expression)                         \
    JVMTI_FUNCTION(Name, START | LIVE, capability, METHOD(method), NEEDED(type *, result)) { \
        if ((needs_code) && is_declared_native(method)) return JVMTI_ERROR_NATIVE_METHOD;    \
        *result = expression;                                                                \
        return JVMTI_ERROR_NONE;                                                             \
    }

METHOD_QUERY(GetMethodDeclaringClass, true, false, jclass, local_class(thread, method->holder))
METHOD_QUERY(GetMethodModifiers, true, false, jint, method_declared_flags(method))
METHOD_QUERY(GetMaxLocals, true, true, jint, method->info->max_locals)
METHOD_QUERY(GetArgumentsSize, true, true, jint, method->argument_slots)
METHOD_QUERY(IsMethodNative, true, false, jboolean, is_declared_native(method))
METHOD_QUERY(IsMethodSynthetic, has->can_get_synthetic_attribute, false, jboolean,
             (method->access_flags & ACC_SYNTHETIC) != 0)
METHOD_QUERY(IsMethodObsolete, true, false, jboolean, method->holder->is_obsolete)

JVMTI_FUNCTION(GetMethodLocation, START | LIVE, true, METHOD(method), NEEDED(jlocation *, first),
               NEEDED(jlocation *, last)) {
    if (is_declared_native(method)) return JVMTI_ERROR_NATIVE_METHOD;
    *first = method->info->code_length ? 0 : -1;
    *last = method->info->code_length - 1;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetBytecodes, START | LIVE, has->can_get_bytecodes, METHOD(method), NEEDED(jint *, length),
               NEEDED(unsigned char **, code)) {
    if (is_declared_native(method)) return JVMTI_ERROR_NATIVE_METHOD;
    *length = method->info->code_length;
    *code = memcpy(NEW_RESULTS(unsigned char, *length), method_bytecode(method), (size_t)*length);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetLineNumberTable, START | LIVE, has->can_get_line_numbers, METHOD(method), NEEDED(jint *, count),
               NEEDED(jvmtiLineNumberEntry **, table)) {
    if (is_declared_native(method)) return JVMTI_ERROR_NATIVE_METHOD;
    VECTOR(jvmtiLineNumberEntry) entries = {0};
    for (LineNumberIterator lines = line_numbers_iterate(method->holder->file, method->info);
         line_numbers_next(&lines);)
        VECTOR_PUSH(&entries, (jvmtiLineNumberEntry){lines.entry.start_bci, lines.entry.line});
    *count = (jint)entries.count;
    *table = entries.items;
    return entries.count ? JVMTI_ERROR_NONE : JVMTI_ERROR_ABSENT_INFORMATION;
}

static const char *generic_type_of(const Method *method, const LocalVariable *variable) {
    const ClassFile *file = method->holder->file;
    Attribute table = attribute_find(file, method->info->attributes, ATTRIBUTE_LOCAL_VARIABLE_TYPES);
    const LocalVariable *typed = table.data;
    for (int rest = ATTRIBUTE_COUNT(table, LocalVariable); rest > 0; rest--, typed++)
        if (typed->local == variable->local && typed->start_bci == variable->start_bci)
            return constant_utf8(file, typed->descriptor_index);
    return NULL;
}

// The parser keeps no empty table, so a method without variables is told from one without names by its class.
static bool names_variables(const Class *class) {
    for (int index = 0; index < class->method_count; index++)
        if (attribute_find(class->file, class->methods[index].info->attributes, ATTRIBUTE_LOCAL_VARIABLES).data)
            return true;
    return false;
}

JVMTI_FUNCTION(GetLocalVariableTable, LIVE, has->can_access_local_variables, METHOD(method), NEEDED(jint *, count),
               NEEDED(jvmtiLocalVariableEntry **, entries)) {
    if (is_declared_native(method)) return JVMTI_ERROR_NATIVE_METHOD;
    const ClassFile *file = method->holder->file;
    Attribute table = attribute_find(file, method->info->attributes, ATTRIBUTE_LOCAL_VARIABLES);
    if (!table.data && !names_variables(method->holder)) return JVMTI_ERROR_ABSENT_INFORMATION;
    *entries = NEW_RESULTS(jvmtiLocalVariableEntry, *count = ATTRIBUTE_COUNT(table, LocalVariable));
    for (int index = 0; index < *count; index++) {
        const LocalVariable *variable = (const LocalVariable *)table.data + index;
        jvmtiLocalVariableEntry *entry = *entries + index;
        *entry = (jvmtiLocalVariableEntry){
            .start_location = variable->start_bci, .length = variable->length, .slot = variable->local};
        give_text(&entry->name, constant_utf8(file, variable->name_index));
        give_text(&entry->signature, constant_utf8(file, variable->descriptor_index));
        give_text(&entry->generic_signature, generic_type_of(method, variable));
    }
    return JVMTI_ERROR_NONE;
}
