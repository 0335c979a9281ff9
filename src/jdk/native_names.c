#include "jdk/native_names.h"

#include <string.h>

#include "base/utf8.h"

static bool is_alphanumeric(uint16_t unit) {
    return (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
}

static bool append_mangled(Text *text, const char *cursor, const char *end) {
    for (bool follows_separator = true; cursor < end;) {
        uint16_t unit = utf8_next(&cursor, end);
        // After the underscore of a separator, these digits would read as an escape.
        if (follows_separator && unit >= '0' && unit <= '3') return false;
        follows_separator = unit == '/';
        switch (unit) {
        case '/': text_append_char(text, '_'); break;
        case '_': text_append(text, "_1"); break;
        case ';': text_append(text, "_2"); break;
        case '[': text_append(text, "_3"); break;
        default: is_alphanumeric(unit) ? text_append_char(text, (char)unit) : text_printf(text, "_0%04x", unit);
        }
    }
    return true;
}

bool append_short_native_name(Text *text, const char *class_name, const char *method_name) {
    text_append(text, "Java_");
    if (!append_mangled(text, class_name, class_name + strlen(class_name))) return false;
    text_append_char(text, '_');
    return append_mangled(text, method_name, method_name + strlen(method_name));
}

bool append_native_parameters(Text *text, const char *descriptor) {
    text_append(text, "__");
    return append_mangled(text, descriptor + 1, strrchr(descriptor, ')'));
}
