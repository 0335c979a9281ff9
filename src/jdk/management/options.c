// options.c: the VM's options, as HotSpotDiagnosticMXBean shows and changes them.
#include "base/options.h"

#include "base/memory.h"
#include "jdk/management/interface.h"
#include "jdk/support.h"
#include "runtime/strings.h"

// The options that may change while the VM runs: whoever uses one reads it anew each time.
static struct ManageableOption {
    const void *field;
    bool is_changed;
} manageable_options[] = {
    {&options.min_heap_free_ratio, false},
    {&options.max_heap_free_ratio, false},
    {&options.show_code_details_in_exception_messages, false},
};

static struct ManageableOption *as_manageable(const Option *option) {
    for (size_t index = 0; index < COUNT_OF(manageable_options); index++)
        if (manageable_options[index].field == option->value) return &manageable_options[index];
    return NULL;
}

static jobjectArray get_option_names(JNIEnv *env) {
    ENTER_VM(env);
    const char *names[option_count];
    for (size_t index = 0; index < option_count; index++) names[index] = option_table[index].name;
    return local_reference(thread, new_string_array(thread, names, option_count));
}

MAY_THROW static bool describe_option(Thread *thread, const Option *option, OptionDescription *description) {
    const struct ManageableOption *manageable = as_manageable(option);
    *description = (OptionDescription){
        .name = local_reference(thread, string_from_utf8(thread, option->name)),
        .type = VALUE_LONG,
        .origin = manageable && manageable->is_changed ? ORIGIN_MANAGEMENT
                  : option->is_given                   ? ORIGIN_COMMAND_LINE
                                                       : ORIGIN_DEFAULT,
        .is_writeable = manageable != NULL,
        .is_external = manageable != NULL,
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

// The least free ratio stays at or below the greatest.
MAY_THROW static bool set_free_ratio(Thread *thread, const Option *option, int64_t value) {
    int lowest = option->value == &options.max_heap_free_ratio ? options.min_heap_free_ratio : 0;
    int highest = option->value == &options.min_heap_free_ratio ? options.max_heap_free_ratio : 100;
    if (value < lowest || value > highest)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "%s=%lld is outside the allowed range [ %d ... %d ]",
                         option->name, (long long)value, lowest, highest);
    *(int *)option->value = (int)value;
    return true;
}

// The library has checked the type of the value, and calls from one thread at a time. No collection runs meanwhile,
// since the thread is RUNNING.
static void set_option(JNIEnv *env, jstring name_string, jvalue value) {
    ENTER_VM(env);
    AUTO_FREE char *name = string_to_utf8(object_of(name_string));
    const Option *option = name ? option_named(name, strlen(name)) : NULL;
    struct ManageableOption *manageable = option ? as_manageable(option) : NULL;
    if (!manageable) {
        throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "This flag is not writeable.");
        return;
    }
    if (option->type == OPTION_bool)
        *(bool *)option->value = value.z;
    else if (!set_free_ratio(thread, option, value.j))
        return;
    manageable->is_changed = true;
}

void management_add_option_functions(ManagementFunctions *functions) {
    functions->get_option_names = get_option_names;
    functions->get_options = get_options;
    functions->set_option = set_option;
}
