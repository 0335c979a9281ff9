#include "jdk/jvmti/agents.h"

#include "base/log.h"
#include "jdk/invocation.h"
#include "jdk/jvmti/events.h"
#include "os/file.h"
#include "os/library.h"
#include "runtime/properties.h"
#include "runtime/strings.h"

typedef jint (*AgentEntry)(JavaVM *vm, char *arguments, void *reserved);

// In the order of their loading. The list only grows, and is read without a lock.
typedef struct Agent {
    struct Agent *next;
    AgentKind kind;
    char *name, *arguments;
    void *library;
} Agent;

static Agent *first_agent;

#define FOR_EACH_AGENT(agent) for (Agent *agent = LOAD_ACQUIRE(&first_agent); agent; agent = LOAD_ACQUIRE(&agent->next))

static Agent *new_agent(AgentKind kind, const char *library, const char *arguments) {
    Agent *agent = checked_malloc(sizeof *agent);
    *agent = (Agent){
        .kind = kind, .name = checked_strdup(library), .arguments = arguments ? checked_strdup(arguments) : NULL};
    return agent;
}

static void append(Agent *agent) {
    for (Agent **link = &first_agent, *found = NULL; !COMPARE_AND_SET(link, &found, agent); found = NULL)
        link = &found->next;
}

void agents_add(AgentKind kind, const char *library, const char *arguments) {
    append(new_agent(kind, library, arguments));
}

// A name is looked for in the JDK, and then wherever the system looks.
static bool open_library(Agent *agent) {
    if (agent->kind == AGENT_BY_PATH) return (agent->library = os_library_open(agent->name));
    AUTO_FREE char *file_name = checked_format("lib%s.so", agent->name);
    AUTO_FREE char *in_jdk = jdk_library_path(file_name);
    return (agent->library = os_library_open(os_file_exists(in_jdk) ? in_jdk : file_name));
}

static bool fail_to_load(const char *fault, const Agent *agent, const char *detail) {
    log_error("Error occurred during initialization of VM\n%s %s%s%s", fault, agent->name, *detail ? " " : "", detail);
    return false;
}

static bool load(Agent *agent) {
    if (!open_library(agent)) {
        AUTO_FREE char *detail = checked_format(
            "%s, with error: %s", agent->kind == AGENT_BY_PATH ? "in absolute path" : "on the library path",
            os_library_error());
        return fail_to_load("Could not find agent library", agent, detail);
    }
    AgentEntry entry = (AgentEntry)os_library_symbol(agent->library, "Agent_OnLoad");
    if (!entry && agent->kind == AGENT_OF_OLD) entry = (AgentEntry)os_library_symbol(agent->library, "JVM_OnLoad");
    if (!entry) return fail_to_load("Could not find Agent_OnLoad function in the agent library:", agent, "");
    return entry(&java_vm, agent->arguments, NULL) == JNI_OK ||
           fail_to_load("agent library failed to init:", agent, "");
}

bool agents_load(void) {
    FOR_EACH_AGENT(agent) {
        if (!load(agent)) return false;
    }
    jvmti_phase = JVMTI_PHASE_PRIMORDIAL;
    return true;
}

// A VM that was started without a Java agent need not have the module.
static bool load_instrument_module(Thread *thread) {
    HANDLE_SCOPE(thread);
    Handle name = handle_new(thread, string_from_utf8(thread, "java.instrument"));
    return handle_get(name) &&
           call_modules(thread, "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;", (Handle[3]){name});
}

static bool attach(Thread *thread, Agent *agent, Text *reply) {
    if (!strcmp(agent->name, "instrument") && !load_instrument_module(thread)) {
        text_printf(reply, "%s: the module java.instrument could not be loaded\n",
                    external_name(class_of(take_pending_exception(thread))).text);
        return false;
    }
    EVENT_SCOPE(thread);
    thread_leave_running(thread, THREAD_IN_NATIVE);
    AgentEntry entry = open_library(agent) ? (AgentEntry)os_library_symbol(agent->library, "Agent_OnAttach") : NULL;
    jint status = entry ? entry(&java_vm, agent->arguments, NULL) : JNI_ERR;
    thread_return_from_native(thread);
    if (entry)
        text_printf(reply, "return code: %d\n", status);
    else if (agent->library)
        text_printf(reply, "Agent_OnAttach is not available in %s\n", agent->name);
    else
        text_printf(reply, "%s was not loaded.\n%s\n", agent->name, os_library_error());
    return status == JNI_OK;
}

// The library of an agent that has failed stays open, since the agent may have left callbacks in it.
void agents_attach(Thread *thread, const char *library, bool is_absolute_path, const char *arguments, Text *reply) {
    Agent *agent = new_agent(is_absolute_path ? AGENT_BY_PATH : AGENT_BY_NAME, library, arguments);
    if (attach(thread, agent, reply)) {
        append(agent);
        return;
    }
    free(agent->name);
    free(agent->arguments);
    free(agent);
}

void unload_agents(Thread *thread) {
    FOR_EACH_AGENT(agent) {
        void (*unload)(JavaVM * vm) = agent->library ? os_library_symbol(agent->library, "Agent_OnUnload") : NULL;
        if (!unload) continue;
        thread_leave_running(thread, THREAD_IN_NATIVE);
        unload(&java_vm);
        thread_enter_running(thread);
    }
}

// ---- Native methods ----

void *agents_find_symbol(const char *name) {
    void *function = NULL;
    FOR_EACH_AGENT(agent) {
        if (!function && agent->library) function = os_library_symbol(agent->library, name);
    }
    return function;
}

static const char *without_prefixes_of(const Environment *environment, const char *name) {
    if (!environment) return name;
    name = without_prefixes_of(LOAD_ACQUIRE(&environment->next), name);  // The last to be applied comes first.
    char *const *prefixes = LOAD_ACQUIRE(&environment->native_prefixes);
    size_t count = 0;
    while (prefixes && prefixes[count]) count++;
    while (count-- > 0)
        if (!strncmp(name, prefixes[count], strlen(prefixes[count]))) name += strlen(prefixes[count]);
    return name;
}

const char *without_native_prefixes(const char *name) {
    return without_prefixes_of(LOAD_ACQUIRE(&first_environment), name);
}

// Another thread may be reading the former prefixes, so they stay.
JVMTI_FUNCTION(SetNativeMethodPrefixes, ANY_PHASE, has->can_set_native_method_prefix, ANY(jint, count),
               NEEDED(char **, prefixes)) {
    if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    for (jint index = 0; index < count; index++)
        if (!prefixes[index]) return JVMTI_ERROR_NULL_POINTER;
    char **copies = NEW_RESULTS(char *, count);
    for (jint index = 0; index < count; index++) copies[index] = checked_strdup(prefixes[index]);
    STORE_RELEASE(&environment->native_prefixes, copies);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetNativeMethodPrefix, ANY_PHASE, has->can_set_native_method_prefix, ANY(const char *, prefix)) {
    return SetNativeMethodPrefixes(environment, thread, prefix != NULL, (char **)&prefix);
}

void *post_native_binding(Thread *thread, Method *method, void *function) {
    FOR_EACH_LISTENER(listener, thread, NATIVE_METHOD_BIND) {
        EVENT_SCOPE(thread);
        POST(listener, NativeMethodBind, env_of(thread), event.thread, (jmethodID)method, function, &function);
    }
    return function;
}
