#include "model/agents.h"

AgentNeeds agent_needs;
AgentHooks agent_hooks;
