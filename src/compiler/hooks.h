// hooks.h: what the compiler learns from earlier runs of the program, and leaves for later ones.
#pragma once

#include "compiler/compile.h"
#include "model/agents.h"
#include "model/method.h"
#include "model/profile.h"

typedef enum {
    RESTORATION_NONE,     // There is no saved code, or none that can hold in this process.
    RESTORATION_NOT_YET,  // Some waits for classes to be loaded, linked or initialized.
    RESTORATION_DONE,
} Restoration;

typedef struct {
    uint32_t heat, entry_count;  // As profile_heat and MethodProfile have them.
} SavedHeat;

// All are NULL, or none. Only `restore` may reach a safepoint, and not for starter code.
typedef struct {
    // The size of all the code that the program has ended with; 0 if that was little.
    size_t (*expected_code_size)(void);
    // Whether this program has used the method enough to give it starter code.
    bool (*is_warm)(const Method *method);
    // Whether it has saved code of the last level, for calls or for a loop.
    bool (*is_hot)(const Method *method);
    // Does what compile() does, from saved code. Unless that is done, the compilation is as it was.
    Restoration (*restore)(Compilation *compilation);

    bool (*can_save)(void);
    // Follows a compile() of starter code or of the last level that has succeeded, before compilation_finish().
    void (*save)(const Compilation *compilation);

    // Returns false if the method has no saved counts.
    bool (*recall_heat)(const Method *method, SavedHeat *heat);
    // Records the bets that earlier runs have lost in the method's own profile.
    void (*recall_traps)(Method *method);
    // Does the same, and returns a copy of that profile with the counts of earlier runs added; NULL if there are none.
    MethodProfile *(*recall_counts)(Method *method, Arena *arena);
} CompilerHooks;

extern CompilerHooks compiler_hooks;

// Whether the hooks may be called. Saved code and profiles know nothing of what agents have changed or forbidden.
static inline bool uses_earlier_runs(void) { return compiler_hooks.restore && !agent_needs.forbids_saved_code; }
