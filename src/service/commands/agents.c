// agents.c: the commands that load agents, and that start and stop the JMX agent.
#include "runtime/strings.h"
#include "service/commands/command.h"
#include "service/management_agent.h"

#include <string.h>

static bool load_agent(Session *session, const Invocation *invocation) {
    const char *path = argument_text(invocation, "library"), *arguments = argument_text(invocation, "options");
    const char *extension = strrchr(path, '.');
    if (!extension || strcmp(extension, ".jar") != 0) return session_load_agent(session, path, true, arguments);
    AUTO_FREE char *jar = arguments ? checked_format("%s=%s", path, arguments) : checked_strdup(path);
    return session_load_agent(session, "instrument", false, jar);
}

// Each is a property of the agent, without "com.sun.management.".
// clang-format off
static const Parameter remote_settings[] = {
    {"config.file", PARAMETER_TEXT, BY_NAME, "A file of further settings"},
    {"jmxremote.host", PARAMETER_TEXT, BY_NAME, "The address to listen on; every one if not given"},
    {"jmxremote.port", PARAMETER_INTEGER, BY_NAME, "The port of the registry"},
    {"jmxremote.rmi.port", PARAMETER_INTEGER, BY_NAME, "The port of the connector"},
    {"jmxremote.ssl", PARAMETER_SWITCH, BY_NAME, "Use TLS, which is the default"},
    {"jmxremote.registry.ssl", PARAMETER_SWITCH, BY_NAME, "Use TLS for the registry too"},
    {"jmxremote.authenticate", PARAMETER_SWITCH, BY_NAME, "Ask for passwords, which is the default"},
    {"jmxremote.password.file", PARAMETER_TEXT, BY_NAME, "The file of passwords"},
    {"jmxremote.access.file", PARAMETER_TEXT, BY_NAME, "The file of roles"},
    {"jmxremote.login.config", PARAMETER_TEXT, BY_NAME, "The JAAS login entry"},
    {"jmxremote.ssl.enabled.cipher.suites", PARAMETER_TEXT, BY_NAME, "The cipher suite to allow"},
    {"jmxremote.ssl.enabled.protocols", PARAMETER_TEXT, BY_NAME, "The protocol to allow"},
    {"jmxremote.ssl.need.client.auth", PARAMETER_SWITCH, BY_NAME, "Ask clients for certificates"},
    {"jmxremote.ssl.config.file", PARAMETER_TEXT, BY_NAME, "The file that names the key stores"},
    {"jmxremote.autodiscovery", PARAMETER_SWITCH, BY_NAME, "Announce the agent by the discovery protocol"},
    {"jdp.address", PARAMETER_TEXT, BY_NAME, "Where announcements go"},
    {"jdp.port", PARAMETER_INTEGER, BY_NAME, "Their port"},
    {"jdp.source_addr", PARAMETER_TEXT, BY_NAME, "The address that they come from"},
    {"jdp.ttl", PARAMETER_INTEGER, BY_NAME, "How many routers they may pass"},
    {"jdp.pause", PARAMETER_INTEGER, BY_NAME, "Seconds between them"},
    {"jdp.name", PARAMETER_TEXT, BY_NAME, "The name that they give this VM"},
    {0},
};
// clang-format on

static bool call_agent(Session *session, const char *name, const char *descriptor, const char *argument,
                       Value *result) {
    return session_enter_java(session) && management_agent_call(session->thread, name, descriptor, argument, result);
}

static bool start_remote_agent(Session *session, const Invocation *invocation) {
    TEXT_SCOPE(settings);
    for (const Parameter *setting = remote_settings; setting->name; setting++) {
        const char *value = argument_text(invocation, setting->name);
        if (!value) continue;
        // The agent splits its argument at commas, and has no way to quote one.
        if (strchr(value, ','))
            return session_fail(session, "Put %s in a config.file, since it has a comma.", setting->name);
        text_printf(&settings, "%scom.sun.management.%s=%s", settings.length ? "," : "", setting->name, value);
    }
    return call_agent(session, "startRemoteManagementAgent", "(Ljava/lang/String;)V", text_string(&settings), NULL);
}

static bool start_local_agent(Session *session, UNUSED const Invocation *invocation) {
    return call_agent(session, "startLocalManagementAgent", "()V", NULL, NULL);
}

static bool stop_remote_agent(Session *session, UNUSED const Invocation *invocation) {
    return call_agent(session, "stopRemoteManagementAgent", "()V", NULL, NULL);
}

static bool print_agent_status(Session *session, UNUSED const Invocation *invocation) {
    Value string;
    if (!call_agent(session, "getManagementAgentStatus", "()Ljava/lang/String;", NULL, &string)) return false;
    AUTO_FREE char *status = string_to_utf8(string.ref);
    text_printf(session->output, "%s\n", status ? status : "Error obtaining management agent status");
    return true;
}

// clang-format off
const Command agent_commands[] = {
    {"JVMTI.agent_load", load_agent, IMPACT_LOW, FOR_ATTACHED_TOOLS, "Load a native or a Java agent.",
     PARAMETERS({"library", PARAMETER_TEXT, BY_POSITION_REQUIRED, "The path of its library, or of its jar"},
                {"options", PARAMETER_TEXT, BY_POSITION, "What to pass to it"})},
    {"ManagementAgent.start", start_remote_agent, IMPACT_LOW, FOR_ATTACHED_TOOLS, "Start the JMX agent for remote clients.", remote_settings},
    {"ManagementAgent.start_local", start_local_agent, IMPACT_LOW, FOR_ATTACHED_TOOLS, "Start the JMX agent for clients on this machine.", NULL},
    {"ManagementAgent.status", print_agent_status, IMPACT_LOW, FOR_ATTACHED_TOOLS, "Print the JMX agent's addresses and settings.", NULL},
    {"ManagementAgent.stop", stop_remote_agent, IMPACT_LOW, FOR_ATTACHED_TOOLS, "Stop the JMX agent for remote clients.", NULL},
    {0},
};
// clang-format on
