// library_properties.h: the properties that the library holds now, as the text of a properties file.
#pragma once

#include "base/text.h"
#include "model/object.h"

typedef enum PropertySet { SYSTEM_PROPERTIES, AGENT_PROPERTIES } PropertySet;

MAY_THROW bool library_properties_print(Thread *thread, PropertySet set, Text *text);
