// profile.h: what quick code has seen a method do, and which speculations about it have failed.
//
// A profile is made by the first compilation that needs it, and lives in the metaspace of the method's loader.
// Quick code updates it without atomics, so counts are approximate and a reader must not expect them to add up.
#pragma once

#include "base/arena.h"

struct Class;
struct Method;

// Why compiled code gave up. Once a reason is recorded at an instruction, no later compilation makes that bet there,
// which is what rules out deoptimization loops.
#define TRAP_REASONS(REASON)                                                                                       \
    REASON(NONE, "none")             /* Not the code's fault: nothing is recorded, and the code stays. */          \
    REASON(UNREACHED, "unreached")   /* A path that the profile had never seen. */                                 \
    REASON(UNRESOLVED, "unresolved") /* An unresolved constant or an uninitialized class. */                       \
    REASON(NULL_CHECK, "null-check")                                                                               \
    REASON(RANGE_CHECK, "range-check") /* Also a negative array size. */                                           \
    REASON(DIVISION, "division-by-zero")                                                                           \
    REASON(CAST, "failed-cast")        /* Of checkcast or aastore. */                                              \
    REASON(CLASS_GUESS, "class-guess") /* A class that the profile had not seen, or a final field that changed. */ \
    REASON(ARGUMENT_GUESS, "argument-guess") /* A class that a caller had not been seen to pass. */                \
    REASON(NULL_GUESS, "null-guess")         /* A null that the profile had not seen. */                           \
    REASON(INTRINSIC, "intrinsic")           /* Arguments that an intrinsic does not handle. */                    \
    REASON(EXCEPTION, "exception")           /* An exception where a handler was left out. */                      \
    /* The rest are recorded at a loop's header, for guards that were moved before the loop. */                    \
    REASON(HOISTED, "hoisted")                                                                                     \
    REASON(HOISTED_AGAIN, "hoisted-again")                                                                         \
    REASON(PREDICATE, "loop-predicate")

#define AS_TRAP_REASON(name, text) TRAP_##name,
typedef enum { TRAP_REASONS(AS_TRAP_REASON) TRAP_REASON_COUNT } TrapReason;
#undef AS_TRAP_REASON

const char *trap_reason_text(TrapReason reason);

enum { PROFILED_CLASSES = 3 };

// The classes seen at a virtual call or a type check. For aastore they are the arrays' classes.
typedef struct {
    struct {
        LowAddress class;  // 0 while the row is free.
        uint32_t count;
    } rows[PROFILED_CLASSES];
    uint32_t other_count;
} TypeProfile;

// Counts a class in its row, in a free one, or else among the others. Returns whether it had a row already.
bool type_profile_add(TypeProfile *profile, LowAddress class, uint32_t count);

typedef struct {
    TypeProfile types;
    uint32_t null_count;
} CheckProfile;

// The one class that a call has passed for a parameter: 0 before the first object, and MIXED_CLASSES after a second
// class. It tells apart the callers of a shared method, whose own profile mixes them all.
typedef LowAddress ArgumentProfile;
enum { MIXED_CLASSES = 1, PROFILED_ARGUMENTS = 2 };

typedef struct {
    uint32_t taken, not_taken;
} BranchProfile;

// A profiled instruction. Its data is a BranchProfile for a conditional branch, a TypeProfile for a virtual or
// interface call, a CheckProfile for checkcast, instanceof and aastore, and for a switch one counter per case followed
// by one for the default. A call's ArgumentProfiles are listed under the bci of its first operand byte.
typedef struct {
    uint16_t bci;
    uint16_t cell;  // Where its data starts in `cells`.
} ProfileSite;

typedef struct Trap {
    struct Trap *next;
    uint16_t bci;
    uint8_t reason;  // A TrapReason.
} Trap;

typedef struct MethodProfile {
    struct Method *method;
    struct MethodProfile *next;  // In the list of all.
    // Quick code subtracts ENTRY_COST at each entry and BACK_EDGE_COST at each back edge. Tiering is told
    // whenever it is negative, and sets it again.
    int32_t countdown;
    uint32_t entry_count;
    uint16_t site_count, cell_count;
    uint16_t deoptimization_count;  // Of full code compiled for this method; tiering counts them.
    bool is_filled;                 // Quick code was compiled for it, so a count of 0 means something.
    uint8_t sightings;              // Collections that found its quick code just below full code; tiering counts.
    Trap *traps;
    ProfileSite *sites;  // Sorted by bci.
    uint32_t cells[];
} MethodProfile;

// The units of heat.
enum { ENTRY_COST = 8, BACK_EDGE_COST = 1 };

static inline uint32_t heat_of_calls(int64_t calls) { return (uint32_t)MINIMUM(calls * ENTRY_COST, INT32_MAX); }

// The method's profile, made if need be. Never reaches a safepoint.
MethodProfile *profile_of(struct Method *method);

// A copy of the method's profile, or a blank one, which nothing will update. It shares the traps recorded so far.
MethodProfile *profile_copy(struct Method *method, Arena *arena);

// How much its counts have seen, with ENTRY_COST for an entry and about BACK_EDGE_COST for a round of a loop.
uint32_t profile_heat(MethodProfile *profile);

// Shows the data of each site in turn: for (ProfileCursor site = profile_cursor(profile); profile_next(&site);)
typedef struct {
    MethodProfile *profile;
    uint32_t next_site, bci;
    TypeProfile *types;  // What the data begins with, or NULL.
    uint32_t *cells;     // The rest of it.
    uint32_t count;
    bool are_classes;  // The cells are ArgumentProfiles, not counters.
} ProfileCursor;

static inline ProfileCursor profile_cursor(MethodProfile *profile) { return (ProfileCursor){.profile = profile}; }
bool profile_next(ProfileCursor *cursor);

// Replaces each class that the profile has seen by what `map` returns for it, which may be NULL.
void profile_map_classes(MethodProfile *profile, struct Class *(*map)(struct Class *class, void *context),
                         void *context);

// The first of the profiles after `profile`, or of all, that still belongs to its method. Every thread is stopped.
MethodProfile *next_profile(const MethodProfile *profile);
#define FOR_EACH_PROFILE(profile) for (MethodProfile *profile = NULL; (profile = next_profile(profile));)

// The data of the instruction at `bci`, or NULL if it has none.
void *profile_data(MethodProfile *profile, uint32_t bci);

typedef struct {
    int count;
    uint8_t parameters[PROFILED_ARGUMENTS];  // Their positions in the descriptor.
    ArgumentProfile *classes;
} ProfiledArguments;

// Those of the instruction at `bci`: none unless it is a call.
ProfiledArguments profile_arguments(MethodProfile *profile, uint32_t bci);

// Deoptimization records its reason at the innermost scope, TRAP_EXCEPTION if it happens in order to throw.
void profile_record_trap(struct Method *method, uint32_t bci, TrapReason reason);

// These two take NULL for a method without a profile.
bool profile_has_trap(const MethodProfile *profile, uint32_t bci, TrapReason reason);
uint32_t profile_trap_count(const MethodProfile *profile, TrapReason reason);

// Drops the profiles, and frees the rows, of classes that are about to be unloaded. Every thread is stopped.
void profiles_forget_dying_classes(void);
