// site.h: what is known about a compiled frame that is stopped at a call.
//
// A site is the return address of a call that may reach a safepoint or throw. It says where the frame's references
// are, what an exception does, and which of the specification's frames (scopes) the compiled frame stands for.
// The tables are byte streams, written by code/site_writer.h and decoded on demand. Nothing here allocates or locks.
#pragma once

#include "code/code.h"

typedef enum {
    ON_EXCEPTION_UNWIND,      // No scope has a handler: release the frame's locks and pop it.
    ON_EXCEPTION_LAND,        // Continue at the landing pad, with the exception in the result register.
    ON_EXCEPTION_DEOPTIMIZE,  // Deoptimize, and throw in the interpreter.
} ExceptionAction;

// Positions in Code.site_data.
typedef uint32_t ScopeId;
enum { NO_SCOPE = 0 };

typedef struct {
    ExceptionAction on_exception;
    const void *landing_pad;       // If ON_EXCEPTION_LAND.
    uint32_t lock_count;           // Entries of the thread's lock stack that are this frame's, over all scopes.
    uint32_t reference_registers;  // Bit n: general register n (hardware numbering) is saved and holds a reference.
    uint32_t slot_map_size;        // In bytes.
    const uint8_t *slot_map;       // Bit n % 8 of byte n / 8: frame slot n holds a reference.
    ScopeId scope;                 // The innermost. NO_SCOPE in a prologue, where the method has not begun.
    uint32_t virtual_objects;      // For site_virtual_object; 0 if there are none.
    uint8_t trap_reason;           // Why the code gives up, if the site is a deoptimization exit.
    bool reexecutes;               // Deoptimization resumes at the innermost scope's instruction, not after it.
} Site;

bool code_has_site(const Code *code, const void *pc);

// `pc` must be a site of `code`.
Site code_site(const Code *code, const void *pc);

// The first slot from `slot` on that holds a reference, or -1:
//     for (int slot = site_next_reference(&site, 0); slot >= 0; slot = site_next_reference(&site, slot + 1))
static inline int site_next_reference(const Site *site, int slot) {
    for (uint32_t byte = (uint32_t)slot / 8, skip = (uint32_t)slot % 8; byte < site->slot_map_size; byte++, skip = 0) {
        unsigned bits = site->slot_map[byte] >> skip;
        if (bits) return (int)(byte * 8 + skip) + __builtin_ctz(bits);
    }
    return -1;
}

typedef enum {
    LOCATION_DEAD,            // The value is never used again.
    LOCATION_SLOT,            // `index` is a frame slot.
    LOCATION_REGISTER,        // `index` is a saved general register.
    LOCATION_FLOAT_REGISTER,  // `index` is a saved floating-point register.
    LOCATION_CONSTANT,        // `bits` is the value; 0 for null.
    LOCATION_ROOT,            // `root` holds a constant object.
    LOCATION_VIRTUAL,         // `index` numbers an object of the site that was never allocated.
} LocationKind;

typedef struct {
    LocationKind kind;
    bool is_reference;
    union {
        uint32_t index;
        int64_t bits;
        struct Object **root;
    };
} ValueLocation;

// A cursor over encoded locations.
typedef struct {
    const Code *code;
    const uint8_t *next;
} LocationReader;

ValueLocation read_location(LocationReader *reader);

typedef struct {
    struct Method *method;
    uint32_t bci;          // Of the current instruction; in every scope but the innermost, an invoke.
    ScopeId caller;        // NO_SCOPE for the outermost.
    uint32_t lock_count;   // Locks that the method holds, elided ones included.
    uint32_t local_count;  // In slots, as is the next: a long or double takes two. Any further locals are dead.
    uint32_t stack_count;
    uint32_t elided_lock_count;
    // The locals; the operand stack from the bottom up; then, for each elided lock in locking order, its position among
    // the scope's locks (a constant) and its object.
    LocationReader values;
} Scope;

Scope code_scope(const Code *code, ScopeId id);

// Of a local or, counting on from the last of those, an operand.
ValueLocation scope_location(const Scope *scope, uint32_t position);

// Changes the methods of a scope and its callers, and of any other that has the same. The code is invalid.
void code_replace_methods(Code *code, ScopeId id, struct Method *(*replace)(struct Method *method, void *context),
                          void *context);

// An object that escape analysis took apart. Deoptimization allocates it and stores the fields.
typedef struct {
    void *class;           // Its Class.
    int32_t length;        // Of an array.
    uint32_t field_count;  // Fields that are not listed are zero.
    LocationReader fields;
} VirtualObject;

// A box made by valueOf has two fields: its value, and at this offset the array that caches the boxes from
// LOWEST_CACHED_BOX up. If the value is among those, so is the object.
enum { BOX_CACHE_OFFSET = 0, LOWEST_CACHED_BOX = -128 };

typedef struct {
    uint32_t offset;
    uint8_t type;  // A BasicType.
    ValueLocation value;
} VirtualField;

uint32_t site_virtual_object_count(const Code *code, const Site *site);
VirtualObject site_virtual_object(const Code *code, const Site *site, uint32_t index);
VirtualField read_virtual_field(LocationReader *reader);
