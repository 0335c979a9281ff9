// assertions.h: which classes have their `assert` statements enabled, as -ea, -da, -esa and -dsa say.
//
// The directives are added while the VM is being created, and only read afterwards.
#pragma once

#include "base/vector.h"

typedef struct {
    const char *name;  // With dots, as java.lang.AssertionStatusDirectives wants it; empty for the unnamed package.
    bool is_enabled;
} AssertionDirective;

typedef VECTOR(AssertionDirective) AssertionDirectives;

typedef struct {
    AssertionDirectives classes, packages;  // In the order given; a later one overrides an earlier one.
    bool user_default;
    bool system_default;  // For classes of the boot loader.
} Assertions;

extern Assertions assertions;

// The target is a class, or a package followed by "...".
void assertions_add(const char *target, bool is_enabled);

// The name has slashes. A system class is one of the boot loader.
bool assertions_enabled_for(const char *class_name, bool is_system_class);
