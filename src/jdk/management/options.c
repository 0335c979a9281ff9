// options.c: the VM's options, as HotSpotDiagnosticMXBean shows and changes them.
#include "base/options.h"

#include "base/manageable_options.h"
#include "base/memory.h"
#include "jdk/management/interface.h"
#include "jdk/support.h"
#include "runtime/strings.h"

static jobjectArray get_option_names(JNIEnv *env) {
    ENTER_VM(env);
    const char *names[option_count];
    for (size_t index = 0; index < option_count; index++) names[index] = option_table[index].name;
    return local_reference(thread, new_string_array(thread, names, option_count));
}

MAY_THROW static bool describe_option(Thread *thread, const Option *option, OptionDescription *description) {
    *description = (OptionDescription){
        .name = local_reference(thread, string_from_utf8(thread, option->name)),
        .type = VALUE_LONG,
        .origin = option->is_changed ? ORIGIN_MANAGEMENT
                  : option->is_given ? ORIGIN_COMMAND_LINE
                                     : ORIGIN_DEFAULT,
        .is_writeable = option_is_manageable(option),
        .is_external = option_is_manageable(option),
    };
    if (!description->name) return false;
    switch (option->type) {
    case OPTION_int: description->value.j = *(int *)option->value; break;
    case OPTION_size_t: description->value.j = (jlong)(*(size_t *)option->value); break;
    case OPTION_bool:
        description->type = VALUE_BOOLEAN;
        description->value.z = *(bool *)option->value;
        break;
    case OPTION_double:
        description->type = VALUE_DOUBLE;
        description->value.d = *(double *)option->value;
        break;
    case OPTION_OptionString: {
        OptionString text = *(OptionString *)option->value;
        description->type = VALUE_STRING;
        description->value.l = local_reference(thread, string_from_utf8(thread, text ? text : ""));
        return description->value.l;
    }
    }
    return true;
}

// Describes the named options, or all if there are no names, and returns how many it found.
static jint get_options(JNIEnv *env, jobjectArray names, OptionDescription *descriptions, jint capacity) {
    ENTER_VM(env);
    jint available = names ? array_length(object_of(names)) : (jint)option_count, found = 0;
    for (jint index = 0; index < MINIMUM(available, capacity); index++) {
        const Option *option = names ? NULL : &option_table[index];
        if (names) {
            AUTO_FREE char *name = string_to_utf8(array_load_reference(object_of(names), index));
            if (name) option = option_named(name, strlen(name));
        }
        descriptions[index].name = NULL;
        if (option && !describe_option(thread, option, &descriptions[index])) return 0;
        found += option != NULL;
    }
    return found;
}

// The value as it would be written, which the caller frees. The library has checked its type.
static char *value_text(const Option *option, jvalue value) {
    switch (option->type) {
    case OPTION_bool: return checked_strdup(value.z ? "true" : "false");
    case OPTION_double: return checked_format("%.17g", value.d);
    case OPTION_OptionString: return value.l ? string_to_utf8(object_of(value.l)) : checked_strdup("");
    default: return checked_format("%lld", (long long)value.j);
    }
}

static void set_option(JNIEnv *env, jstring name_string, jvalue value) {
    ENTER_VM(env);
    AUTO_FREE char *name = string_to_utf8(object_of(name_string));
    Option *option = name ? option_named(name, strlen(name)) : NULL;
    if (!option) {
        throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Flag does not exist.");
        return;
    }
    AUTO_FREE char *text = value_text(option, value);
    TEXT_SCOPE(fault);
    if (!option_change(option, text, &fault)) throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "%s", text_string(&fault));
}

void management_add_option_functions(ManagementFunctions *functions) {
    functions->get_option_names = get_option_names;
    functions->get_options = get_options;
    functions->set_option = set_option;
}
