// code_image.h: compiled code before it is installed, which is also the form in which it is saved.
//
// Invariant: `bytes` depends neither on where the code will lie nor on this process. Every address is a relocation,
// whose field in `bytes` is zero. To move an image to another process, translate the targets of its relocations and
// dependencies, and nothing else.
#pragma once

#include "code/code.h"
#include "code/dependency.h"

typedef enum {
    TARGET_CLASS,    // A Class.
    TARGET_METHOD,   // A Method.
    TARGET_PROFILE,  // The profile of a Method; `target` is the profile.
    TARGET_POOL,     // The run-time constant pool of a Class; `target` is its array of entries.
    TARGET_MIRROR,   // The root of the mirror of a Class.
    TARGET_LINKS,    // The code's own cells; `target` is unused.
    TARGET_OBJECT,   // A root slot that holds a constant object.
    TARGET_SYMBOL,   // A function or variable of the VM.
    TARGET_CARDS,    // The heap's card table.
    TARGET_SELF,     // The code's own first instruction; `target` is unused.
} RelocationTarget;

typedef enum { FIELD_ABSOLUTE_32, FIELD_ABSOLUTE_64, FIELD_RELATIVE_32 } RelocationField;

typedef struct {
    uint32_t offset;  // Of the field in `bytes`. A relative field counts from its own end.
    int32_t addend;
    uint8_t kind;   // A RelocationTarget.
    uint8_t field;  // A RelocationField.
    const void *target;
} Relocation;

typedef struct {
    struct Method *method;
    CodeLevel level;
    int32_t osr_bci;
    uint32_t frame_size;

    uint8_t *bytes;  // Becomes Code.instructions.
    uint32_t size;
    uint32_t instruction_size;
    uint32_t site_count, sites, addresses, site_data, link_count;  // As in Code.

    Relocation *relocations;
    uint32_t relocation_count;
    Dependency *dependencies;
    uint32_t dependency_count;
} CodeImage;

// Copies an image into the code cache and relocates it; NULL if the cache is full. Nothing calls the result yet.
// The caller fills in the code's roots and loaders, for which this leaves room.
Code *code_from_image(const CodeImage *image, uint32_t root_count, uint32_t loader_count);
