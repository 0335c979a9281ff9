// dependency.h: the assumptions of compiled code that the running program can break.
#pragma once

#include "code/code.h"

struct Class;

typedef enum {
    DEPENDS_ON_NO_SUBCLASS,       // `context` has no subclass.
    DEPENDS_ON_ONE_IMPLEMENTOR,   // `class` is the only subtype of `context` that can have instances.
    DEPENDS_ON_ONE_METHOD,        // Every instance of `context` selects `method` for its name and descriptor.
    DEPENDS_ON_CALL_SITE_TARGET,  // The target of the CallSite in `call_site` is the object in `target`.
} DependencyKind;

typedef struct {
    DependencyKind kind;
    union {
        struct Class *context;
        struct Object **call_site;  // A root slot that lives as long as the code, as does `target`.
    };
    union {
        struct Class *class;
        struct Method *method;
        struct Object **target;
    };
} Dependency;
