// commands.c: the diagnostic commands as operations of the DiagnosticCommand bean, and heap dumps on request.
#include "jdk/management/interface.h"
#include "jdk/support.h"
#include "runtime/strings.h"
#include "service/commands/command.h"
#include "service/hprof/heap_dump.h"

static jobjectArray get_command_names(JNIEnv *env) {
    ENTER_VM(env);
    VECTOR(const char *) names = {0};
    for (const Command *command = NULL; (command = command_next(command, false));) VECTOR_PUSH(&names, command->name);
    Object *array = new_string_array(thread, names.items, names.count);
    VECTOR_FREE(&names);
    return local_reference(thread, array);
}

MAY_THROW static const Command *find_command(Thread *thread, const Object *name_string) {
    AUTO_FREE char *name = string_to_utf8(name_string);
    if (!name) return throw_null_pointer(thread);
    const Command *command = command_named(name, false);
    return command ? command : throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Unknown diagnostic command");
}

static void describe_commands(JNIEnv *env, jobjectArray names, CommandDescription *descriptions) {
    ENTER_VM(env);
    for (int32_t index = 0; index < array_length(object_of(names)); index++) {
        const Command *command = find_command(thread, array_load_reference(object_of(names), index));
        if (!command) return;
        descriptions[index] = (CommandDescription){
            .name = command->name,
            .description = command->description,
            .impact = impact_name(command->impact),
            .permission_class = "java.lang.management.ManagementPermission",
            .permission_name = command->audience == FOR_MONITORS ? "monitor" : "control",
            .is_enabled = true,
        };
        FOR_EACH_PARAMETER(command, parameter) descriptions[index].parameter_count++;
    }
}

// Later updates of the JDK also pass the count that describe_commands gave.
static void describe_parameters(JNIEnv *env, jstring name, ParameterDescription *descriptions) {
    ENTER_VM(env);
    const Command *command = find_command(thread, object_of(name));
    if (!command) return;
    int position = 0;
    FOR_EACH_PARAMETER(command, parameter) {
        *descriptions++ = (ParameterDescription){
            .name = parameter->name,
            .description = parameter->description,
            .type = parameter_type_name(parameter->type),
            .is_mandatory = parameter->use == BY_POSITION_REQUIRED,
            .is_option = parameter->use == BY_NAME,
            .position = parameter->use == BY_NAME ? -1 : position++,
        };
    }
}

static jstring execute_command(JNIEnv *env, jstring line_string) {
    ENTER_VM(env);
    AUTO_FREE char *line = string_to_utf8(object_of(line_string));
    if (!line) return throw_null_pointer(thread);
    TEXT_SCOPE(output);
    TEXT_SCOPE(fault);
    if (command_run_line(&(Session){.thread = thread, .output = &output, .fault = &fault}, line))
        return local_reference(thread, string_from_utf8(thread, text_string(&output)));
    return has_pending_exception(thread) ? NULL
                                         : throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "%s", text_string(&fault));
}

// The table never changes, so there is nothing to announce.
static void set_command_notification(UNUSED JNIEnv *env, UNUSED jboolean is_enabled) {}

static jint dump_heap(JNIEnv *env, jstring path_string, jboolean live_only) {
    ENTER_VM(env);
    AUTO_FREE char *path = string_to_utf8(object_of(path_string));
    TEXT_SCOPE(report);
    TEXT_SCOPE(fault);
    if (!path)
        throw_null_pointer(thread);
    else if (!heap_dump(thread, &(HeapDumpRequest){.path = path, .is_live_only = live_only}, &report, &fault))
        throw_new(thread, IO_EXCEPTION, "%s", text_string(&fault));
    return has_pending_exception(thread) ? JNI_ERR : JNI_OK;
}

void management_add_command_functions(ManagementFunctions *functions) {
    functions->get_command_names = get_command_names;
    functions->describe_commands = describe_commands;
    functions->describe_parameters = describe_parameters;
    functions->execute_command = execute_command;
    functions->set_command_notification = set_command_notification;
    functions->dump_heap = dump_heap;
}
