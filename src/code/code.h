// code.h: a compiled method as it lies in the code cache.

// One block of the cache holds, in order: this header, the instructions, the floating-point constants and jump tables,
// and the tables that code/site.h reads.

// A compiled frame is `frame_size` bytes from its stack pointer up, followed by the return address into its caller.
// Slot n of a frame is the 8 bytes at sp + 8 * n.

// Invariants:
//  - Only `state`, `is_restored`, `is_on_stack` and `is_idle` change after installation. No instruction is patched.
//  - A Code is freed only at a safepoint, when it is no longer in use and no frame of it is left.
#pragma once

#include "base/common.h"

struct Method;
struct Object;

// The stub of a native method has no level.
typedef enum {
    CODE_LEVEL_NONE,
    CODE_LEVEL_STARTER,  // Quick code that holds from its method's first call in any run, and fills no profile.
    CODE_LEVEL_QUICK,
    CODE_LEVEL_FULL,
} CodeLevel;

enum { CODE_LEVEL_COUNT = CODE_LEVEL_FULL + 1 };

static inline const char *code_level_name(CodeLevel level) {
    return (const char *const[]){"native", "starter", "quick", "full"}[level];
}

typedef enum {
    CODE_IN_USE,    // New calls may enter it.
    CODE_REPLACED,  // No new call enters it, but its frames run on.
    CODE_INVALID,   // An assumption has failed: its frames are deoptimized before they run on.
} CodeState;

enum { NOT_OSR = -1 };

typedef struct Code {
    struct Method *method;
    uint32_t size;        // Of the whole block, this header included.
    uint32_t frame_size;  // In bytes, without the return address.
    int32_t osr_bci;      // The loop header at which this code is entered, or NOT_OSR.
    uint32_t id;          // Counts compilations.
    uint32_t site_count;
    uint32_t sites;      // Offset from `instructions` of the index of the sites.
    uint32_t addresses;  // Offset of the LowAddress table that site data refers to by index.
    uint32_t site_data;  // Offset of the encoded sites, scopes and virtual objects.
    uint32_t holdings;   // Offset of root_count root slots and then loader_count loaders, as LowAddresses.
    LowAddress links;    // Its link_count cells (code/link_cells.h).
    uint16_t link_count, root_count, loader_count;
    uint8_t level;             // A CodeLevel.
    uint8_t state;             // A CodeState.
    bool has_plain_arguments;  // None is a long, a float or a double.
    bool is_restored;          // An earlier run compiled it.
    bool is_on_stack;          // Meaningful only while dead code is being reclaimed.
    bool is_idle;              // In use, but not entered since the cache began to fill up (compiler/installation.c).
    _Alignas(32) uint8_t instructions[];  // The entry point comes first.
} Code;

static inline const void *code_entry(const Code *code) { return code->instructions; }

static inline const Code *code_of_entry(const void *entry) {
    return (const Code *)((const uint8_t *)entry - offsetof(Code, instructions));
}

// The root slots of its constant objects.
static inline LowAddress *code_roots(const Code *code) { return (LowAddress *)(code->instructions + code->holdings); }

// The loaders that it refers to and that can die. The code goes when one of them does, so a frame keeps them all alive.
static inline LowAddress *code_loaders(const Code *code) { return code_roots(code) + code->root_count; }
