// code_buffer.h: machine code while it is being written, and everything about it that is decided last.
//
// Jumps, padding and changes of the stack pointer take no room at first. assembler_finish threads and drops jumps and
// picks the shortest form of the rest, so a writer ends every block with jumps and knows places only by their labels.
//
// There are two sections, so that a slow path can be written beside its fast path and yet lie after all other code.
#pragma once

#include "base/vector.h"
#include "code/code_image.h"
#include "compiler/x86_64/encodings.h"

typedef uint32_t Label;
enum { NO_LABEL = 0 };

typedef struct {
    uint8_t *start, *next, *end;
    VECTOR(struct Gap) gaps;
    VECTOR(struct Fixup) fixups;
    uint32_t flow_end;  // An offset into which nothing falls through.
} Section;

typedef struct {
    Section section, other_section;
    bool is_in_slow_section;
    bool has_avx;
    Label faulting;
    Arena *arena;
    VECTOR(struct LabelPlace) labels;
} Assembler;

static inline bool fits_int8(int64_t value) { return value == (int8_t)value; }
static inline bool fits_int32(int64_t value) { return value == (int32_t)value; }

void assembler_initialize(Assembler *assembler, Arena *arena, size_t expected_size, bool has_avx);

// Fills the image's bytes, sizes and relocations, given its frame size. Afterwards only label_offset may be called.
void assembler_finish(Assembler *assembler, CodeImage *image);
uint32_t label_offset(const Assembler *assembler, Label label);

void switch_section(Assembler *assembler);

Label new_label(Assembler *assembler);
// If a jump comes next, the label ends up at that jump's target.
void bind_label(Assembler *assembler, Label label);
// A label that stays exactly here.
Label label_here(Assembler *assembler);

// Part of the main section. If it holds nothing but fixed bytes, it means the same anywhere and can be repeated.
typedef struct {
    uint32_t offset, size;
    uint32_t others;  // Counts the labels, gaps and fixups before it.
} Stretch;

Stretch begin_stretch(const Assembler *assembler);
// Returns whether the stretch can be repeated.
bool end_stretch(const Assembler *assembler, Stretch *stretch);
void repeat_stretch(Assembler *assembler, Stretch stretch);

void x86_jump(Assembler *assembler, Flags condition, Label target);
// Says that the last instruction never continues with the next.
void end_flow(Assembler *assembler);

// Pads with no-operations to a multiple of `alignment`, unless that takes more than `limit` bytes.
void x86_align(Assembler *assembler, int alignment, int limit);

// These move the stack pointer by the image's frame size, and change the flags.
void x86_push_frame(Assembler *assembler);
void x86_pop_frame(Assembler *assembler);

// For the encoder. The four bytes written next are filled last: with the address of `label`, or the distance to it if
// the relocation is relative, or if there is no label as the relocation says.
void add_fixup(Assembler *assembler, Label label, Relocation relocation);
void grow_section(Assembler *assembler, size_t room);
