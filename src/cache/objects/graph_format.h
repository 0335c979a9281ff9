// graph_format.h: what graph_writer.c writes and graph_reader.c reads.
//
//     GraphHeader | patch bitmap | Outsider[] | root codes | class names | objects
//
// The objects are as they lie in the heap, the interned strings first. The bitmap has a bit for each 32-bit word of
// them, which is set if the word is a code to be replaced. A 64-bit reference has its code in its first word.
#pragma once

#include "base/common.h"

typedef struct GraphHeader {
    uint32_t objects_size, interned_count, outsider_count, root_count, class_count, names_size;
} GraphHeader;

// A code is a number, shifted, and its kind. A null root is CODE_NULL.
typedef enum CodeKind {
    CODE_OBJECT,    // An offset in the objects, in units of their alignment.
    CODE_OUTSIDER,  // An index among the interned strings followed by the outsiders.
    CODE_CLASS,     // An index among the names, in place of an object's class.
    CODE_NULL,
} CodeKind;

enum { CODE_SHIFT = 2, CODE_KIND_MASK = 3, PATCH_WORD_SIZE = 4, BYTES_PER_BITMAP_ENTRY = 64 * PATCH_WORD_SIZE };

// An object that the restoring process has already: a static field's value, or the class's mirror.
typedef struct Outsider {
    uint16_t class_index, field_index;
    uint32_t identity_hash;  // 0 if it had none.
} Outsider;

enum { OUTSIDER_IS_MIRROR = UINT16_MAX };

static inline size_t bitmap_size(const GraphHeader *header) {
    return align_up(header->objects_size, BYTES_PER_BITMAP_ENTRY) / BYTES_PER_BITMAP_ENTRY * sizeof(uint64_t);
}
