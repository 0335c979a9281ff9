#include "runtime/assertions.h"

#define PACKAGE_SUFFIX "..."

Assertions assertions;

void assertions_add(const char *target, bool is_enabled) {
    size_t length = strlen(target), suffix_length = strlen(PACKAGE_SUFFIX);
    bool is_package = length >= suffix_length && strcmp(target + length - suffix_length, PACKAGE_SUFFIX) == 0;
    AssertionDirectives *directives = is_package ? &assertions.packages : &assertions.classes;
    const char *name = checked_strndup(target, is_package ? length - suffix_length : length);
    VECTOR_PUSH(directives, (AssertionDirective){name, is_enabled});
}

static const AssertionDirective *last_directive_for(const AssertionDirectives *directives, const char *name) {
    for (uint32_t index = directives->count; index-- > 0;)
        if (strcmp(directives->items[index].name, name) == 0) return &directives->items[index];
    return NULL;
}

// The class's own directive wins, then that of its nearest package.
static const AssertionDirective *directive_for(const char *class_name) {
    AUTO_FREE char *name = checked_strdup(class_name);
    for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';

    const AssertionDirective *directive = last_directive_for(&assertions.classes, name);
    if (!directive && !strchr(name, '.')) return last_directive_for(&assertions.packages, "");
    for (char *dot; !directive && (dot = strrchr(name, '.'));) {
        *dot = '\0';
        directive = last_directive_for(&assertions.packages, name);
    }
    return directive;
}

bool assertions_enabled_for(const char *class_name, bool is_system_class) {
    bool has_directives = assertions.classes.count || assertions.packages.count;
    const AssertionDirective *directive = has_directives ? directive_for(class_name) : NULL;
    if (directive) return directive->is_enabled;
    return is_system_class ? assertions.system_default : assertions.user_default;
}
