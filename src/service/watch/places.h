// places.h: how the page names classes, methods, instructions and threads, and how they are found again.
//
// A class or a method goes by its address. It may have been unloaded since, so an address is never used unchecked.
#pragma once

#include "model/method.h"
#include "service/commands/session.h"

// Whether it is the program's rather than the JDK's.
bool is_own_class(const Class *class);

// As source code has it: "java.lang.String[]".
ExternalName source_name(const Class *class);

// Whether the text contains the words, in any case.
static inline bool matches_search(const char *text, const char *words) { return strcasestr(text, words); }

// Adds an instruction, or with NO_INSTRUCTION the whole method.
enum { NO_INSTRUCTION = -2 };
void add_place(Text *json, const char *key, const Method *method, int32_t bci);

void add_thread_name(Text *json, const char *key, const Object *java_thread);

typedef struct {
    Class *class;
    Method *method;  // NULL if the address is the class's.
} Found;

// The class is NULL if the session has failed. A handle in the current scope keeps it loaded.
Found find_by_address(Session *session, const char *address);

// With the world stopped.
#define FOR_EACH_DEFINED_CLASS(class)                                              \
    for (const Loader *loader = first_loader(); loader; loader = loader->next)     \
        for (Class *class = loader->classes; class; class = class->next_in_loader) \
            if (class->file && class->mirror && *class->mirror)
