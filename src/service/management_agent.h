// management_agent.h: the library's JMX agent, whose module is loaded only when it is wanted.
#pragma once

#include "model/object.h"

// Calls a static method of jdk.internal.agent.Agent. `argument`, unless NULL, is passed as its one String.
MAY_THROW bool management_agent_call(Thread *thread, const char *name, const char *descriptor, const char *argument,
                                     Value *result);
