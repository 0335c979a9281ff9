// views.h: the parts of this folder.
#pragma once

#include "base/json.h"
#include "heap/pause.h"
#include "service/commands/session.h"

// clang-format off
#define VIEWS(VIEW) \
    VIEW(vm)          /* What never changes. */ \
    VIEW(memory)      /* The spaces, and the pauses from the one with this number on. */ \
    VIEW(threads) \
    VIEW(allocations) \
    VIEW(follow)      /* Begins to follow the objects of the site with this number. */ \
    VIEW(code)        /* The compiled methods whose names contain this. */ \
    VIEW(method)      /* What the compiler has made of the method at this address. */ \
    VIEW(classes)     /* Those whose names contain this. */ \
    VIEW(class)       /* The one at this address, or whose method is. */
// clang-format on

// Each adds members to the object that is open in the session's output.
#define AS_DECLARATION(name) bool view_##name(Session *session, const char *argument);
VIEWS(AS_DECLARATION)
#undef AS_DECLARATION

// These run with the world stopped.
void pauses_note(const Pause *pause, const HeapUsage *after);
void pauses_forget(void);
void sites_start(void);
void sites_stop(void);

void add_pauses(Text *json, uint64_t first);
