// agents.h: loads agents, and takes them through the VM's life. This is the part of JVMTI that other folders call.
#pragma once

#include <jvmti.h>

#include "base/text.h"
#include "model/method.h"

typedef enum AgentKind {
    AGENT_BY_NAME,  // -agentlib:
    AGENT_BY_PATH,  // -agentpath:
    AGENT_OF_OLD,   // -Xrun, which may have JVM_OnLoad in place of Agent_OnLoad
} AgentKind;

// From the command line. `arguments` may be NULL.
void agents_add(AgentKind kind, const char *library, const char *arguments);

// The OnLoad phase, before there is a heap. Prints the cause of a failure.
bool agents_load(void);

// ServiceHooks.load_agent.
void agents_attach(Thread *thread, const char *library, bool is_absolute_path, const char *arguments, Text *reply);

// The thread is RUNNING. The start phase begins once there are modules, and the live phase once threads may attach.
void jvmti_enter_start_phase(Thread *thread);
void jvmti_enter_live_phase(Thread *thread);
void jvmti_enter_dead_phase(Thread *thread);
void unload_agents(Thread *thread);

static inline bool is_jvmti_version(jint version) {
    return (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI;
}

// GetEnv, for such a version.
jint jvmti_new_environment(void **environment, jint version);

// ---- Native methods ----

// In the agents' libraries; NULL if none has it.
void *agents_find_symbol(const char *name);

// An agent that wraps a native method renames it with a prefix. This is its name without those of all agents.
const char *without_native_prefixes(const char *name);

// Lets agents see the binding, and returns the function that they would have instead. May reach a safepoint.
void *post_native_binding(Thread *thread, Method *method, void *function);
