#include "service/library_properties.h"

#include "runtime/calls.h"
#include "runtime/loading.h"

bool library_properties_print(Thread *thread, PropertySet set, Text *text) {
    const char *method =
        set == AGENT_PROPERTIES ? "serializeAgentPropertiesToByteArray" : "serializePropertiesToByteArray";
    Class *support = require_boot_class(thread, "jdk/internal/vm/VMSupport");
    Value bytes;
    if (!support || !call_static(thread, support, method, "()[B", NULL, &bytes)) return false;
    text_append_bytes(text, ARRAY_ELEMENTS(char, bytes.ref), (size_t)array_length(bytes.ref));
    return true;
}
